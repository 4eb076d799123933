"""A session's open files, kept current, and what the person does with them."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from protocol.editor import ENCODINGS, CloseTabs, Editor, OpenTab, SettleText, Tab, Verb, WatchEditor
from protocol.errors import IcodeError
from ui.web.components.basics import Box, Toast, listing
from ui.web.components.forms import Select, labelled
from ui.web.components.modal import FormDialog
from ui.web.feed import Feed
from ui.web.review.live import Live
from ui.words.basics import count


class Wish(NamedTuple):
    """Where the editor should go."""

    path: str
    focus: bool = True
    line: int | None = None
    column: int = 1
    length: int = 0


class OpenFiles(Feed):
    def __init__(self, live: Live, on_change: Callable[[], object], show_files: Callable[[], object]) -> None:
        super().__init__(live.core)
        self.live = live
        self.editor = Editor([], None)
        self.wish: Wish | None = None  # until the editor has it
        self.drawn = asyncio.Event()  # clear while the file that was wished for is on its way to the screen
        self.comparing: str | None = None  # the path whose unsaved text is shown beside the disk's
        self.side = "Explorer"  # these two outlast a look at another tab
        self.search: dict[str, str] = {}
        self._on_change = on_change
        self._show_files = show_files

    @property
    def session(self) -> str:
        return self.live.session.id

    @property
    def active(self) -> Tab | None:
        return next((tab for tab in self.editor.tabs if tab.path == self.editor.active), None)

    @property
    def unsaved(self) -> list[str]:
        return [tab.path for tab in self.editor.tabs if tab.unsaved or tab.contested]

    def refresh(self) -> None:
        self.follow(self.session, partial(self._core.subscribe, WatchEditor(self.session), self._take))

    async def open(self, wish: Wish, *, fleeting: bool = False) -> None:
        editor = await self._core.call(OpenTab(self.session, wish.path, fleeting))
        self.editor, self.wish = editor, wish
        self.drawn.clear()
        self._show_files()

    async def turn(self, by: int) -> None:
        if tabs := self.editor.tabs:
            tab = tabs[(tabs.index(self.active or tabs[0]) + by) % len(tabs)]
            await self.open(Wish(tab.path), fleeting=tab.fleeting)

    async def close(self, paths: Sequence[str]) -> None:
        await self.live.window.browser.flush()
        try:
            await self._core.call(CloseTabs(self.session, list(paths)))
        except IcodeError as error:
            if error.code != "UNSAVED_TEXT":
                raise
            if contested := [tab.path for tab in self.editor.tabs if tab.contested and tab.path in paths]:
                await self.open(Wish(contested[0]))
                raise IcodeError(error.code, f"There are two texts of {contested[0]}.", "Choose one first.") from None
            self._ask_about_unsaved(paths, error.details["files"])

    async def save(self, paths: Sequence[str] | None = None) -> bool:
        """By default all. One that has changed on disk is shown beside the disk's text, and gives False."""
        await self.live.window.browser.flush()
        for path in [tab.path for tab in self.editor.tabs] if paths is None else paths:
            try:
                await self._settle(path, "save")
            except IcodeError as error:
                if error.code != "CHANGED_ON_DISK":
                    raise
                self.comparing = path
                await self.open(Wish(path))
                return False
        return True

    async def decide(self, path: str, verb: Verb, version: str = "") -> None:
        await self.live.window.browser.flush()
        await self._settle(path, verb, version)

    async def revert(self, paths: Sequence[str]) -> None:
        async def restore() -> None:
            for path in paths:
                await self._settle(path, "restore")

        await self.live.window.browser.flush()
        for path in paths:
            await self._settle(path, "drop")
        Toast(f"Dropped your text of {_in_brief(paths)}.", undo=restore)

    def compare(self, path: str | None) -> None:
        self.comparing = path
        self._on_change()

    def choose_encoding(self, tab: Tab) -> None:
        async def reopen(values: dict[str, str]) -> None:
            await self.live.window.browser.flush()
            await self._core.call(OpenTab(self.session, tab.path, encoding=values["encoding"]))

        with FormDialog("Reopen with encoding", reopen).body("Reopen"):
            Box("", f"{tab.path} is read, and saved, in the one that you choose.", tag="p")
            with labelled("Encoding"):
                Select("encoding").offer(ENCODINGS, tab.encoding)

    def _ask_about_unsaved(self, paths: Sequence[str], unsaved: list[str]) -> None:
        async def save(_: Any) -> None:
            if await self.save(unsaved):
                await self.close(paths)

        async def drop() -> None:
            await self.revert(unsaved)
            await self.close(paths)

        dialog = FormDialog(f"Save {_in_brief(unsaved)}?", save)
        with dialog.body("Save"):
            listing("Unsaved", unsaved if len(unsaved) > 1 else [])
        dialog.add_alternative("Don't save", drop)

    async def _settle(self, path: str, verb: Verb, version: str = "") -> None:
        await self._core.call(SettleText(self.session, path, verb, version))
        if self.comparing == path:
            self.compare(None)

    def _take(self, editor: Editor) -> None:
        if editor != self.editor:
            self.editor = editor
            self._on_change()


def _in_brief(paths: Sequence[str]) -> str:
    return paths[0] if len(paths) == 1 else count(len(paths), "file")
