"""The fast path for logs: lines that would only scroll past go to the scrollback without being drawn.

Text and colours at the bottom of an ordinary screen cause nothing that the program can notice, so they can wait.
Once more than a screenful has come, the screen's rows and then each whole line go straight to the scrollback.
Whatever else needs the screen first takes the last screenful back.
"""

import re
from collections.abc import Callable

from hostd.screen import modes
from hostd.screen.charsets import ASCII
from hostd.screen.packing import ERASE_TO_END, LINE_END
from hostd.screen.pen import PLAIN, pen_after, switch
from hostd.screen.row import Row
from hostd.screen.screen import Screen

_MAX_WAITING = 64 * 1024

# No backgrounds: they would also fill the rows that scroll in.
_PARAMETER = r"(?:38;5;[0-9]{1,3}|38;2(?:;[0-9]{1,3}){3}|3[0-79]|[029][0-9]|49|[0-9]?)"
_LOG = re.compile(rf"(?:[^\x00-\x1f\x7f]++|\r\n|\x1b\[(?:K|{_PARAMETER}(?:;{_PARAMETER}){{0,5}}m))*+\r?")


class LogLines:
    def __init__(self, screen: Screen, run: Callable[[str], None]) -> None:
        self._screen = screen
        self._run = run
        self._waiting = ""
        self._skipping = False  # the rows above the cursor are in the scrollback

    def feed(self, text: str) -> None:
        half_line_end = "\r" if self._waiting.endswith("\r") else ""
        if not _LOG.fullmatch(half_line_end + text):
            self.settle()
            self._run(text)
            return
        if not self._waiting and not self._skipping:
            first, line_end, text = text.partition(LINE_END)
            self._run(first + line_end)
            if not text or not self._at_fresh_bottom_row():
                self._run(text)
                return
        self._waiting += text
        if self._skipping or self._waiting.count(LINE_END) >= self._screen.lines:
            self._skip_whole_lines()
        if len(self._waiting) > _MAX_WAITING:
            self.settle()

    def settle(self) -> None:
        """Bring the screen up to date."""
        if self._skipping:
            grid = self._screen.grid
            rows = grid.scrollback.take(len(grid.rows) - 1)
            grid.erase_rows(0, len(grid.rows), PLAIN)
            grid.rows[-1 - len(rows) : -1] = rows
        waiting, self._waiting, self._skipping = self._waiting, "", False
        self._run(waiting)

    def _at_fresh_bottom_row(self) -> bool:
        screen = self._screen
        return (
            screen.grid.primary
            and not screen.grid.has_region
            and (screen.cursor.x, screen.cursor.y) == (0, screen.lines - 1)
            and modes.AUTOWRAP in screen.private_modes
            and screen.charsets.active == ASCII
            and not (screen.pen.background or screen.pen.link)
            and screen.row == Row.blank(screen.columns)
        )

    def _skip_whole_lines(self) -> None:
        grid = self._screen.grid
        if not self._skipping:
            for row in grid.rows[:-1]:
                grid.scrollback.push(row)
            self._skipping = True
        styled = "\x1b" in self._waiting or self._screen.pen != PLAIN
        *lines, self._waiting = self._waiting.split(LINE_END)
        grid.scrollback.push_lines([self._pack(line) for line in lines] if styled else lines)

    def _pack(self, line: str) -> str:
        before = self._screen.pen
        self._screen.pen = after = pen_after(before, line)
        return switch(PLAIN, before) + line.replace(ERASE_TO_END, "") + switch(after, PLAIN)
