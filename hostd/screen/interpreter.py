"""Runs text and controls on a screen.

Every control has a command that does all of its work. Redraws are made of a few kinds, though, and a call costs more
than what those do. So in an ordinary state the loop does them itself, on local variables, and adds text as strokes.
"""

import math
import time
from collections.abc import Iterator
from itertools import chain

from hostd.screen import modes
from hostd.screen.charsets import ASCII
from hostd.screen.controls import Controls
from hostd.screen.effects import Reply, Status
from hostd.screen.pen import eraser
from hostd.screen.row import EMPTY
from hostd.screen.screen import Screen
from hostd.screen.steps import COLUMN, DOWN, ERASE, MODE, NEW_LINE, NOTHING, PLACE, RIGHT, STEPS, STYLE, Kept, ink_of
from hostd.screen.tokenizer import tokenize
from hostd.screen.widths import WIDTHS, spacing_width

_THINNING_INTERVAL = 8192  # characters


class Interpreter:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._controls = Controls(screen, self.run)
        self._commands = Kept(self._controls.compile)
        self._since_thinning = 0

    def take_effects(self) -> list[Reply | Status]:
        return self._controls.take_effects()

    def run(self, text: str, deadline: float = math.inf) -> str:
        """Returns what is left when `time.perf_counter` passes the deadline: a short command can take long."""
        screen = self._screen
        printable, tokens = tokenize(text)
        if printable:
            screen.draw(printable)
        while token := self._run_ordinary(tokens) if self._is_ordinary() else next(tokens, None):
            control, printable = token
            if control:
                self._commands[control]()
                screen.last_width = 0
            if printable:
                screen.draw(printable)
            if time.perf_counter() > deadline:
                break
        self._since_thinning += len(text)
        if self._since_thinning > _THINNING_INTERVAL:
            self._since_thinning = 0
            for row in screen.primary.rows + screen.alternate.rows:
                row.thin_strokes()
        return "".join(chain.from_iterable(tokens))

    def _is_ordinary(self) -> bool:
        screen = self._screen
        return (
            screen.charsets.active == ASCII
            and modes.ORIGIN not in screen.private_modes
            and modes.INSERT not in screen.ansi_modes
        )

    def _run_ordinary(self, tokens: Iterator[tuple[str, str]]) -> tuple[str, str] | None:
        """Run tokens as far as no command is needed, and return what is left of the one that needs it."""
        screen = self._screen
        grid, cursor, columns, lines = screen.grid, screen.cursor, screen.columns, screen.lines
        rows, x, y, ink = grid.rows, cursor.x, cursor.y, ink_of(screen.pen)
        drawn = None  # the text that the last token ended with
        left = None
        for control, text in tokens:
            kind, first, second = STEPS[control]
            if kind == STYLE:
                ink = ink[first]
            elif kind == PLACE and first < columns and second < lines:
                x, y = first, second
            elif kind == COLUMN and first < columns:
                x = first
            elif kind == RIGHT and x + first < columns:
                x += first
            elif kind == DOWN and x < columns and grid.top <= y + first <= grid.bottom:
                y += first
            elif kind == ERASE and x < columns:
                start = 0 if first else x  # all of the row, or its rest
                rows[y].strokes.append((start, columns, EMPTY * (columns - start), eraser(ink.pen.background)))
                if not start:
                    rows[y].wrapped = False
            elif kind == NEW_LINE and y < grid.bottom:
                x, y = 0, y + 1
                rows[y].wrapped = False
            elif kind == MODE:
                modes.switch_mode(screen.private_modes, first, second)
            elif kind != NOTHING:
                left = control, text
                break
            drawn = text
            if text:
                end = x + (len(text) if text.isascii() else spacing_width(text))
                if not x < end <= columns:
                    left, drawn = ("", text), ""
                    break
                rows[y].strokes.append((x, end, text, ink.pen))
                x = end
        cursor.x, cursor.y, screen.pen = x, y, ink.pen
        if drawn is not None:
            screen.last_width = WIDTHS[ord(drawn[-1])] if drawn else 0
        return left
