"""Finds the lines of a note again after the file has changed. Pure functions.

The lines themselves must be unchanged. Where the file has them more than once, their neighbours decide, and a place
counts only if it fits better than every other one did when the note was made.
"""

import zlib
from itertools import takewhile
from operator import eq

from protocol.changes import Side
from protocol.errors import IcodeError
from protocol.notes import MAX_NOTE_LINES, Anchor

_NEIGHBOURS = 10  # on each side
_QUOTED_LINES, _QUOTED_WIDTH = 6, 160


def anchor(path: str, side: Side, text: str, first: int, last: int) -> Anchor:
    plain, hashes = _lines(text), hashed(text)
    if not 1 <= first <= last <= len(plain) or last - first >= MAX_NOTE_LINES:
        raise IcodeError(
            "BAD_LINES",
            f"A note cannot be on lines {first} to {last} of {path}, which has {len(plain):,}.",
            f"Name from 1 to {MAX_NOTE_LINES:,} of its lines.",
        )
    quoted = [line if len(line) <= _QUOTED_WIDTH else f"{line[:_QUOTED_WIDTH]}…" for line in plain[first - 1 : last]]
    quote = "\n".join(quoted if len(quoted) <= _QUOTED_LINES else [*quoted[: _QUOTED_LINES - 2], "…", quoted[-1]])
    lines, (above, below) = hashes[first - 1 : last], _neighbours(hashes, first - 1, last)
    fits = _fits(hashes, lines, above, below)
    twins = [start for start, fit in fits.items() if fit == fits[first - 1]]
    rival = max((fit for start, fit in fits.items() if start != first - 1), default=-1)
    return Anchor(path, side, first, quote, lines, above, below, rival, len(twins), twins.index(first - 1))


def find(anchor: Anchor, hashes: list[str]) -> int | None:
    """The number of its first line."""
    fits = _fits(hashes, anchor.lines, anchor.above, anchor.below)
    top = max(fits.values(), default=-1)
    best = [start for start, fit in fits.items() if fit == top]
    if anchor.twins > 1:
        return best[anchor.twin] + 1 if (top, len(best)) == (anchor.rival, anchor.twins) else None
    # A lone brace or blank line elsewhere is not the same line, even if the file had only one.
    least = (
        anchor.rival + 1
        if any(map(str.isalnum, anchor.quote)) or not (anchor.above or anchor.below)
        else max(anchor.rival + 1, 1)
    )
    return min(best, key=lambda start: abs(start + 1 - anchor.first)) + 1 if top >= least else None


def hashed(text: str) -> list[str]:
    return [f"{zlib.crc32(line.encode(errors='replace')):x}" for line in _lines(text)]


def _lines(text: str) -> list[str]:
    lines = text.removeprefix("\ufeff").removesuffix("\n").split("\n") if text else []
    return [line.removesuffix("\r") for line in lines]


def _neighbours(hashes: list[str], start: int, end: int) -> tuple[list[str], list[str]]:
    return hashes[max(start - _NEIGHBOURS, 0) : start][::-1], hashes[end : end + _NEIGHBOURS]


def _fits(hashes: list[str], lines: list[str], above: list[str], below: list[str]) -> dict[int, int]:
    """For each place that has the lines, how many neighbours match before one does not."""

    def fit(start: int) -> int:
        pairs = zip(_neighbours(hashes, start, start + len(lines)), (above, below), strict=True)
        return sum(sum(takewhile(bool, map(eq, now, then))) for now, then in pairs)

    starts = (start for start, line in enumerate(hashes) if line in lines[:1])
    return {start: fit(start) for start in starts if hashes[start : start + len(lines)] == lines}
