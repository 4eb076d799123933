"""A shape with its word, and a number with its noun."""

from typing import NamedTuple


class Look(NamedTuple):
    shape: str
    word: str
    tone: str  # dim, work, need, ok or bad


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or f'{noun}s'}"
