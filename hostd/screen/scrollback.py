"""The rows that have left the top of the primary screen. They are kept packed, so a snapshot only joins them."""

from collections import deque
from collections.abc import Iterable

from hostd.screen.packing import LINE_END, count_rows, pack, unpack
from hostd.screen.row import Row
from protocol.terminal import MAX_ROWS

MAX_LINES = 5000
_MAX_BYTES = 3 * 1024 * 1024
_CAPACITY = MAX_LINES + MAX_ROWS  # a screenful may be taken back
_LINE_END = LINE_END.encode()


class Scrollback:
    def __init__(self, columns: int) -> None:
        self._columns = columns
        self._pieces: deque[bytes] = deque()  # each is a row or a whole line
        self._newest: Row | None = None  # how it is packed depends on whether the next row continues it
        self._bytes = 0
        self._rows = 0  # exact up to the capacity; beyond it, counting would be wasted time
        self._dropped = False

    @property
    def height(self) -> int:
        """How many rows the browser holds above its screen."""
        return min(self._rows, MAX_LINES)

    @property
    def truncated(self) -> bool:
        return self._dropped or self._rows > MAX_LINES

    def pieces(self, top_row: Row) -> list[bytes]:
        """The packed scrollback, oldest first, as it leads up to the screen's top row."""
        newest = [pack(self._newest, top_row).encode()] if self._newest else []
        return [*self._pieces, *newest][-MAX_LINES:]

    def push(self, row: Row) -> None:
        self._pack_newest(row)
        self._newest = row
        self._rows += 1

    def push_lines(self, packed_lines: list[str]) -> None:
        """Add whole lines, given without their ends. Call `take` before anything but more of the same."""
        self._pack_newest(None)
        self._count(packed_lines)
        self._store([(line + LINE_END).encode() for line in packed_lines])

    def take(self, count: int) -> list[Row]:
        """Remove up to `count` of the newest rows."""
        rows = self._take_line()
        while len(rows) <= count and self._pieces:
            rows[:0] = self._take_line()
        surplus = max(len(rows) - count, 0)
        for row in rows[:surplus]:
            self.push(row)
        return rows[surplus:]

    def rewrap(self, columns: int, top_row: Row) -> list[Row]:
        """Change the width. Remove and return, as they were, the rows that the screen's top row continues."""
        continued = self._take_line() if top_row.wrapped else []
        self._pack_newest(None)
        self._columns, self._rows = columns, 0
        self._count(b"".join(self._pieces).decode().split(LINE_END)[:-1])
        self.take(0)
        return continued

    def _take_line(self) -> list[Row]:
        self._pack_newest(None)
        pieces: list[bytes] = []
        while self._pieces and not (pieces and self._pieces[-1].endswith(_LINE_END)):
            pieces.append(self._pieces.pop())
        line = b"".join(reversed(pieces))
        rows = unpack(line.decode(), self._columns) if line else []
        self._bytes -= len(line)
        self._rows = max(self._rows - len(rows), len(self._pieces))
        return rows

    def _pack_newest(self, following: Row | None) -> None:
        if self._newest:
            self._store([pack(self._newest, following).encode()])
            self._newest = None

    def _count(self, packed_lines: Iterable[str]) -> None:
        for line in packed_lines:
            if self._rows > _CAPACITY:
                break
            self._rows += count_rows(line, self._columns)

    def _store(self, pieces: list[bytes]) -> None:
        self._pieces += pieces
        self._bytes += sum(map(len, pieces))
        while len(self._pieces) > _CAPACITY or self._bytes > _MAX_BYTES:
            self._bytes -= len(self._pieces.popleft())
            self._dropped = True
