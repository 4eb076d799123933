"""Keeps replies inside one frame. JSON spends up to six bytes on one byte of text."""

import json

from protocol.framing import MAX_FRAME

MAX_REPLY = MAX_FRAME - 512 * 1024  # the rest is for field names and the envelope


def wire_size(*texts: str | None) -> int:
    return sum(len(json.dumps(text)) for text in texts)


def whole_lines_that_fit(text: str) -> str:
    while (size := wire_size(text)) > MAX_REPLY:
        text = text[: len(text) * MAX_REPLY // size * 9 // 10]
    return text[: text.rfind("\n") + 1]
