"""The controls that redraws are made of, as data for the interpreter's loop. None of it depends on a screen."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import count
from typing import Any, TypeVar

from hostd.screen import modes
from hostd.screen.controls import link_of
from hostd.screen.pen import Pen, restyle

T = TypeVar("T")

_MAX_KEPT = 8192
_MAX_KEPT_LENGTH = 256

STYLE, PLACE, COLUMN, RIGHT, DOWN, ERASE, NEW_LINE, MODE, NOTHING, OTHER = range(10)
Step = tuple[int, Any, Any]  # one of those kinds, and what it needs

_SGR = re.compile(r"\x1b\[[0-9;:]*m")
_LINK = re.compile(r"\x1b\]8;([^;\x00-\x1f]*;[^\x00-\x1f]*)\x07?")
_MOVE = re.compile(r"\x1b\[([0-9]{0,4})(?:;([0-9]{0,4}))?([ABCGH])")
_FIXED: dict[str, Step] = {
    "\r": (COLUMN, 0, None),
    "\r\n": (NEW_LINE, None, None),
    "\x1b[K": (ERASE, False, None),
    "\x1b[0K": (ERASE, False, None),
    "\x1b[2K": (ERASE, True, None),
    "\x1b[?25h": (MODE, modes.CURSOR_VISIBLE, True),
    "\x1b[?25l": (MODE, modes.CURSOR_VISIBLE, False),
    "\x1b[?2026h": (MODE, modes.SYNCHRONIZED, True),
    "\x1b[?2026l": (MODE, modes.SYNCHRONIZED, False),
    "\x1b\\": (NOTHING, None, None),
}


class Kept(dict[str, T]):
    """What a function makes of each control, kept for the next time. A subscript is quicker than a cached call."""

    def __init__(self, make: Callable[[str], T]) -> None:
        self._make = make

    def __missing__(self, control: str) -> T:
        made = self._make(control)
        if len(control) <= _MAX_KEPT_LENGTH:
            if len(self) >= _MAX_KEPT:
                self.clear()
            self[control] = made
        return made


def _step(control: str) -> Step:
    if len(control) <= _MAX_KEPT_LENGTH and (_SGR.fullmatch(control) or _LINK.fullmatch(control)):
        return STYLE, control, None
    if move := _MOVE.fullmatch(control):
        first, second = int(move[1] or 0) or 1, int(move[2] or 0) or 1
        return {
            "A": (DOWN, -first, None),
            "B": (DOWN, first, None),
            "C": (RIGHT, first, None),
            "G": (COLUMN, first - 1, None),
            "H": (PLACE, second - 1, first - 1),
        }[move[3]]
    return _FIXED.get(control, (OTHER, None, None))


STEPS = Kept(_step)


class Ink(dict[str, "Ink"]):
    """A pen, and the next one after each STYLE control. Following these is quicker than hashing pens."""

    __slots__ = ("pen",)
    _changes = count(1)

    def __init__(self, pen: Pen) -> None:
        self.pen = pen

    def __missing__(self, control: str) -> "Ink":
        if next(self._changes) % _MAX_KEPT == 0:
            ink_of.cache_clear()
        link = _LINK.fullmatch(control)
        pen = self.pen._replace(link=link_of(link[1])) if link else restyle(self.pen, control[2:-1])
        self[control] = ink = ink_of(pen)
        return ink


@lru_cache(_MAX_KEPT)
def ink_of(pen: Pen) -> Ink:
    return Ink(pen)
