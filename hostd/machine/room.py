"""Whether a disk is full."""

import shutil
from pathlib import PurePath

# Not nothing: a write that fails gives back what it had taken.
FULL_BELOW = 2**20


def is_full(path: PurePath) -> bool:
    try:
        usage = shutil.disk_usage(path)
    except OSError:
        return False
    return usage.free < FULL_BELOW < usage.total  # some file systems report no size at all
