"""How much checkpoints may hold, and for how long."""

import time
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta

MAX_CHECKPOINTS = 100  # of one checkout, like the next two
MAX_AGE = timedelta(days=30)
MAX_BYTES = 1024 * 2**20

MAX_FILE_BYTES = 50 * 2**20
MAX_NEW_BYTES = 500 * 2**20  # in one checkpoint
MAX_UNTRACKED = 20_000
MAX_PROMPT = 2000  # characters


def now() -> datetime:
    return datetime.fromtimestamp(time.time(), UTC)


def past_retention(checkpoints: Sequence[tuple[datetime, int]]) -> int:
    """How many of the oldest must go, given each one's time and size, oldest first. The newest always stays."""
    newest, total = checkpoints[-1]
    for kept, (created_at, size) in enumerate(reversed(checkpoints[:-1]), start=1):
        total += size
        if kept >= MAX_CHECKPOINTS or newest - created_at > MAX_AGE or total > MAX_BYTES:
            return len(checkpoints) - kept
    return 0


def too_large(sizes: Mapping[str, int]) -> set[str]:
    """Of the files that a checkpoint would newly store, the ones to leave out: the largest first."""
    left_out, total = set(), sum(sizes.values())
    for path in sorted(sizes, key=sizes.__getitem__, reverse=True):
        if sizes[path] <= MAX_FILE_BYTES and total <= MAX_NEW_BYTES:
            break
        left_out.add(path)
        total -= sizes[path]
    return left_out
