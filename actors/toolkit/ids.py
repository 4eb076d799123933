"""Ids: a prefix that names the kind, and eight hex digits."""

import secrets
from collections.abc import Iterable, Sequence

from protocol.errors import IcodeError


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(4)}"


def matching(text: str, ids: Iterable[str]) -> list[str]:
    """The ids that `text` is a start of, with or without their prefix."""
    return [each for each in ids if text and (each.startswith(text) or each.partition("_")[2].startswith(text))]


def the_one(text: str, found: Sequence[str]) -> str:
    """Of the ids that `text` fits, of which there is at least one."""
    if found[1:]:
        named = ", ".join(found[:5]) + (" and more" if found[5:] else "")
        raise IcodeError("AMBIGUOUS", f"{text!r} fits {named}.", "Give more of the id.")
    return found[0]
