"""Resizing a grid so that its text and cursor land where xterm.js puts them."""

from itertools import pairwise

from attrs import evolve

from hostd.screen.grid import TAB_WIDTH, Grid
from hostd.screen.pen import Pen
from hostd.screen.row import Row, wrap


def resize_grid(grid: Grid, columns: int, lines: int) -> None:
    saved_y = grid.saved.line - grid.scrollback.height
    shift = _change_height(grid, lines)
    grid.cursor.y += shift
    saved_y += shift if grid.primary else 0
    if grid.primary and columns != grid.columns:
        shift = _reflow(grid, columns)
        grid.cursor.y = max(grid.cursor.y + shift, 0)
        saved_y += shift
    for row in grid.rows:
        row.resize(columns)
    grid.columns = columns
    grid.cursor.x = min(grid.cursor.x, columns - 1)
    grid.saved = evolve(grid.saved, x=min(grid.saved.x, columns - 1), line=max(saved_y + grid.scrollback.height, 0))
    grid.clear_region()
    if columns not in grid.tab_stops:
        last_stop = max((stop for stop in grid.tab_stops if stop < columns), default=0)
        grid.tab_stops.update(range(last_stop, columns, TAB_WIDTH))


def _change_height(grid: Grid, lines: int) -> int:
    """Add or remove rows below the cursor if possible, and else at the top. Return how far the text moved down."""
    rows = grid.rows
    if lines > len(rows):
        returning = grid.scrollback.take(lines - len(rows)) if grid.cursor.y == len(rows) - 1 else []
        rows[:0] = returning
        rows += [Row.blank(grid.columns) for _ in range(lines - len(rows))]
        return len(returning)
    del rows[max(lines, grid.cursor.y + 1) :]
    return -_scroll_off_surplus(grid, lines)


def _reflow(grid: Grid, columns: int) -> int:
    """Wrap the text at a new width. Return how far the cursor moves down, which it does only without scrollback."""
    lines, had_scrollback = len(grid.rows), grid.scrollback.height > 0
    continued = grid.scrollback.rewrap(columns, grid.rows[0])
    grid.rows = rows = _rewrap(continued + grid.rows, columns, len(continued) + grid.cursor.y)
    if len(rows) >= lines:
        shift = 0 if had_scrollback else min(len(rows) - lines, lines - 1 - grid.cursor.y)
        del rows[len(rows) - shift :]
        _scroll_off_surplus(grid, lines)
        return shift
    rows[:0] = grid.scrollback.take(lines - len(rows))
    missing = lines - len(rows)
    rows += [Row.blank(columns) for _ in range(missing)]
    return -missing


def _scroll_off_surplus(grid: Grid, lines: int) -> int:
    surplus = len(grid.rows) - lines
    if grid.primary:
        for row in grid.rows[:surplus]:
            grid.scrollback.push(row)
    del grid.rows[:surplus]
    return surplus


def _rewrap(rows: list[Row], columns: int, cursor_y: int) -> list[Row]:
    starts = [y for y, row in enumerate(rows) if y == 0 or not row.wrapped]
    lines = []
    for start, end in reversed(list(pairwise([*starts, len(rows)]))):
        line = rows[start:end]
        fits = len(line) == 1 and line[0].length() <= columns
        if fits or start <= cursor_y < end:  # the program redraws the line that it is editing
            for row in line:
                row.resize(columns)
        else:
            line = wrap(_join(line), columns)
            cursor_y += max(len(line) - (end - start), 0)  # as in xterm.js, even for rows added below the cursor
        lines.append(line)
    return [row for line in reversed(lines) for row in line]


def _join(rows: list[Row]) -> Row:
    cells: list[str] = []
    pens: list[Pen] = []
    for row, following in zip(rows, [*rows[1:], None], strict=True):
        length = row.length(following)
        cells += row.cells[:length]
        pens += row.pens[:length]
    return Row(cells, pens, rows[0].wrapped)
