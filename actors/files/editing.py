"""The editor's tabs, and its texts from the first key to the disk."""

import math
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import trio

from actors.files import desk as rules
from actors.files.desk import Desk
from actors.files.desks import Desks
from actors.sessions.reach import Reach
from actors.settings.file import SettingsFile
from actors.toolkit.pulse import Pulse
from protocol import editor
from protocol.checkout_files import CheckoutText, CheckPath, WriteText
from protocol.editor import UTF8, Editor, Text
from protocol.errors import IcodeError
from protocol.server import Emit

AUTO_SAVE_SECONDS = 1.0  # after the last key


class Editing:
    def __init__(self, desks: Desks, reach: Reach, settings: SettingsFile) -> None:
        self._desks = desks
        self._reach = reach
        self._settings = settings
        self._due: dict[tuple[str, str], float] = {}  # by session and path, when to save
        self._became_due = Pulse()

    async def show(self, request: editor.ShowEditor | editor.WatchEditor) -> Editor:
        return rules.view(await self._desks.read(request.session))

    async def watch(self, request: editor.WatchEditor, emit: Emit[Editor]) -> None:
        while True:
            changed = self._desks.changed[self._desks.id_of(request.session)].next()
            await emit(await self.show(request))
            await changed.wait()

    async def open(self, request: editor.OpenTab) -> Editor:
        async with self._desks.hold(request.session) as held:
            if not held.desk.tab(request.path):
                await self._reach.ask(held.session, partial(CheckPath, path=request.path))
            held.desk = rules.opened(held.desk, request.path, fleeting=request.fleeting, encoding=request.encoding)
        return rules.view(held.desk)

    async def close(self, request: editor.CloseTabs) -> Editor:
        async with self._desks.hold(request.session) as held:
            held.desk = rules.closed(held.desk, request.paths)
        return rules.view(held.desk)

    async def read(self, request: editor.ReadText, emit: Emit[Text]) -> None:
        async with self._desks.hold(request.session) as held:
            draft = held.desk.unsaved.get(request.path) if request.source == "editor" else None
            unsaved = draft and Text(draft.origin, await self._desks.text(draft.id), draft.name)
        if unsaved:
            return await emit(unsaved)
        tab = held.desk.tab(request.path)
        rules.require_encoding(encoding := request.encoding or (tab.encoding if tab else UTF8))
        asked = partial(CheckoutText, path=request.path, encoding=encoding, at_head=request.source == "head")
        return await self._reach.follow(held.session, asked, emit)

    async def keep(self, request: editor.KeepText) -> None:
        """Whatever state the checkout is in: nothing that was typed is turned away."""
        _require_text(request.data)
        id = secrets.token_hex(8)
        draft = rules.Draft(
            id, "unsaved", request.writer, request.origin, request.revision, editor.digest(request.data)
        )
        async with self._desks.hold(request.session) as held:
            held.desk = rules.typed(held.desk, request.path, draft, request.follows)
            held.texts[id] = request.data
        if (await self._settings.current()).get("files.auto_save"):
            self._due[held.session, request.path] = trio.current_time() + AUTO_SAVE_SECONDS
            self._became_due.notify()

    async def settle(self, request: editor.SettleText) -> Editor:
        if request.verb == "save":
            return await self._save(request.session, request.path)
        step: dict[str, Callable[[Desk, str], Desk]] = {
            "keep": partial(rules.kept, version=request.version),
            "drop": rules.dropped,
            "restore": rules.restored,
            "swap": rules.swapped,
            "dismiss": rules.dismissed,
        }
        async with self._desks.hold(request.session) as held:
            held.desk = step[request.verb](held.desk, request.path)
        return rules.view(held.desk)

    async def save_when_due(self) -> None:
        async with trio.open_nursery() as nursery:
            while True:
                with trio.move_on_at(min(self._due.values(), default=math.inf)):
                    await self._became_due.next().wait()
                for session, path in [key for key, moment in self._due.items() if moment <= trio.current_time()]:
                    del self._due[session, path]
                    nursery.start_soon(self._save_quietly, session, path)

    async def _save_quietly(self, session: str, path: str) -> None:
        with suppress(IcodeError):  # its tab shows why
            await self._save(session, path)

    async def _save(self, session: str, path: str) -> Editor:
        async with self._desks.writing(session):
            async with self._desks.hold(session) as held:
                if not (draft := held.desk.unsaved.get(path)):
                    return rules.view(held.desk)
                write = partial(WriteText, path=path, origin=draft.origin, data=await self._desks.text(draft.id))
                held.desk = rules.saving(held.desk, path)
            try:
                origin = await self._reach.alter(session, write)
            except IcodeError as error:
                problem = None if error.code == "CHANGED_ON_DISK" else str(error)
                async with self._desks.hold(session) as held:
                    held.desk = rules.after_save(held.desk, path, draft, draft.origin, problem)
                raise
            async with self._desks.hold(session) as held:
                held.desk = rules.after_save(held.desk, path, draft, origin)
        return rules.view(held.desk)


def _require_text(data: bytes) -> None:
    try:
        plain = "\r" not in data.decode()
    except UnicodeDecodeError:
        plain = False
    if not plain:
        raise IcodeError("BAD_TEXT", "An editor's text must be UTF-8, with LF for every line end.", "Send it as that.")
