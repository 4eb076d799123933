"""How a cell looks: SGR sequences read into a pen, and a pen written back as sequences."""

import re
from functools import lru_cache
from typing import NamedTuple

from hostd.screen.tokenizer import parameter_groups

RESET = "\x1b[m"
_CACHED = 4096
_TAIL = 2048  # bytes; how far back a reset is looked for
_SGR = re.compile(rb"\x1b\[([0-9;:]*+)m")

_EFFECTS = frozenset({1, 2, 3, 5, 7, 8, 9, 53})  # bold, dim, italic, blink, inverse, hidden, struck, overlined
_EFFECTS_ENDED_BY = {22: {1, 2}, 23: {3}, 25: {5}, 27: {7}, 28: {8}, 29: {9}, 55: {53}}
_FOREGROUNDS = {code: str(code) for code in (*range(30, 38), *range(90, 98))} | {39: ""}
_BACKGROUNDS = {code: str(code) for code in (*range(40, 48), *range(100, 108))} | {49: ""}
_UNDERLINES = {4: 1, 21: 2, 24: 0}
_LAST_UNDERLINE_STYLE = 5
_RGB, _INDEXED = 2, 5


class Pen(NamedTuple):
    """A tuple, because rows compare pens and caches hash them all the time. A colour is its SGR parameters."""

    effects: frozenset[int] = frozenset()
    underline: int = 0  # none, single, double, curly, dotted, dashed
    foreground: str = ""
    background: str = ""
    underline_colour: str = ""
    link: str = ""  # the "parameters;address" of OSC 8


PLAIN = Pen()


@lru_cache(_CACHED)
def eraser(background: str) -> Pen:
    """The pen of erased cells, which keep nothing but the background."""
    return Pen(background=background) if background else PLAIN


@lru_cache(_CACHED)
def restyle(pen: Pen, parameters: str) -> Pen:
    """The pen after `CSI parameters m`."""
    groups = parameter_groups(parameters)
    while groups:
        code, *details = groups.pop(0)
        if code == 0:
            pen = Pen(link=pen.link)
        elif code in _EFFECTS:
            pen = pen._replace(effects=pen.effects | {code})
        elif code in _EFFECTS_ENDED_BY:
            pen = pen._replace(effects=pen.effects - _EFFECTS_ENDED_BY[code])
        elif code in _FOREGROUNDS:
            pen = pen._replace(foreground=_FOREGROUNDS[code])
        elif code in _BACKGROUNDS:
            pen = pen._replace(background=_BACKGROUNDS[code])
        elif code == 4 and details:
            pen = pen._replace(underline=details[0] if details[0] <= _LAST_UNDERLINE_STYLE else 1)
        elif code in _UNDERLINES:
            pen = pen._replace(underline=_UNDERLINES[code])
        elif code == 59:
            pen = pen._replace(underline_colour="")
        elif code in (38, 48, 58) and (colour := _take_colour(details, groups)):
            pen = _recolour(pen, code, f"{code};{colour}")
    return PLAIN if pen == PLAIN else pen


def _take_colour(details: list[int], groups: list[list[int]]) -> str:
    """Read a colour from its colon form, or else take it off the parameters that follow."""
    if not details and groups:
        details = groups.pop(0)
        if len(details) == 1:
            count = 1 if details[0] == _INDEXED else 3
            values = [group[0] for group in groups[:count]]
            del groups[:count]
            details = [*details, *values] if details[0] == _INDEXED else [*details, 0, *values]
    kind, index, red, green, blue, *_ = *details, 0, 0, 0, 0, 0
    if kind == _INDEXED:
        return f"5;{index % 256}"
    return f"2;{red % 256};{green % 256};{blue % 256}" if kind == _RGB else ""


def _recolour(pen: Pen, code: int, colour: str) -> Pen:
    if code == 38:
        return pen._replace(foreground=colour)
    return pen._replace(background=colour) if code == 48 else pen._replace(underline_colour=colour)


def pen_after(pen: Pen, text: bytes) -> Pen:
    """The pen after text that holds SGR sequences. What comes before the last reset need not be read."""
    if b"\x1b" in text:
        tail = max(len(text) - _TAIL, 0)
        last_reset = max(text.rfind(b"\x1b[m", tail), text.rfind(b"\x1b[0m", tail), 0)
        for parameters in _SGR.findall(text, last_reset):
            pen = restyle(pen, parameters.decode())
    return pen


@lru_cache(_CACHED)
def switch(old: Pen, new: Pen) -> str:
    """The sequences that change one pen for another."""
    link = f"\x1b]8;{new.link or ';'}\x1b\\" if new.link != old.link else ""
    if old._replace(link=new.link) == new:
        return link
    underline = {0: "", 1: "4"}.get(new.underline, f"4:{new.underline}")
    parts = [*map(str, sorted(new.effects)), underline, new.foreground, new.background, new.underline_colour]
    parameters = ";".join(filter(None, parts))
    return link + (f"\x1b[0;{parameters}m" if parameters else RESET)
