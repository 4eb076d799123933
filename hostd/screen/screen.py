"""What text and each control do to the screen.

Where terminals disagree this follows xterm.js, oddities included: the browser runs the same stream, and a snapshot
must not change what the person sees.
"""

from collections.abc import Sequence

import pyte

from hostd.screen import modes
from hostd.screen.charsets import ASCII, TRANSLATIONS, Charsets
from hostd.screen.grid import Grid, SavedCursor
from hostd.screen.pen import PLAIN, Pen, eraser, restyle
from hostd.screen.reflow import resize_grid
from hostd.screen.row import EMPTY, MAX_CELL_LENGTH, TAIL, Row, fit, to_cells
from hostd.screen.scrollback import Scrollback
from hostd.screen.widths import WIDTHS
from protocol.terminal import MAX_COLUMNS


class Screen(pyte.Screen):
    """Keeps pyte's vocabulary, cursor, tab stops and title, and replaces its grid. A count of 0 means 1."""

    def __init__(self, columns: int, lines: int) -> None:
        self.private_modes = set(modes.DEFAULTS)
        self.ansi_modes: set[int] = set()
        self.colours: dict[str, str] = {}  # what the program changed, by the OSC parameters that select each
        self.title = ""
        super().__init__(columns, lines)

    def reset(self) -> None:
        self.primary = Grid(self.columns, self.lines, primary=True)
        self.alternate = Grid(self.columns, self.lines, primary=False)
        self._show(self.primary)
        self._reset_state()
        self.private_modes -= modes.MOUSE_EVENTS | modes.MOUSE_ENCODINGS
        self.last_width = 0  # of the character just drawn, until a control comes: marks join it, and REP repeats it

    def soft_reset(self) -> None:
        self._reset_state()
        self.private_modes.add(modes.CURSOR_VISIBLE)
        self.grid.clear_region()
        self.grid.saved = SavedCursor(line=self.grid.scrollback.height)

    def _reset_state(self) -> None:
        self.pen = PLAIN
        self.charsets = Charsets()
        self.cursor_style = 0
        self.private_modes -= modes.ENDED_BY_SOFT_RESET
        self.private_modes.add(modes.AUTOWRAP)
        self.ansi_modes.discard(modes.INSERT)

    def resize(self, lines: int | None = None, columns: int | None = None) -> None:
        size = lines or self.lines, columns or self.columns
        if size != (self.lines, self.columns):
            self.lines, self.columns = size
            resize_grid(self.primary, self.columns, self.lines)
            resize_grid(self.alternate, self.columns, self.lines)

    def _show(self, grid: Grid) -> None:
        self.grid, self.cursor, self.tabstops = grid, grid.cursor, grid.tab_stops

    @property
    def row(self) -> Row:
        return self.grid.rows[self.cursor.y]

    @property
    def _eraser(self) -> Pen:
        return eraser(self.pen.background)

    # Text

    def draw(self, data: str) -> None:
        if self.charsets.active != ASCII:
            data = data.translate(TRANSLATIONS[self.charsets.active])
        if not WIDTHS[ord(data[0])] and not (data := self._join_leading_marks(data)):
            return
        cells, cursor = to_cells(data), self.cursor
        end = cursor.x + len(cells)
        if end <= self.columns and modes.INSERT not in self.ansi_modes:
            self.grid.rows[cursor.y].write(cursor.x, cells, self.pen)
            cursor.x = end
        else:
            self._draw_in_parts(cells)
        if cells[-1] == TAIL:
            self.last_width = 2
        else:
            self.last_width = int(cells is data or any(WIDTHS[ord(character)] for character in data))

    def _join_leading_marks(self, text: str) -> str:
        """Add combining marks to the character just drawn, and return the text that is left to draw."""
        if not self.last_width and self.cursor.x < self.columns:
            return text
        count = next((index for index, character in enumerate(text) if WIDTHS[ord(character)]), len(text))
        if (x := self.last_drawn_column()) is not None:
            self.row.cells[x] = (self.row.cells[x] + text[:count])[:MAX_CELL_LENGTH]
        return text[count:]

    def last_drawn_column(self) -> int | None:
        """The column of the character just drawn, unless a control came after it or it found no room."""
        x = self.cursor.x - self.last_width
        return x if self.last_width and x >= 0 and self.row.cells[x] not in (EMPTY, TAIL) else None

    def _draw_in_parts(self, cells: Sequence[str]) -> None:
        cursor, start = self.cursor, 0
        while start < len(cells):
            end = fit(cells, start, self.columns - cursor.x)
            if end > start:
                if modes.INSERT in self.ansi_modes:
                    self.row.insert(cursor.x, end - start, self._eraser)
                self.row.write(cursor.x, cells[start:end], self.pen)
                cursor.x += end - start
                start = end
            elif modes.AUTOWRAP in self.private_modes:
                self._wrap()
            else:
                cursor.x = self.columns - 1
                start += 2 if fit(cells, start, 1) == start else 0  # a wide character never fits there

    def _wrap(self) -> None:
        self.row.erase(self.cursor.x, self.columns, self._eraser)
        self.cursor.x = 0
        self._step_down()
        self.row.wrapped = True

    def repeat(self, count: int) -> None:
        if (x := self.last_drawn_column()) is not None:
            self.draw(self.row.cells[x] * min(count or 1, MAX_COLUMNS))  # programs repeat within a row

    def restyle(self, parameters: str) -> None:
        self.pen = restyle(self.pen, parameters)

    def alignment_display(self) -> None:
        self._place(0, 0)
        for row in self.grid.rows[self.cursor.y :]:
            row.write(0, "E" * self.columns, self.pen._replace(link=""))
            row.wrapped = False

    # The cursor

    def _confine(self) -> None:
        """Bring the cursor onto the screen, or in origin mode into the region. This cancels a pending wrap."""
        self.ensure_hbounds()
        self._confine_y()

    def _confine_y(self) -> None:
        origin = modes.ORIGIN in self.private_modes
        top, bottom = (self.grid.top, self.grid.bottom) if origin else (0, self.lines - 1)
        if not top <= self.cursor.y <= bottom:
            self.cursor.y = top if self.cursor.y < top else bottom

    def _place(self, x: int, y: int) -> None:
        """In origin mode xterm.js adds the top margin to every move, even to a relative one."""
        self.cursor.x = x
        self.cursor.y = y + self.grid.top if modes.ORIGIN in self.private_modes else y
        self._confine()

    def _move(self, right: int, down: int) -> None:
        self._confine()
        self._place(self.cursor.x + right, self.cursor.y + down)

    def cursor_position(self, line: int | None = None, column: int | None = None) -> None:
        self._place((column or 1) - 1, (line or 1) - 1)

    def cursor_to_column(self, column: int | None = None) -> None:
        self._place((column or 1) - 1, self.cursor.y)

    def cursor_to_line(self, line: int | None = None) -> None:
        self._place(self.cursor.x, (line or 1) - 1)

    def cursor_forward(self, count: int | None = None) -> None:
        self._move(count or 1, 0)

    def cursor_back(self, count: int | None = None) -> None:
        self._move(-(count or 1), 0)

    def cursor_up(self, count: int | None = None) -> None:
        room = self.cursor.y - self.grid.top
        self._move(0, -min(count or 1, room if room >= 0 else self.lines))

    def cursor_down(self, count: int | None = None) -> None:
        room = self.grid.bottom - self.cursor.y
        self._move(0, min(count or 1, room if room >= 0 else self.lines))

    def cursor_down_past_margin(self, count: int) -> None:
        self._move(0, count or 1)

    def backspace(self) -> None:
        cursor = self.cursor
        if modes.REVERSE_WRAP not in self.private_modes:
            self._confine()
        elif cursor.x == 0 and self.grid.top < cursor.y <= self.grid.bottom and self.row.wrapped:
            self.row.wrapped = False
            cursor.y -= 1
            cursor.x = self.columns - (self.row.cells[-1] == EMPTY)
        cursor.x -= 1
        self._confine()

    def tab(self, count: int = 1) -> None:
        if self.cursor.x < self.columns:
            ahead = sorted(stop for stop in self.tabstops if stop > self.cursor.x)
            self.cursor.x = ahead[max(count, 1) - 1] if len(ahead) >= max(count, 1) else self.columns
            self.ensure_hbounds()

    def tab_back(self, count: int) -> None:
        if self.cursor.x < self.columns:
            behind = sorted(stop for stop in self.tabstops if stop < self.cursor.x)
            self.cursor.x = behind[-(count or 1)] if len(behind) >= (count or 1) else 0

    def clear_tab_stop(self, how: int = 0) -> None:
        super().clear_tab_stop(how)
        self.grid.tab_stops = self.tabstops

    def save_cursor(self) -> None:
        line = self.grid.scrollback.height + self.cursor.y
        self.grid.saved = SavedCursor(self.cursor.x, line, self.pen._replace(link=""), self.charsets.active)

    def restore_cursor(self) -> None:
        saved, pen = self.grid.saved, self.pen
        self.cursor.x, self.cursor.y = saved.x, self.grid.saved_y
        self._confine()
        self.charsets.active = saved.charset
        # xterm.js saves whether text is underlined, but not how.
        underline = (pen.underline or 1) if saved.pen.underline else 0
        self.pen = saved.pen._replace(underline=underline, underline_colour=pen.underline_colour, link=pen.link)

    # Scrolling

    def _step_down(self) -> None:
        if self.cursor.y == self.grid.bottom:
            self.grid.advance(Row.blank(self.columns, self._eraser))
        elif self.cursor.y < self.lines - 1:
            self.cursor.y += 1

    def linefeed(self) -> None:
        cursor = self.cursor
        if modes.NEWLINE in self.ansi_modes:
            cursor.x = 0
        elif cursor.x == self.columns:
            cursor.x -= 1
        y = cursor.y
        self._step_down()
        if cursor.y != y:
            self.row.wrapped = False

    def new_line(self) -> None:
        self.carriage_return()
        self.linefeed()

    def index(self) -> None:
        self._confine()
        self._step_down()

    def next_line(self) -> None:
        self.carriage_return()
        self.index()

    def reverse_index(self) -> None:
        self._confine()
        if self.cursor.y == self.grid.top:
            self.grid.insert_rows(self.grid.top, 1, self._eraser)
        else:
            self.cursor.y = max(self.cursor.y - 1, 0)

    def set_margins(self, top: int | None = None, bottom: int | None = None) -> None:
        top, bottom = top or 1, min(bottom or self.lines, self.lines)
        if bottom > top:
            self.grid.top, self.grid.bottom = top - 1, bottom - 1
            self._place(0, 0)

    def scroll_up(self, count: int) -> None:
        self.grid.delete_rows(self.grid.top, count or 1, self._eraser)

    def scroll_down(self, count: int) -> None:
        self.grid.insert_rows(self.grid.top, count or 1, PLAIN)

    # Editing

    @property
    def _in_region(self) -> bool:
        return self.grid.top <= self.cursor.y <= self.grid.bottom

    def insert_lines(self, count: int | None = None) -> None:
        self._confine()
        if self._in_region:
            self.grid.insert_rows(self.cursor.y, count or 1, self._eraser)
            self.carriage_return()

    def delete_lines(self, count: int | None = None) -> None:
        self._confine()
        if self._in_region:
            self.grid.delete_rows(self.cursor.y, count or 1, self._eraser)
            self.carriage_return()

    def insert_characters(self, count: int | None = None) -> None:
        self._confine()
        self.row.insert(self.cursor.x, count or 1, self._eraser)

    def delete_characters(self, count: int | None = None) -> None:
        self._confine()
        self.row.delete(self.cursor.x, count or 1, self._eraser)

    def erase_characters(self, count: int | None = None) -> None:
        self._confine()
        self.row.erase(self.cursor.x, self.cursor.x + (count or 1), self._eraser)

    def shift_columns(self, count: int, *, right: bool, at_cursor: bool) -> None:
        """Insert or delete columns in every row of the region."""
        if self._in_region:
            edit = Row.insert if right else Row.delete
            for row in self.grid.rows[self.grid.top : self.grid.bottom + 1]:
                edit(row, self.cursor.x % self.columns if at_cursor else 0, count or 1, self._eraser)
                row.wrapped = False

    def erase_in_line(self, how: int = 0, private: bool = False) -> None:
        self._confine_y()
        if how <= 2:
            start = self.cursor.x if how == 0 else 0
            self.row.erase(start, self.cursor.x + 1 if how == 1 else self.columns, self._eraser)
            if start == 0 and how != 1:
                self.row.wrapped = False

    def erase_in_display(self, how: int = 0, *args: object, **kwargs: object) -> None:
        self._confine_y()
        grid, y = self.grid, self.cursor.y
        if how == 0:
            self.erase_in_line(0)
            grid.erase_rows(y + 1, self.lines, self._eraser)
        elif how == 1:
            self.erase_in_line(1)
            grid.erase_rows(0, y, self._eraser)
            self.row.wrapped = False
            if self.cursor.x + 1 >= self.columns and y + 1 < self.lines:
                grid.rows[y + 1].wrapped = False
        elif how == 2:
            grid.erase_rows(0, self.lines, self._eraser)
        elif how == 3:
            grid.scrollback = Scrollback(self.columns)

    # Modes

    def switch_ansi_modes(self, *numbers: int, on: bool) -> None:
        known = {modes.INSERT, modes.NEWLINE}.intersection(numbers)
        self.ansi_modes = self.ansi_modes | known if on else self.ansi_modes - known

    def switch_private_modes(self, *numbers: int, on: bool) -> None:
        for mode in numbers:
            modes.switch_mode(self.private_modes, mode, on)
            moves_cursor = mode in (modes.SAVE_CURSOR, modes.ALTERNATE_SAVING_CURSOR)
            if moves_cursor and on:
                self.save_cursor()
            if mode in modes.ALTERNATE and on == self.grid.primary:
                self._change_screen()
            if moves_cursor and not on:
                self.restore_cursor()
            if mode == modes.ORIGIN:
                self._place(0, 0)

    def _change_screen(self) -> None:
        x, y = self.cursor.x, self.cursor.y
        if self.grid.primary:
            self._show(self.alternate)
            self.grid.erase_rows(0, self.lines, self._eraser)
        else:
            saved, self.alternate = self.alternate.saved, Grid(self.columns, self.lines, primary=False)
            self.alternate.saved = saved
            self._show(self.primary)
        self.cursor.x, self.cursor.y = x, y

    def set_cursor_style(self, style: int) -> None:
        self.cursor_style = style
