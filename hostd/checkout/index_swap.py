"""`index_swap INDEX VERSION [NEW]` puts NEW in the place of a git index, or deletes that, under git's own lock.

It is a process apart, because a core that was killed while it held the lock would leave it, and no agent could commit.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

from protocol.sharing import patiently


def index_version(index: Path) -> str:
    with suppress(FileNotFoundError):
        status = index.stat()
        return f"{status.st_ino} {status.st_ctime_ns}"
    return "none"


def swap(index: Path, version: str, new: str | None = None) -> None:
    """If another git holds the lock, or has written since `version`, the index is its business."""
    lock = index.with_name("index.lock")
    with suppress(FileExistsError):
        lock.touch(exist_ok=False)
        try:
            if index_version(index) != version:
                return
            if new:
                patiently(os.replace, new, index)
            else:
                index.unlink(missing_ok=True)
        finally:
            lock.unlink()


if __name__ == "__main__":
    swap(Path(sys.argv[1]), *sys.argv[2:])
