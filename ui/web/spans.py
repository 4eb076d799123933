"""A line of styled text as plain data, which wording rules can make without a page."""

import re
from collections.abc import Iterable
from datetime import datetime

from attrs import field, frozen

_REORDERING = re.compile(r"[\u202a-\u202e\u2066-\u2069]")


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


def dotted(spans: Iterable[Span]) -> list[Span]:
    return [part for span in spans for part in (Span(" · ", "dim"), span)][1:]
