"""Short waits on a wall clock, which may be set back."""

from datetime import datetime, timedelta

SKEW = timedelta(seconds=30)  # a guest's times are converted, and may lie a little ahead


def is_within(span: timedelta, start: datetime, now: datetime) -> bool:
    """A wait that seems not to have begun is over, or a second would last as long as the clock went back."""
    return start - SKEW <= now < start + span
