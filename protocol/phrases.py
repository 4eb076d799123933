"""Parts of the sentences that every process makes."""

from collections.abc import Sequence


def first_few(names: Sequence[str], count: int | None = None, *, most: int = 5) -> str:
    """`count` is how many there are, if `names` was cut."""
    more = (count or len(names)) - len(names[:most])
    return ", ".join(names[:most]) + (f" and {more:,} more" if more else "")
