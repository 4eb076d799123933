"""Keeps the C heap of a long-lived process small."""

import ctypes
import sys
from contextlib import suppress

M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8  # from glibc's malloc.h
LARGE = 512 * 1024  # above the 256 KiB that asyncio asks for at every read


def keep_heap_small() -> None:
    """Call it before the first thread starts.

    glibc gives each thread a heap of its own, which under the GIL buys nothing. And once a large block has been freed,
    it keeps the next ones in the heap, where they are seldom given back to the system.
    """
    if sys.platform == "linux":
        with suppress(AttributeError):  # musl has neither the habits nor the function
            mallopt = ctypes.CDLL(None).mallopt
            mallopt(M_ARENA_MAX, 1)
            mallopt(M_MMAP_THRESHOLD, LARGE)
