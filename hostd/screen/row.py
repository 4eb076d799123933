"""One row of cells, and the edits that keep its wide characters whole."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from hostd.screen.pen import PLAIN, Pen, eraser
from hostd.screen.widths import WIDTHS, is_narrow
from protocol.terminal import MAX_COLUMNS

EMPTY = "\0"  # never written, or erased. Unlike a space, it takes no room when a line is wrapped anew
TAIL = ""  # the right half of a wide character
MAX_CELL_LENGTH = 32  # a character and its combining marks
_MAX_STROKES = 128
_BIT = [1 << column for column in range(MAX_COLUMNS + 3)]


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


Stroke = tuple[int, int, str, Pen]  # the first column, the one after the last, and text that fills them


class Row:
    """The pen of an empty cell is always an eraser.

    A write can be added to `strokes` instead. It is made when the cells are next needed, and by then a program that
    redraws has covered most writes with later ones.
    """

    __slots__ = ("_cells", "_pens", "strokes", "wrapped")

    def __init__(self, cells: list[str], pens: list[Pen], wrapped: bool = False) -> None:
        self._cells = cells
        self._pens = pens
        self.wrapped = wrapped  # it continues the row above
        self.strokes: list[Stroke] = []

    @classmethod
    def blank(cls, columns: int, pen: Pen = PLAIN) -> "Row":
        return cls([EMPTY] * columns, [pen] * columns)

    @property
    def cells(self) -> list[str]:
        if self.strokes:
            self._make_strokes()
        return self._cells

    @property
    def pens(self) -> list[Pen]:
        if self.strokes:
            self._make_strokes()
        return self._pens

    def is_blank(self) -> bool:
        return not self.wrapped and self.cells.count(EMPTY) == self.pens.count(PLAIN) == len(self.cells)

    def thin_strokes(self) -> None:
        """Bound how many wait."""
        if len(self.strokes) > _MAX_STROKES:
            self.strokes[:] = _uncovered(self.strokes, len(self._cells))
            if len(self.strokes) > _MAX_STROKES // 2:
                self._make_strokes()

    def _make_strokes(self) -> None:
        strokes = _uncovered(self.strokes, len(self._cells))
        self.strokes.clear()
        for x, _, text, pen in strokes:
            self.write(x, to_cells(text), pen)

    def write(self, x: int, new: Sequence[str], pen: Pen) -> None:
        """Overwrite from column `x` with cells that fit."""
        cells, pens, end = self.cells, self._pens, x + len(new)
        if cells[x] == TAIL:
            cells[x - 1], pens[x - 1] = EMPTY, eraser(pen.background)
        if end < len(cells) and cells[end] == TAIL:
            cells[end], pens[end] = EMPTY, eraser(pen.background)
        cells[x:end] = new
        pens[x:end] = [pen] * len(new)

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
        self._cells += [EMPTY] * missing
        self._pens += [pen] * missing

    def length(self, following: "Row | None" = None) -> int:
        """How many of the cells belong to the text of the line, given the row that follows."""
        if following is not None and following.wrapped:
            skipped_by_wide_character = self.cells[-1] == EMPTY and following.cells[1] == TAIL
            return len(self.cells) - skipped_by_wide_character
        text = "".join(self.cells)
        return len(self.cells) - (len(text) - len(text.rstrip(EMPTY)))

    def runs(self, end: int) -> Iterator[tuple[Pen, str]]:
        """The text up to a column, in pieces of one pen each."""
        cells, start = self.cells, 0
        for pen, group in groupby(self.pens[:end]):
            stop = start + len(list(group))
            yield pen, "".join(cells[start:stop])
            start = stop


def _uncovered(strokes: list[Stroke], columns: int) -> list[Stroke]:
    """The strokes that leave a trace. One reaches a cell further on each side, where it can halve a wide character."""
    kept = []
    exposed = _BIT[columns + 1] - _BIT[1]  # a bit for each column, from bit 1
    for stroke in reversed(strokes):
        x, end, _, _ = stroke
        if exposed & (_BIT[end + 2] - _BIT[x]):
            kept.append(stroke)
            exposed &= ~(_BIT[end + 1] - _BIT[x + 1])
            if not exposed:
                break
    return kept[::-1]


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
