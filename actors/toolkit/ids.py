"""Ids: a prefix that names the kind, and eight hex digits."""

import secrets
from collections.abc import Iterable


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(4)}"


def matching(text: str, ids: Iterable[str]) -> list[str]:
    """The ids that `text` is a start of, with or without their prefix."""
    return [each for each in ids if text and (each.startswith(text) or each.partition("_")[2].startswith(text))]
