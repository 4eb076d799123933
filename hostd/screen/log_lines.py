"""The fast path for logs: lines that would only scroll past go to the scrollback without being drawn.

Text and colours at the bottom of an ordinary screen cause nothing that the program can notice, so they can wait.
Once more than a screenful has come, the screen's rows and then each whole line go straight to the scrollback.
Whatever else needs the screen first takes the last screenful back.
"""

import re

from hostd.screen import modes
from hostd.screen.charsets import ASCII
from hostd.screen.interpreter import Interpreter
from hostd.screen.packing import ENCODED_LINE_END, LINE_END, pack_lines
from hostd.screen.pen import PLAIN
from hostd.screen.screen import Screen

_MAX_WAITING = 64 * 1024

# No backgrounds: they would also fill the rows that scroll in. The common forms come first, for speed alone.
_BYTE = "[0-9]{1,3}+"
_PARAMETER = rf"(?:38;5;{_BYTE}|38;2;{_BYTE};{_BYTE};{_BYTE}|3[0-79]|[029][0-9]|49|[0-9]?)"
_COMMON = rf"0m|K|m|38;5;{_BYTE}m|38;2;{_BYTE};{_BYTE};{_BYTE}m|3[0-79]m|1;3[0-79]m"
_find_other_sequence = re.compile(rf"\x1b(?!\[(?:{_COMMON}|{_PARAMETER}(?:;{_PARAMETER}){{0,5}}m))").search
_find_lone_return = re.compile(rb"\r[^\n]").search
_TEXT_AND_ESCAPE = bytes([0x1B, *range(0x20, 0x7F), *range(0x80, 0x100)])


def _count_lines(data: bytes) -> int | None:
    """None if there is any control character but ESC and whole line ends, or half of one at the very end."""
    controls = data.translate(None, _TEXT_AND_ESCAPE).removesuffix(b"\r")
    count = len(controls) // 2
    return count if controls == ENCODED_LINE_END * count and not _find_lone_return(data) else None


class LogLines:
    def __init__(self, screen: Screen, interpreter: Interpreter) -> None:
        self._screen = screen
        self._run = interpreter.run
        self._waiting = b""
        self._waiting_lines = 0
        self._skipping = False  # the rows above the cursor are in the scrollback

    def feed(self, text: str, deadline: float) -> str:
        """Returns what there was no time for."""
        if self._waiting or self._skipping:
            waits = self._defer(text)
        else:
            first, line_end, text = text.partition(LINE_END)
            if left := self._run(first + line_end, deadline):
                return left + text
            waits = not text or (self._at_fresh_bottom_row() and self._defer(text))
        if waits:
            return ""
        self.settle()
        return self._run(text, deadline)

    def settle(self) -> None:
        """Bring the screen up to date."""
        if self._skipping:
            grid = self._screen.grid
            rows = grid.scrollback.take(len(grid.rows) - 1)
            grid.erase_rows(0, len(grid.rows), PLAIN)
            grid.rows[-1 - len(rows) : -1] = rows
        if self._waiting:
            self._run(self._waiting.decode())
        self._waiting, self._waiting_lines, self._skipping = b"", 0, False

    def _at_fresh_bottom_row(self) -> bool:
        screen = self._screen
        return (
            screen.grid.primary
            and not screen.grid.has_region
            and (screen.cursor.x, screen.cursor.y) == (0, screen.lines - 1)
            and modes.AUTOWRAP in screen.private_modes
            and screen.charsets.active == ASCII
            and not (screen.pen.background or screen.pen.link)
            and screen.row.is_blank()
        )

    def _defer(self, text: str) -> bool:
        """Take the text, if it is a log's."""
        if "\x1b" in text and _find_other_sequence(text):
            return False
        data = text.encode()
        count = _count_lines(b"\r" + data if self._waiting.endswith(b"\r") else data)
        if count is None:
            return False
        self._waiting += data
        self._waiting_lines += count
        if self._waiting_lines >= (1 if self._skipping else self._screen.lines):
            self._skip_whole_lines()
        if len(self._waiting) > _MAX_WAITING:
            self.settle()
        return True

    def _skip_whole_lines(self) -> None:
        screen, scrollback = self._screen, self._screen.grid.scrollback
        if not self._skipping:
            for row in screen.grid.rows[:-1]:
                scrollback.push(row)
            self._skipping = True
        lines, _, self._waiting = self._waiting.rpartition(ENCODED_LINE_END)
        piece, screen.pen = pack_lines(lines, screen.pen)
        scrollback.push_lines(piece, self._waiting_lines, screen.lines)
        self._waiting_lines = 0
