"""What processes use, as Linux's /proc tells it."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

MIB = 2**20
LOOK_SECONDS = 0.05


class Memory(NamedTuple):
    rss: float  # MiB. A page that several processes share counts in each
    pss: float  # such a page is split among them

    def __str__(self) -> str:
        return f"{self.rss:.0f} ({self.pss:.0f})"


def memory(processes: Iterable[psutil.Process]) -> Memory:
    found = [process.memory_full_info() for process in processes]
    return Memory(sum(each.rss for each in found) / MIB, sum(each.pss for each in found) / MIB)


def cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    """With that of the children that they have reaped."""
    return sum(sum(process.cpu_times()[:4]) for process in processes)


def count_spawns(processes: list[psutil.Process], seconds: float) -> int:
    """A lower bound that is 0 only if none was spawned: however brief a child is, its page faults go to its parent."""

    def children() -> set[psutil.Process]:
        return {child for process in processes for child in process.children()}

    def faults() -> list[str]:
        return [Path(f"/proc/{each.pid}/stat").read_text().rpartition(")")[2].split()[8] for each in processes]

    before, last, reaped = children(), faults(), 0
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        time.sleep(LOOK_SECONDS)
        reaped += last != (last := faults())
    return reaped + len(children() - before)


def count_at_home(home: Path) -> int:
    """The processes with that HOME, which finds those too that have lost their parent."""
    found = 0
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            found += process.environ().get("HOME") == str(home)
    return found
