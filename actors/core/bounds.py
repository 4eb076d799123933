"""What holds for every field of every request, so that no handler has to think of it."""

import re

import attrs

from protocol.errors import IcodeError

MAX_NAME = 4096  # characters
# The fields that hold more than a name, a title or a path. Their handlers have limits of their own.
LONG = frozenset({
    "text", "prompt", "instruction", "plan", "replaces", "message", "body", "reason", "value",
    "command", "url", "env", "headers",
})  # fmt: skip
# The surrogates in between stand for the bytes of a file's name that are not UTF-8.
_HALF_A_CHARACTER = re.compile(r"[\ud800-\udc7f\udd00-\udfff]")


def require_bounded(value: object, field: str = "") -> None:
    match value:
        case str() if len(value) > MAX_NAME and field not in LONG:
            raise IcodeError("TEXT_TOO_LONG", f"The {field} is over {MAX_NAME:,} characters.", "Shorten it.")
        case str() if _HALF_A_CHARACTER.search(value):
            raise IcodeError("BAD_TEXT", f"The {field} holds half of a character.", "Type that part again.")
        case int() | float() if not abs(value) < 2**63:  # what the database can hold, and no NaN
            raise IcodeError("BAD_VALUE", f"The number given as {field} is out of range.")
        case list() | dict():
            for each in value.values() if isinstance(value, dict) else value:
                require_bounded(each, field)
        case _ if attrs.has(kind := type(value)):
            for own in attrs.fields(kind):
                require_bounded(getattr(value, own.name), own.name)
