"""Opens a file by some letters of its path."""

import asyncio
from contextlib import suppress
from functools import partial

from protocol.errors import IcodeError
from protocol.files import FindFiles, Found
from ui.web.components.basics import Region, failure
from ui.web.components.chore import Chore
from ui.web.components.forms import Option, Picker
from ui.web.components.modal import Modal
from ui.web.files.opened import OpenFiles, Wish

LOAD_SECONDS = 60


class QuickOpen(Modal):
    def __init__(self, opened: OpenFiles, text: str = "") -> None:
        super().__init__("Open a file", "palette quick-open", casual=True)
        self._opened = opened
        self._typed = text
        self._shown: tuple[str, Found] | None = None
        with self:
            placeholder = "Some letters of a path, and :12 for a line"
            self._picker = Picker("File", self._type, self._enter, placeholder=placeholder, initial=text)
            self._failure = Region("failures")
        self._finding = Chore(self, self._suggest)
        self._finding.ask()
        self.start(self._list_afresh)

    def _type(self, text: str) -> None:
        self._typed = text
        self._finding.ask()

    async def _list_afresh(self) -> None:
        """Meanwhile, the list that the core has from last time answers."""
        with suppress(IcodeError):
            await self._find("", afresh=True)
        self._finding.ask()

    async def _find(self, text: str, *, afresh: bool = False) -> Found:
        return await self._opened.live.core.call(FindFiles(self._opened.session, text, afresh))

    async def _suggest(self) -> None:
        text, error = self._typed, None
        try:
            found = await self._find(text)
        except IcodeError as refusal:
            found, error = Found([]), refusal
        self._shown = text, found
        self._failure.show(error, failure)
        self._picker.show([self._option(found, index) for index in range(len(found.paths))])
        self._picker.set(data_answers=text)

    def _option(self, found: Found, index: int) -> Option:
        folder, _, name = found.paths[index].rpartition("/")
        return Option(name, folder, partial(self._open, found, index))

    async def _enter(self, text: str, index: int) -> None:
        found = self._shown[1] if self._shown and self._shown[0] == text else await self._find(text)
        if not found.paths:  # the list may have been too old
            found = await self._find(text, afresh=True)
        if index < len(found.paths):
            await self._open(found, index)

    async def _open(self, found: Found, index: int) -> None:
        await self._opened.open(_wish(found, index))  # first, or the next keys would go to the old place
        self.close()
        with suppress(TimeoutError):  # the keys are held meanwhile, since a terminal may have the focus back
            await asyncio.wait_for(self._opened.drawn.wait(), LOAD_SECONDS)


async def open_path(opened: OpenFiles, text: str) -> None:
    """One from a terminal, which may be from another folder than the top one. In doubt the person chooses."""
    find = partial(FindFiles, opened.session, text)
    if not (found := await opened.live.core.call(find(afresh=False))).certain:
        found = await opened.live.core.call(find(afresh=True))
    if found.certain:
        await opened.open(_wish(found, 0))
    else:
        QuickOpen(opened, text)


def _wish(found: Found, index: int) -> Wish:
    return Wish(found.paths[index], line=found.line, column=found.column or 1)
