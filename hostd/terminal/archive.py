"""Keeps each terminal's screen and unread journal on disk, so that they outlast the host and the machine."""

import hashlib
import json
import logging
from contextlib import suppress
from pathlib import Path

import trio
from attrs import evolve, frozen

from hostd.terminal.display import Display
from hostd.terminal.journal import page_of
from hostd.terminal.terminal import Terminal
from protocol.endpoint import make_private_folder
from protocol.errors import IcodeError
from protocol.framing import decode
from protocol.host import Entry, JournalPage, TerminalInfo
from protocol.messages import converter, pack, to_json, unpack
from protocol.server import Emit
from protocol.sharing import patiently
from protocol.terminal import Exited, ScreenText, Snapshot, TerminalItem

# A snapshot holds up the host for some milliseconds, so it waits for a pause in the output.
QUIET_SECONDS = 0.5
LONGEST_WAIT = 30.0
REST_SECONDS = 3.0

log = logging.getLogger(__name__)


@frozen
class Remains:
    """What is left of a terminal that has ended, or whose host has."""

    info: TerminalInfo
    entries: list[Entry]
    position: int  # of the journal
    snapshot: Snapshot

    async def show(self, emit: Emit[TerminalItem]) -> None:
        await emit(self.snapshot)
        await emit(Exited(self.info.session, self.info.incarnation, self.info.exit_code))

    async def text(self) -> ScreenText:
        picture = self.snapshot
        display = Display(picture.session, picture.incarnation, (picture.columns, picture.rows), lambda _: None)
        display.add_output(picture.data)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(display.emulate)
            read = await display.text()
            nursery.cancel_scope.cancel()
        return evolve(read, truncated=read.truncated or picture.truncated)

    def read_journal(self, after: int) -> JournalPage:
        if after < self.position:
            return page_of(self.entries, after, self.position)
        raise IcodeError("NO_TERMINAL", f"The host that ran {self.info.session} has ended.", "Wake or restart it.")


class Archive:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._disk = trio.CapacityLimiter(1)  # also keeps writes and deletions in order

    async def save(self, remains: Remains) -> bool:
        try:
            await trio.to_thread.run_sync(self._write, remains, limiter=self._disk)
        except (OSError, IcodeError) as error:
            log.warning("the screen of %s was not saved: %s", remains.info.session, error)
            return False
        return True

    async def load(self, session: str) -> Remains | None:
        return await trio.to_thread.run_sync(self._read, session, limiter=self._disk)

    async def delete(self, session: str) -> None:
        await trio.to_thread.run_sync(self._path(session).unlink, True, limiter=self._disk)

    def _write(self, remains: Remains) -> None:
        make_private_folder(self._folder)
        facts = to_json(remains)
        del facts["snapshot"]
        path = self._path(remains.info.session)
        draft = path.with_suffix(".new")
        draft.write_bytes(json.dumps(facts).encode() + b"\n" + pack(remains.snapshot).encode())
        patiently(draft.replace, path)

    def _read(self, session: str) -> Remains | None:
        with suppress(Exception):  # none, or one that a power cut has damaged
            facts, _, frame = self._path(session).read_bytes().partition(b"\n")
            snapshot = to_json(unpack(decode(frame), Snapshot))
            return converter.structure(json.loads(facts) | {"snapshot": snapshot}, Remains)
        return None

    def _path(self, session: str) -> Path:
        return self._folder / hashlib.sha256(session.encode(errors="replace")).hexdigest()[:32]


class Keeper:
    """Saves one terminal as it changes. An idle one costs nothing."""

    def __init__(self, terminal: Terminal, archive: Archive) -> None:
        self.finished = trio.Event()
        self._terminal = terminal
        self._archive = archive
        self._latest: Snapshot | None = None
        self._farewell: Snapshot | None = None

    async def run(self) -> None:
        display = self._terminal.display
        while True:
            await display.output_after(self._latest.position if self._latest else -1)
            with trio.move_on_after(LONGEST_WAIT):
                position = None
                while position != (position := display.position):  # noqa: ASYNC110 (cheaper than an event per read)
                    await trio.sleep(QUIET_SECONDS)
            self._latest = await display.snapshot()
            await self._archive.save(self._remains(self._latest))
            if not self._latest.alternate:  # `finish` will not show it, and it would double the scrollback's memory
                self._latest = evolve(self._latest, data=b"")
            await trio.sleep(REST_SECONDS)

    async def before_kill(self) -> None:
        self._farewell = self._farewell or await self._terminal.display.snapshot()

    async def finish(self) -> bool:
        """True if it is saved. A full-screen program wipes its screen as it is ended, so the one before says more."""
        last, before = await self._terminal.display.snapshot(), self._farewell
        if before is None and (self._terminal.info().exit_code or 0) > 128:
            before = self._latest
        if before and before.alternate and not last.alternate:
            last = evolve(before, position=last.position)
        saved = await self._archive.save(self._remains(last))
        self.finished.set()
        return saved

    def _remains(self, snapshot: Snapshot) -> Remains:
        journal = self._terminal.journal
        return Remains(self._terminal.info(), journal.unread(), journal.position, snapshot)
