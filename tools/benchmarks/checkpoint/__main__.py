"""A checkpoint beside `git status`, on a repository of 20,000 files."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import trio

from benchmarks.report import percentile, print_machine, print_table, seconds
from benchmarks.repository import git, large_repository
from benchmarks.scratch import scratch_profile
from hostd.checkout.service import Checkouts
from hostd.machine.service import Machine
from protocol.checkout import Checkout, CreateCheckout, PlanCheckout
from protocol.checkpoints import TakeCheckpoint

RUNS = 30
FIRST_RUNS = 3
TARGET = 4


def edit(folder: Path, turn: int) -> None:
    for number in range(10):
        with (folder / f"package{number}/module0/file{number * 1000 + turn % 20}.py").open("a") as file:
            file.write(f"turn = {turn}\n")
    for number in range(2):
        (folder / f"new_{turn}_{number}.py").write_text(f"turn = {turn}\n")


def edit_and_commit(folder: Path, turn: int) -> None:
    edit(folder, turn)
    git(folder, "add", "--all")
    git(folder, "commit", "--message", f"Turn {turn}")


CASES: dict[str, Callable[[Path, int], None]] = {
    "Nothing changed": lambda folder, turn: None,
    "10 files edited, 2 new": edit,
    "The same, committed": edit_and_commit,
}


class Bench:
    def __init__(self, repository: Path, worktrees: Path) -> None:
        self._handlers = Checkouts(Machine()).handlers
        self._repository, self._worktrees = str(repository), worktrees

    async def ask(self, request: object) -> Any:
        return await self._handlers[type(request)](request)

    async def checkout(self, name: str) -> Checkout:
        base = await self.ask(PlanCheckout(self._repository, name))
        checkout = Checkout(name, self._repository, str(self._worktrees / name), name, base)
        await self.ask(CreateCheckout(checkout))
        # In the second of their making, git trusts no file's times, which would make its status slow.
        await trio.sleep(2)
        git(Path(checkout.path), "status")
        return checkout

    async def pair(self, checkout: Checkout) -> tuple[float, float]:
        """One right after the other, so that the machine's load weighs on both."""
        status = seconds(partial(git, Path(checkout.path), "status"))
        started = time.perf_counter()
        await self.ask(TakeCheckpoint(checkout, "turn"))
        return status, time.perf_counter() - started


def row(case: str, pairs: list[tuple[float, float]]) -> list[str]:
    status, checkpoint = (percentile(samples, 50) for samples in zip(*pairs, strict=True))
    return [case, f"{1000 * status:.0f}", f"{1000 * checkpoint:.0f}", f"{checkpoint / status:.1f}×"]


async def measure(bench: Bench) -> list[list[str]]:
    checkouts = [await bench.checkout(f"checkout{number}") for number in range(FIRST_RUNS)]
    rows = [row("A checkout's first", [await bench.pair(checkout) for checkout in checkouts])]
    for case, change in CASES.items():
        pairs = []
        for turn in range(RUNS):
            change(Path(checkouts[0].path), len(rows) * RUNS + turn)
            pairs.append(await bench.pair(checkouts[0]))
        rows.append(row(case, pairs))
    return rows


def main() -> None:
    with scratch_profile() as profile:
        rows = trio.run(
            measure, Bench(large_repository(profile.home.parent / "repository"), profile.home / "worktrees")
        )
    print_table(["Median", "`git status`, ms", "Checkpoint, ms", f"Ratio (target {TARGET}×)"], rows)
    print_machine()


if __name__ == "__main__":
    main()
