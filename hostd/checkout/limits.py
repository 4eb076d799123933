"""Keeps replies inside one frame. JSON spends up to six bytes on one byte of text."""

import json
from collections.abc import Iterable
from itertools import accumulate

from protocol.framing import MAX_FRAME
from protocol.removal import MAX_NAMED

MAX_REPLY = MAX_FRAME - 512 * 1024  # the rest is for field names and the envelope


def wire_size(*texts: str | None) -> int:
    return sum(len(json.dumps(text)) for text in texts if text)


def named(paths: Iterable[str]) -> list[str]:
    """The first of them in order, so few that a reply can hold several such lists."""
    first = sorted(paths)[:MAX_NAMED]
    return [path for path, size in zip(first, accumulate(map(wire_size, first)), strict=True) if size <= MAX_REPLY // 8]


def whole_lines_that_fit(text: str) -> str:
    while (size := wire_size(text)) > MAX_REPLY:
        text = text[: len(text) * MAX_REPLY // size * 9 // 10]
    return text[: text.rfind("\n") + 1]
