"""One terminal, as the host sees it: feed it a program's output, and ask it what a viewer should see."""

import math

from attrs import field, frozen

from hostd.screen import modes
from hostd.screen.effects import Reply, Status
from hostd.screen.interpreter import Interpreter
from hostd.screen.log_lines import LogLines
from hostd.screen.screen import Screen
from hostd.screen.snapshot import serialize
from hostd.screen.tokenizer import Decoder
from hostd.screen.transcript import transcribe

__all__ = ["Emulator", "Picture", "Reply", "Status"]

_SLICE = 32 * 1024  # bounds the tokens held at once, and how much one odd control keeps off the fast path


@frozen
class Picture:
    """Written to a reset xterm.js of this size, `data` rebuilds scrollback, both screens, cursor and modes."""

    data: bytes = field(repr=False)
    columns: int
    rows: int
    cursor: tuple[int, int]  # column and row, from 0
    alternate: bool
    modes: tuple[int, ...]  # the DEC private modes that are set, with 1049 for the alternate screen
    truncated: bool
    scrollback: tuple[int, int]  # where in `data` it starts and ends


class Emulator:
    def __init__(self, columns: int, rows: int) -> None:
        self._screen = Screen(columns, rows)
        self._decoder = Decoder()
        self._interpreter = Interpreter(self._screen)
        self._log_lines = LogLines(self._screen, self._interpreter)
        self._unrun = ""

    @property
    def bracketed_paste(self) -> bool:
        return modes.BRACKETED_PASTE in self._screen.private_modes

    @property
    def behind(self) -> bool:
        """A deadline has left output to run. Feed it, if only with nothing, until that is done, before a resize."""
        return bool(self._unrun)

    def feed(self, data: bytes, deadline: float = math.inf) -> list[Reply | Status]:
        """Take the next output, split anywhere. Return all that it causes until `time.perf_counter`'s deadline."""
        for start in range(0, len(data) or 1, _SLICE):
            text = self._unrun + self._decoder.decode(data[start : start + _SLICE])
            self._unrun = self._log_lines.feed(text, deadline)
        return self._interpreter.take_effects()

    def resize(self, columns: int, rows: int) -> None:
        self._settled_screen().resize(rows, columns)

    def snapshot(self) -> Picture:
        screen = self._settled_screen()
        data, scrollback, truncated = serialize(screen, self._unrun.encode() + self._decoder.held)
        alternate = not screen.grid.primary
        return Picture(
            data=data,
            columns=screen.columns,
            rows=screen.lines,
            cursor=(min(screen.cursor.x, screen.columns - 1), screen.cursor.y),
            alternate=alternate,
            modes=tuple(sorted(screen.private_modes | ({modes.ALTERNATE_SAVING_CURSOR} if alternate else set()))),
            truncated=truncated,
            scrollback=scrollback,
        )

    def text(self) -> tuple[str, bool]:
        """Scrollback and screen as plain text, and whether older text is left out."""
        return transcribe(self._settled_screen())

    def _settled_screen(self) -> Screen:
        self._log_lines.settle()
        return self._screen
