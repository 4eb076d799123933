"""Tells a process from a later holder of its pid, by when it started. The host's spawner imports this."""

import sys
from functools import cache
from pathlib import Path

import psutil

if sys.platform == "linux":
    # Linux derives start times from the clock as it is now, so setting that moves them all. Here they count from a
    # number that stands for this boot.
    LONGEST_UPTIME = 2**30

    def birth_of(process: psutil.Process) -> float:
        """It takes a fresh `process`, since psutil remembers the first start time that it gave."""
        return _this_boot() + process.create_time() - psutil.boot_time()

    def is_of_this_boot(birth: float) -> bool:
        return 0 <= birth - _this_boot() < LONGEST_UPTIME

    @cache
    def _this_boot() -> int:
        return (int(Path("/proc/sys/kernel/random/boot_id").read_text()[:4], 16) + 1) * LONGEST_UPTIME

else:

    def birth_of(process: psutil.Process) -> float:
        return process.create_time()

    def is_of_this_boot(birth: float) -> bool:
        return birth >= psutil.boot_time()
