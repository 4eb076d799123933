"""A line of styled text as plain data, which wording rules can make without a page."""

import re
from collections.abc import Iterable
from datetime import datetime

from attrs import field, frozen

_REORDERING = re.compile(r"[\u202a-\u202e\u2066-\u2069]")
# Only a command that iCode may advise, since its sentences also hold names. What is in “quotes” is never its own.
_COMMAND = r"(?:icode|git|gh|ssh|wsl\.exe|sudo|claude)\b(?:(?![\s(]`).)*?"
_CODE = re.compile(rf"“[^“”]*”|(?<![^\s(])`(?P<code>{_COMMAND})`(?![^\s.,;:)])")


def in_order(text: str) -> str:
    """Names each character by which a file's name or a commit would reverse itself and the words after it."""
    return text if text.isascii() else _REORDERING.sub(lambda found: f"<U+{ord(found[0]):04X}>", text)


@frozen
class Span:
    text: str = field(default="", converter=in_order)
    style: str = ""  # CSS classes
    shape: str = ""  # drawn before the text, and not read aloud
    since: datetime | None = None  # an age after the text, which the browser keeps current
    ago: bool = False  # "4m ago" for "4m"

    @property
    def is_code(self) -> bool:
        return self.style.endswith("literal")


def with_code(sentence: str, style: str = "") -> list[Span]:
    """For iCode's own sentences, which put a command between backticks. Never for a person's or an agent's text."""
    spans, start = [], 0
    for found in _CODE.finditer(sentence):
        if found["code"]:
            spans += [Span(sentence[start : found.start()], style), Span(found["code"], f"{style} literal")]
            start = found.end()
    return [span for span in (*spans, Span(sentence[start:], style)) if span.text]


def dotted(spans: Iterable[Span]) -> list[Span]:
    return [part for span in spans for part in (Span(" · ", "dim"), span)][1:]
