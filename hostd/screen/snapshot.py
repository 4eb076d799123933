"""Writes the sequences that bring a reset xterm.js to the state of a screen."""

import re

from hostd.screen import colours, modes
from hostd.screen.charsets import ASCII, SLOTS, Charsets
from hostd.screen.grid import Grid, SavedCursor, default_tab_stops
from hostd.screen.packing import LINE_END
from hostd.screen.pen import PLAIN, RESET, eraser, switch
from hostd.screen.row import EMPTY, TAIL, Row
from hostd.screen.screen import Screen

MAX_BYTES = 3 * 1024 * 1024
_RESERVED = 128 * 1024  # for all but rows and scrollback: two grids' frames and tab stops, colours, title and links

_GAPS = re.compile(f"({EMPTY}+)")
_WIDE_SPACE = "\u3000"
_NOTHING = "\x1b[?0l"
_PLAIN_STATE = f"{RESET}\x1b({ASCII}"
_SHIFTS = ("", "\x0e", "\x1bn", "\x1bo")


class _Budget:
    """Hands out a snapshot's bytes. After the first thing that does not fit, nothing does."""

    def __init__(self, size: int) -> None:
        self._left = size

    @property
    def exceeded(self) -> bool:
        return self._left < 0

    def affords(self, data: bytes) -> bool:
        self._left -= len(data)
        return self._left >= 0


def serialize(screen: Screen, half_read: bytes) -> tuple[bytes, tuple[int, int], bool]:
    """The snapshot, where its scrollback lies, and whether anything is left out. What is visible has first claim."""
    budget = _Budget(MAX_BYTES - _RESERVED - len(half_read))
    primary, alternate = screen.primary, screen.alternate
    alternate_rows = b"" if screen.grid.primary else _paint(alternate, budget)
    primary_rows = _paint(primary, budget)
    pieces = primary.scrollback.pieces(primary.rows[0])
    kept = [piece for piece in reversed(pieces) if budget.affords(piece)][::-1]

    parts = [b"\x1b[20l"]  # a reset leaves this mode as it was
    if screen.grid.primary and alternate.saved != SavedCursor():
        parts.append(f"\x1b[?47h{_save_cursor(alternate)}{_PLAIN_STATE}\x1b[?47l\x1b[H".encode())
    start = sum(map(len, parts))
    parts += [*kept, _frame(primary, continues=bool(kept)).encode(), primary_rows, _settings(primary).encode()]
    if not screen.grid.primary:
        entry = _enter_alternate(primary) + _frame(alternate, continues=False)
        parts += entry.encode(), alternate_rows, _settings(alternate).encode()
    parts += (_PLAIN_STATE + _modes(screen) + _cursor_and_pen(screen)).encode(), half_read
    return b"".join(parts), (start, start + sum(map(len, kept))), budget.exceeded or primary.scrollback.truncated


def _move(x: int, y: int) -> str:
    return f"\x1b[{y + 1};{x + 1}H"


def _frame(grid: Grid, *, continues: bool) -> str:
    """Make the screen's rows, empty. The only way to mark one as wrapped is to print past the end of the last."""
    first, *others = grid.rows
    parts = []
    if first.wrapped and continues:
        parts.append(switch(PLAIN, eraser(first.pens[0].background)) + _WIDE_SPACE + RESET)
    parts += [f"\x1b[{grid.columns}G  " if row.wrapped else LINE_END for row in others]
    for y, row in enumerate(grid.rows):
        if row.wrapped or (y < len(others) and others[y].wrapped):
            parts.append(f"{_move(0, y)}\x1b[{grid.columns}X")
    return "".join(parts)


def _paint(grid: Grid, budget: _Budget) -> bytes:
    """Fill in the rows, from the bottom up, since the newest output matters most."""
    parts = []
    for y in reversed(range(len(grid.rows))):
        if content := _paint_row(grid.rows[y]):
            painted = (_move(0, y) + content).encode()
            if not budget.affords(painted):
                break
            parts.append(painted)
    return b"".join(reversed(parts))


