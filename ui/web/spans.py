"""A line of styled text as plain data, which wording rules can make without a page."""

from collections.abc import Iterable
from datetime import datetime

from attrs import frozen


@frozen
class Span:
    text: str = ""
    style: str = ""  # CSS classes
    shape: str = ""  # drawn before the text, and not read aloud
    since: datetime | None = None  # an age after the text, which the browser keeps current
    ago: bool = False  # "4m ago" for "4m"


def dotted(spans: Iterable[Span]) -> list[Span]:
    return [part for span in spans for part in (Span(" · ", "dim"), span)][1:]
