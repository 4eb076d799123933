"""One row of cells, and the edits that keep its wide characters whole."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import define

from hostd.screen.pen import PLAIN, Pen, eraser
from hostd.screen.widths import WIDTHS, is_narrow

EMPTY = "\0"  # never written, or erased. Unlike a space, it takes no room when a line is wrapped anew
TAIL = ""  # the right half of a wide character
MAX_CELL_LENGTH = 32  # a character and its combining marks


def to_cells(text: str) -> Sequence[str]:
    """One string for each column that the text takes. A mark with nothing to combine with gets a space."""
    if is_narrow(text):
        return text
    cells: list[str] = []
    base = None
    for character in text:
        width = WIDTHS[ord(character)]
        if width:
            base = len(cells)
            cells += (character, TAIL) if width == 2 else character
        elif base is None:
            cells.append(" " + character)
        elif len(cells[base]) < MAX_CELL_LENGTH:
            cells[base] += character
    return cells


def fit(cells: Sequence[str], start: int, room: int) -> int:
    """Where the cells from `start` must be cut to fit the room, without halving a wide character."""
    end = start + room
    if end >= len(cells):
        return len(cells)
    return end - 1 if cells[end] == TAIL else end


@define
class Row:
    """The pen of an empty cell is always an eraser."""

    cells: list[str]
    pens: list[Pen]
    wrapped: bool = False  # it continues the row above

    @classmethod
    def blank(cls, columns: int, pen: Pen = PLAIN, wrapped: bool = False) -> "Row":
        return cls([EMPTY] * columns, [pen] * columns, wrapped)

    def write(self, x: int, cells: Sequence[str], pen: Pen) -> None:
        """Overwrite from column `x` with cells that fit."""
        end = x + len(cells)
        if self.cells[x] == TAIL:
            self.cells[x - 1], self.pens[x - 1] = EMPTY, eraser(pen.background)
        if end < len(self.cells) and self.cells[end] == TAIL:
            self.cells[end], self.pens[end] = EMPTY, eraser(pen.background)
        self.cells[x:end] = cells
        self.pens[x:end] = [pen] * len(cells)

    def erase(self, start: int, end: int, pen: Pen) -> None:
        count = min(end, len(self.cells)) - start
        if count > 0:
            self.write(start, [EMPTY] * count, pen)

    def insert(self, x: int, count: int, pen: Pen) -> None:
        columns = len(self.cells)
        count = min(count, columns - x)
        if self.cells[x] == TAIL:
            self.erase(x, x + 1, pen)
        self.cells[x:x] = [EMPTY] * count
        self.pens[x:x] = [pen] * count
        self.resize(columns, pen)

    def delete(self, x: int, count: int, pen: Pen) -> None:
        columns = len(self.cells)
        self.erase(x, x + count, pen)
        del self.cells[x : x + count], self.pens[x : x + count]
        self.resize(columns, pen)

    def resize(self, columns: int, pen: Pen = PLAIN) -> None:
        self.erase(columns, columns + 1, pen)
        del self.cells[columns:], self.pens[columns:]
        missing = columns - len(self.cells)
        self.cells += [EMPTY] * missing
        self.pens += [pen] * missing

    def length(self, following: "Row | None" = None) -> int:
        """How many of the cells belong to the text of the line, given the row that follows."""
        if following is not None and following.wrapped:
            skipped_by_wide_character = self.cells[-1] == EMPTY and following.cells[1] == TAIL
            return len(self.cells) - skipped_by_wide_character
        text = "".join(self.cells)
        return len(self.cells) - (len(text) - len(text.rstrip(EMPTY)))

    def runs(self, end: int) -> Iterator[tuple[Pen, str]]:
        """The text up to a column, in pieces of one pen each."""
        start = 0
        for pen, group in groupby(self.pens[:end]):
            stop = start + len(list(group))
            yield pen, "".join(self.cells[start:stop])
            start = stop


def wrap(line: Row, columns: int) -> list[Row]:
    """Lay out a line of any length as rows."""
    rows: list[Row] = []
    start = 0
    while start < len(line.cells) or not rows:
        end = fit(line.cells, start, columns)
        row = Row(line.cells[start:end], line.pens[start:end], wrapped=bool(rows) or line.wrapped)
        row.resize(columns)
        rows.append(row)
        start = end
    return rows
