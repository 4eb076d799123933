"""Whether a disk is full."""

import shutil
from pathlib import PurePath

# Not nothing: a write that fails gives back what it had taken.
FULL_BELOW = 2**20


def is_full(path: PurePath, adding: int = 0) -> bool:
    """Or would be, with so many bytes more."""
    try:
        usage = shutil.disk_usage(path)
    except OSError:
        return False
    return usage.free - adding < FULL_BELOW < usage.total  # some file systems report no size at all
