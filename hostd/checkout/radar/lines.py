"""Finds the conflicts in a merged text, and their lines in each side's own file."""

import os
import re
from bisect import bisect_right

from attrs import Factory, define

from protocol.radar import MAX_RANGES, Range


@define
class View:
    """The merged text with each conflict settled for one side."""

    path: str = ""  # that side's name for the file, where the sides differ in that
    lines: list[bytes] = Factory(list)
    spans: list[range] = Factory(list)

    def add_conflict(self, lines: list[bytes]) -> None:
        self.spans.append(range(len(self.lines), len(self.lines) + len(lines)))
        self.lines += lines

    def ranges_in(self, text: bytes) -> list[Range]:
        """The view also holds the other side's clean changes, so its lines are matched with those of the file."""
        from rapidfuzz.distance import Levenshtein  # 4 MB, which only a conflict needs

        own = text.removesuffix(b"\n").split(b"\n")
        blocks = [block for block in Levenshtein.opcodes(self.lines, own) if block.tag != "insert"]
        starts = [block.src_start for block in blocks]

        def before(line: int) -> int:
            """How many lines of the file come before this one of the view."""
            if line >= len(self.lines):
                return len(own)
            block = blocks[bisect_right(starts, line) - 1]
            return min(block.dest_start + line - block.src_start, block.dest_end)

        spans = ((before(span.start) + 1, before(span.stop)) for span in self.spans[:MAX_RANGES])
        return [(min(first, len(own)), min(max(first, last), len(own))) for first, last in spans]


def views(merged: bytes, ours: str, theirs: str) -> tuple[View, View]:
    """`ours` and `theirs` label the markers, which tells them from any that the files hold themselves."""
    opening = re.compile(rb"(<+) %b(?::(.*?))?\r?" % ours.encode())
    closing = re.compile(rb"(>+) %b(?::(.*?))?\r?" % theirs.encode())
    first, second = View(), View()
    conflict: list[bytes] | None = None
    for line in merged.removesuffix(b"\n").split(b"\n"):
        if conflict is None and (marker := opening.fullmatch(line)):
            conflict, first.path = [], os.fsdecode(marker[2] or b"")
        elif conflict is None:
            first.lines.append(line)
            second.lines.append(line)
        elif marker := closing.fullmatch(line):
            middle = _separator(conflict, len(marker[1]))
            first.add_conflict(conflict[:middle])
            second.add_conflict(conflict[middle + 1 :])
            conflict, second.path = None, os.fsdecode(marker[2] or b"")
        else:
            conflict.append(line)
    return first, second


def _separator(conflict: list[bytes], width: int) -> int:
    """Not that of a conflict within this one. Of several others, as with a heading's underline, the middle one."""
    found, depth = [], 0
    for place, line in enumerate(conflict):
        depth += line.startswith(b"<" * width + b" ") - line.startswith(b">" * width + b" ")
        if line.removesuffix(b"\r") == b"=" * width:
            found.append((depth > 0, place))
    outer = [place for nested, place in found if not nested] or [place for _, place in found]
    return outer[len(outer) // 2] if outer else len(conflict)
