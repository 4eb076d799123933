"""Above a diff: what in it deserves a second look."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from protocol.errors import IcodeError
from protocol.gates import Flag, ListFlags
from ui.web.components.basics import Box
from ui.web.components.chore import Chore
from ui.web.components.rows import Row, Rows
from ui.web.review.live import Live
from ui.web.spans import Span

PAUSE_SECONDS = 1  # it reads the whole diff, which must not keep up with an agent's every write


class Flags(Box):
    def __init__(self, live: Live, open_file: Callable[[str], object]) -> None:
        super().__init__("banner warning flags")
        self._live = live
        self._open_file = open_file
        self._touches = -1
        with self, Box("grow"):
            Box("caption", "Worth a second look")
            self._rows = Rows("Worth a second look", "entries")
        self._reading = Chore(self, self._read)
        self.set_visibility(False)

    def refresh(self) -> None:
        if self._live.status and self._touches != self._live.touches:
            self._touches = self._live.touches
            self._reading.ask()

    async def _read(self) -> None:
        with suppress(IcodeError):  # the list of changes says what is wrong
            found = await self._live.core.call(ListFlags(self._live.session.id))
            self._rows.show([self._row(flag) for flag in found])
            self.set_visibility(bool(found))
        await asyncio.sleep(PAUSE_SECONDS)

    def _row(self, flag: Flag) -> Row:
        cells = [[Span(flag.path, "strong"), Span(flag.reason, "cut")]]
        opens = partial(self._open_file, flag.path) if flag.path else None
        return Row(f"{flag.kind} {flag.path}", cells, opens, hint=f"{flag.path} {flag.reason}")
