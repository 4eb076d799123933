"""The rows that have left the top of the primary screen. They are kept packed, so a snapshot only joins them."""

from collections import deque

from hostd.screen.packing import ENCODED_LINE_END, LINE_END, count_rows, pack, separate, unpack
from hostd.screen.row import Row
from protocol.terminal import MAX_ROWS

MAX_LINES = 5000
_MAX_BYTES = 3 * 1024 * 1024
_CAPACITY = MAX_LINES + MAX_ROWS  # a screenful may be taken back
_SEPARATED_AT_ONCE = 64


class Scrollback:
    def __init__(self, columns: int) -> None:
        self._columns = columns
        self._pieces: deque[bytes] = deque()  # each is a row, or any number of whole lines
        self._lengths: deque[int] = deque()  # how many lines each piece has; a row counts as one
        self._newest: Row | None = None  # how it is packed depends on whether the next row continues it
        self._bytes = 0
        self._lines = 0
        self._rows = 0  # exact up to the capacity; beyond it, counting would be wasted time
        self._unmeasured: list[bytes] = []  # lines that `_rows` takes for one row each, until someone asks
        self._dropped = False

    @property
    def height(self) -> int:
        """How many rows the browser holds above its screen."""
        return min(self._measure(), MAX_LINES)

    @property
    def truncated(self) -> bool:
        return self._dropped or self._measure() > MAX_LINES

    def pieces(self, top_row: Row) -> list[bytes]:
        """The packed scrollback, oldest first, as it leads up to the screen's top row."""
        kept = [pack(self._newest, top_row).encode()] if self._newest else []
        room = MAX_LINES - len(kept)
        for piece, length in zip(reversed(self._pieces), reversed(self._lengths), strict=True):
            if length > room:
                kept += reversed(separate(piece, room)[1:])
                break
            kept.append(piece)
            room -= length
        return kept[::-1]

    def push(self, row: Row) -> None:
        self._pack_newest(row)
        self._newest = row
        self._rows += 1

    def push_lines(self, piece: bytes, length: int, returning: int) -> None:
        """Add whole lines. Call `take`, for at most `returning` rows, before anything but more of the same."""
        self._pack_newest(None)
        self._rows += length
        if self._rows > _CAPACITY:
            self._unmeasured.clear()
        else:
            self._unmeasured.append(piece)
        self._store(piece, length, MAX_LINES + returning)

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
        everything = b"".join(self._pieces)
        self._columns, self._rows, self._unmeasured = columns, everything.count(b"\n"), [everything]
        self.take(0)
        return continued

    def _take_line(self) -> list[Row]:
        self._pack_newest(None)
        if self._pieces and (length := self._lengths[-1]) > 1:
            start, *lines = separate(self._pop(), min(length - 1, _SEPARATED_AT_ONCE))
            self._append(start, length - len(lines))
            for line in lines:
                self._append(line, 1)
        pieces: list[bytes] = []
        while self._pieces and not (pieces and self._pieces[-1].endswith(ENCODED_LINE_END)):
            pieces.append(self._pop())
        rows = unpack(b"".join(reversed(pieces)).decode(), self._columns) if pieces else []
        self._rows -= len(rows)
        return rows

    def _pack_newest(self, following: Row | None) -> None:
        if self._newest:
            self._store(pack(self._newest, following).encode(), 1)
            self._newest = None

    def _measure(self) -> int:
        while self._unmeasured:
            for line in self._unmeasured.pop().decode().split(LINE_END):
                if self._rows > _CAPACITY:
                    break
                self._rows += count_rows(line, self._columns) - 1
        self._rows = max(self._rows, self._lines)
        return self._rows

    def _store(self, piece: bytes, length: int, kept: int = MAX_LINES) -> None:
        self._append(piece, length)
        while self._bytes > _MAX_BYTES or (self._pieces and self._lines - self._lengths[0] >= kept):
            if self._lines < kept:  # these are long lines, and nothing else may hold on to them
                self._measure()
            self._bytes -= len(self._pieces.popleft())
            self._lines -= self._lengths.popleft()
            self._dropped = True

    def _append(self, piece: bytes, length: int) -> None:
        self._pieces.append(piece)
        self._lengths.append(length)
        self._bytes += len(piece)
        self._lines += length

    def _pop(self) -> bytes:
        self._bytes -= len(self._pieces[-1])
        self._lines -= self._lengths.pop()
        return self._pieces.pop()
