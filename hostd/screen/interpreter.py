"""Runs text and controls on a screen.

Every control has a command that does all of its work. Redraws are made of a few kinds, though, and a call costs more
than what those do. So in an ordinary state the loop does them itself, on local variables, and adds text as strokes.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from hostd.screen import modes
from hostd.screen.charsets import ASCII
from hostd.screen.controls import Command, Controls, link_of
from hostd.screen.effects import Reply, Status
from hostd.screen.pen import eraser, relink, restyle
from hostd.screen.row import EMPTY
from hostd.screen.screen import Screen
from hostd.screen.tokenizer import tokenize
from hostd.screen.widths import WIDTHS, spacing_width

_T = TypeVar("_T")

_MAX_KEPT_STEPS = 8192
_MAX_KEPT_LENGTH = 256
_THINNING_INTERVAL = 8192  # characters

_STYLE, _PLACE, _COLUMN, _RIGHT, _DOWN, _ERASE, _NEW_LINE, _LINK, _NOTHING, _OTHER = range(10)
_Step = tuple[int, Any, Any]  # one of those kinds, and what it needs

_SGR = re.compile(r"\x1b\[([0-9;:]{0,200})m")
_MOVE = re.compile(r"\x1b\[([0-9]{0,4})(?:;([0-9]{0,4}))?([ABCGH])")
_OSC_8 = re.compile(r"\x1b\]8;([^;\x00-\x1f]*;[^\x00-\x1f]*)\x07?")
_FIXED: dict[str, _Step] = {
    "\r": (_COLUMN, 0, None),
    "\r\n": (_NEW_LINE, None, None),
    "\x1b[K": (_ERASE, False, None),
    "\x1b[0K": (_ERASE, False, None),
    "\x1b[2K": (_ERASE, True, None),
    "\x1b\\": (_NOTHING, None, None),
}


def _step(control: str) -> _Step:
    if sgr := _SGR.fullmatch(control):
        return _STYLE, sgr[1], None
    if move := _MOVE.fullmatch(control):
        first, second = int(move[1] or 0) or 1, int(move[2] or 0) or 1
        if move[3] == "H":
            return _PLACE, second - 1, first - 1
        kind, amount = {"A": (_DOWN, -first), "B": (_DOWN, first), "C": (_RIGHT, first), "G": (_COLUMN, first - 1)}[
            move[3]
        ]
        return kind, amount, None
    if link := _OSC_8.fullmatch(control):
        return _LINK, link_of(link[1]), None
    return _FIXED.get(control, (_OTHER, None, None))


class _Kept(dict[str, _T]):
    """What a function makes of each control, kept for the next time."""

    def __init__(self, make: Callable[[str], _T]) -> None:
        self._make = make

    def __missing__(self, control: str) -> _T:
        made = self._make(control)
        if len(control) <= _MAX_KEPT_LENGTH:
            if len(self) >= _MAX_KEPT_STEPS:
                self.clear()
            self[control] = made
        return made


_STEPS = _Kept(_step)  # they suit any screen


class Interpreter:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._controls = Controls(screen, self.run)
        self._commands: _Kept[Command] = _Kept(self._controls.compile)
        self._since_thinning = 0

    def take_effects(self) -> list[Reply | Status]:
        return self._controls.take_effects()

    def run(self, text: str) -> None:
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
        self._since_thinning += len(text)
        if self._since_thinning > _THINNING_INTERVAL:
            self._since_thinning = 0
            for row in screen.primary.rows + screen.alternate.rows:
                row.thin_strokes()

    def _is_ordinary(self) -> bool:
        screen = self._screen
        return (
            screen.charsets.active == ASCII
            and modes.ORIGIN not in screen.private_modes
            and modes.INSERT not in screen.ansi_modes
        )

    def _run_ordinary(self, tokens: Iterator[tuple[str, str]]) -> tuple[str, str] | None:
        """Run tokens as far as no command is needed, and return what is left of the one that needs it."""
        screen, steps = self._screen, _STEPS
        grid, cursor, columns, lines = screen.grid, screen.cursor, screen.columns, screen.lines
        rows, x, y, pen = grid.rows, cursor.x, cursor.y, screen.pen
        drawn = None  # the text that the last token ended with
        left = None
        for control, text in tokens:
            kind, first, second = steps[control]
            if kind == _STYLE:
                pen = restyle(pen, first)
            elif kind == _PLACE and first < columns and second < lines:
                x, y = first, second
            elif kind == _COLUMN and first < columns:
                x = first
            elif kind == _RIGHT and x + first < columns:
                x += first
            elif kind == _DOWN and x < columns and grid.top <= y + first <= grid.bottom:
                y += first
            elif kind == _ERASE and x < columns:
                start = 0 if first else x
                rows[y].strokes.append((start, columns, EMPTY * (columns - start), eraser(pen.background)))
                if not start:
                    rows[y].wrapped = False
            elif kind == _NEW_LINE and y < grid.bottom:
                x, y = 0, y + 1
                rows[y].wrapped = False
            elif kind == _LINK:
                pen = relink(pen, first)
            elif kind != _NOTHING:
                left = control, text
                break
            drawn = text
            if text:
                end = x + (len(text) if text.isascii() else spacing_width(text))
                if not x < end <= columns:
                    left, drawn = ("", text), ""
                    break
                rows[y].strokes.append((x, end, text, pen))
                x = end
        cursor.x, cursor.y, screen.pen = x, y, pen
        if drawn is not None:
            screen.last_width = WIDTHS[ord(drawn[-1])] if drawn else 0
        return left
