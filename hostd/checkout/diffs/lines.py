"""Takes some lines of a diff and leaves the others. Pure functions on bytes, so no encoding or line end is touched."""

import re
from codecs import BOM_UTF8
from collections.abc import Collection, Sequence

from attrs import frozen

from protocol.errors import IcodeError
from protocol.steps import Hunk

_LINE = re.compile(rb"[^\n]*\n|[^\n]+")  # as for git, a lone CR ends no line
_HUNK = re.compile(rb"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


@frozen
class Selection:
    hunks: Sequence[Hunk]
    removed: Collection[int]
    added: Collection[int]

    def inverted(self) -> "Selection":
        """The same lines, in the diff that leads back."""
        hunks = [Hunk(each.after_start, each.after_end, each.before_start, each.before_end) for each in self.hunks]
        return Selection(hunks, self.added, self.removed)

    def count(self) -> int:
        """Of the lines that it names, those that have changed."""
        return sum(len(removed) + len(added) for removed, added in map(self.within, self.hunks))

    def within(self, hunk: Hunk) -> tuple[list[int], list[int]]:
        return (
            [number for number in range(hunk.before_start, hunk.before_end) if number in self.removed],
            [number for number in range(hunk.after_start, hunk.after_end) if number in self.added],
        )


def split(content: bytes) -> list[bytes]:
    return _LINE.findall(content)


def shown(content: bytes) -> str:
    return content.decode(errors="backslashreplace")


def unmarked(content: bytes) -> bytes:
    return content.removeprefix(BOM_UTF8)


def take(before: bytes, after: bytes, selection: Selection) -> bytes:
    """`apply` for whole files. A byte-order mark belongs to the file and not to its first line, so it stays on top."""
    lines = apply(split(unmarked(before)), split(unmarked(after)), selection)
    marked = (before or after).startswith(BOM_UTF8) and (lines or after)
    return BOM_UTF8 + lines if marked else lines


def apply(before: list[bytes], after: list[bytes], selection: Selection) -> bytes:
    """`before`, without the selection's removed lines and with its added ones.

    Added lines take the places of the removed ones of their hunk in turn, so one edited line of several stays where
    it is. Where none is removed, they follow the hunk's old lines.
    """
    _require_order(selection.hunks, len(before), len(after))
    result: list[bytes] = []
    taken, ends_as_after = 0, False
    for hunk in selection.hunks:
        removed, added = selection.within(hunk)
        new = [after[number - 1] for number in added]
        places = {number: new[place : place + 1] for place, number in enumerate(removed)}
        if removed:
            places[removed[-1]] = new[len(removed) - 1 :]
        for number in range(taken + 1, hunk.before_end):
            result += places.get(number, [before[number - 1]])
        result += [] if removed else new
        taken = hunk.before_end - 1
        whole = len(removed) + len(added) == hunk.before_end - hunk.before_start + hunk.after_end - hunk.after_start
        ends_as_after = whole and (hunk.before_end, hunk.after_end) == (len(before) + 1, len(after) + 1)
    result += before[taken:]

    newline = newline_of(before, after)
    *inner, last = result or [b""]
    if ends_as_after and result and after and last.endswith(b"\n") != after[-1].endswith(b"\n"):
        last = last.removesuffix(b"\n").removesuffix(b"\r") if last.endswith(b"\n") else last + newline_of(after[-1:])
    return b"".join(line if line.endswith(b"\n") else line + newline for line in inner) + last


def newline_of(*files: list[bytes]) -> bytes:
    """That of the last line which has one, in the first of the files that has any."""
    ended = (line for lines in files for line in reversed(lines) if line.endswith(b"\n"))
    return b"\r\n" if next(ended, b"").endswith(b"\r\n") else b"\n"


def parse_hunks(patch: bytes) -> list[Hunk]:
    """Of a unified diff without context, which numbers an empty range by the line above it."""

    def lines(start: bytes, count: bytes) -> tuple[int, int]:
        first = int(start) + (count == b"0")
        return first, first + int(count or 1)

    return [Hunk(*lines(*found[:2]), *lines(*found[2:])) for found in _HUNK.findall(patch)]


def _require_order(hunks: Sequence[Hunk], before: int, after: int) -> None:
    old = [1, *(number for hunk in hunks for number in (hunk.before_start, hunk.before_end)), before + 1]
    new = [1, *(number for hunk in hunks for number in (hunk.after_start, hunk.after_end)), after + 1]
    if old != sorted(old) or new != sorted(new):
        raise IcodeError("BAD_VALUE", "The hunks overlap, or lie outside the file.", "Read the diff again.")