def _paint_row(row: Row) -> str:
    end = row.length()
    if any(pen.background for pen in row.pens[end:]):
        end = len(row.cells)
    parts: list[str] = []
    current = PLAIN
    for pen, text in row.runs(end):
        for piece in filter(None, _GAPS.split(text)):
            if piece.startswith(EMPTY):
                piece = (f"\x1b[{len(piece)}X" if pen.background else "") + f"\x1b[{len(piece)}C"
            parts += switch(current, pen), piece
            current = pen
    return "".join(parts) + switch(current, PLAIN)


def _settings(grid: Grid) -> str:
    """Tab stops, scroll region and saved cursor. This leaves the saved cursor's place, pen and charset in force."""
    parts: list[str] = []
    if grid.tab_stops != default_tab_stops(grid.columns):
        parts += "\x1b[3g", *(f"\x1b[{stop + 1}G\x1bH" for stop in sorted(grid.tab_stops) if stop < grid.columns)
    if grid.has_region:
        parts.append(f"\x1b[{grid.top + 1};{grid.bottom + 1}r")
    return "".join(parts) + _save_cursor(grid)


def _save_cursor(grid: Grid) -> str:
    return f"{_move(grid.saved.x, grid.saved_y)}{switch(PLAIN, grid.saved.pen)}\x1b({grid.saved.charset}\x1b7"


def _enter_alternate(primary: Grid) -> str:
    """Mode 1049 saves the cursor again, so it serves only if that is still where it was saved."""
    cursor = primary.cursor
    unmoved = (cursor.x, cursor.y) == (primary.saved.x, primary.saved_y)
    entry = "\x1b[?1049h" if unmoved else f"{_move(cursor.x, cursor.y)}\x1b[?47h"
    return f"{entry}{_PLAIN_STATE}\x1b[2J\x1b[H"


def _modes(screen: Screen) -> str:
    parts = [f"\x1b[?{mode}h" for mode in sorted(screen.private_modes - {modes.AUTOWRAP})]
    parts += [f"\x1b[?{mode}l" for mode in sorted(modes.DEFAULTS - screen.private_modes)]
    parts += [colours.sequence(name, colour) for name, colour in screen.colours.items()]
    if screen.cursor_style:
        parts.append(f"\x1b[{screen.cursor_style} q")
    if screen.title:
        parts.append(f"\x1b]2;{screen.title}\x1b\\")
    return "".join(parts)


def _cursor_and_pen(screen: Screen) -> str:
    """Two states can only be reached by printing: a pending wrap, and a character that a mark may still join."""
    row, x = screen.row, screen.cursor.x
    y = max(screen.cursor.y - (screen.grid.top if modes.ORIGIN in screen.private_modes else 0), 0)
    pen = PLAIN
    if x < screen.columns:
        parts = [_move(x, y)]
    else:
        x -= 2 if row.cells[-1] == TAIL else 1
        pen = row.pens[x]
        parts = [_move(x, y), switch(PLAIN, pen), row.cells[x].replace(EMPTY, " ")]
    parts += switch(pen, screen.pen), _charsets(screen.charsets), *(f"\x1b[{mode}h" for mode in screen.ansi_modes)
    if (last := screen.last_drawn_column()) is None:
        return "".join(parts) + _NOTHING  # any control ends the joining
    make_room = f"\x1b[{screen.last_width}P" if modes.INSERT in screen.ansi_modes else ""
    return "".join([*parts, _move(last, y), make_room, row.cells[last]])


def _charsets(charsets: Charsets) -> str:
    slots = [charsets.active if level == charsets.level else name for level, name in enumerate(charsets.slots)]
    designations = [f"\x1b{symbol}{name}" for symbol, name in zip(SLOTS, slots, strict=True) if name != ASCII]
    return "".join(designations) + _SHIFTS[charsets.level]
