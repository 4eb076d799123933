"""What the primary and the alternate screen each have of their own: rows, cursor, scroll region and tab stops."""

from attrs import frozen
from pyte.screens import Cursor

from hostd.screen.charsets import ASCII
from hostd.screen.pen import PLAIN, Pen
from hostd.screen.row import Row
from hostd.screen.scrollback import Scrollback

TAB_WIDTH = 8


@frozen
class SavedCursor:
    x: int = 0
    line: int = 0  # counted from the top of the scrollback: in xterm.js it moves up with the text
    pen: Pen = PLAIN
    charset: str = ASCII


class Grid:
    def __init__(self, columns: int, lines: int, *, primary: bool) -> None:
        self.primary = primary
        self.columns = columns
        # The alternate screen is erased as it is shown, and until then its rows would double the memory for nothing.
        self.rows = self._blanks(lines, PLAIN) if primary else self._blanks(1, PLAIN) * lines
        self.scrollback = Scrollback(columns)  # stays empty on the alternate screen
        self.cursor = Cursor(0, 0)  # x equals `columns` while a wrap is pending
        self.saved = SavedCursor()
        self.top, self.bottom = 0, lines - 1
        self.tab_stops = default_tab_stops(columns)

    @property
    def has_region(self) -> bool:
        return (self.top, self.bottom) != (0, len(self.rows) - 1)

    @property
    def saved_y(self) -> int:
        return max(self.saved.line - self.scrollback.height, 0)

    def clear_region(self) -> None:
        self.top, self.bottom = 0, len(self.rows) - 1

    def advance(self, new_row: Row) -> None:
        """Scroll the region by one row, as a line feed at its bottom does."""
        leaving = self.rows.pop(self.top)
        self.rows.insert(self.bottom, new_row)
        if self.primary and self.top == 0:
            self.scrollback.push(leaving)

    def delete_rows(self, y: int, count: int, pen: Pen) -> None:
        count = min(count, self.bottom + 1 - y)
        self.rows[y : self.bottom + 1] = self.rows[y + count : self.bottom + 1] + self._blanks(count, pen)

    def insert_rows(self, y: int, count: int, pen: Pen) -> None:
        count = min(count, self.bottom + 1 - y)
        self.rows[y : self.bottom + 1] = self._blanks(count, pen) + self.rows[y : self.bottom + 1 - count]

    def erase_rows(self, start: int, end: int, pen: Pen) -> None:
        self.rows[start:end] = self._blanks(end - start, pen)

    def _blanks(self, count: int, pen: Pen) -> list[Row]:
        return [Row.blank(self.columns, pen) for _ in range(count)]


def default_tab_stops(columns: int) -> set[int]:
    return set(range(0, columns, TAB_WIDTH))
