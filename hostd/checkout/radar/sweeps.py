"""One project's radar. It remembers what it has tried, and tries again only what has changed."""

from collections.abc import Awaitable, Callable, Hashable, Iterable
from functools import partial
from itertools import combinations
from typing import TypeVar

import trio
from attrs import evolve

from hostd.checkout.access import Access
from hostd.checkout.radar.sides import Side, compare, weigh
from hostd.checkout.radar.snapshots import take_snapshot
from hostd.checkout.radar.trials import Trials
from protocol.errors import IcodeError
from protocol.radar import MAX_FILES, BlindSpot, Clash, Entry, Findings, Member

STEP_SECONDS = 30  # to read one checkout, or to compare two
MAX_TRIAL_BYTES = 256 * 2**20  # past it, or past twice what a fresh start takes, the trial objects are dropped
MEASURE_EVERY = 50  # steps

T = TypeVar("T")
Pair = tuple[Hashable, Hashable]  # each side as the other meets it


class Sweeper:
    def __init__(self, access: Access, trials: Trials, limiter: trio.CapacityLimiter) -> None:
        self.trials = trials
        self._access = access
        self._limiter = limiter
        self._sides: dict[Member, Side | str] = {}  # a text says why it cannot be read
        self._pairs: dict[Pair, list[Clash] | str] = {}
        self._steps = 0  # since the last measure
        self._room: int | None = None

    async def sweep(self, project: str, members: list[Member], touched: set[str]) -> Findings:
        await self._each(partial(self._read, it) for it in members if it.session in touched or it not in self._sides)
        self._sides = {member: self._sides[member] for member in members}
        sides = {member: side for member, side in self._sides.items() if isinstance(side, Side)}
        near = await trio.to_thread.run_sync(_sharing_a_path, sides)
        wanted = {pair: (sides[one], sides[other]) for (one, other), pair in near.items()}
        # A failure is tried again once either side is looked at again.
        looked = {pair for (one, other), pair in near.items() if {one.session, other.session} & touched}
        self._pairs = {
            pair: found
            for pair, found in self._pairs.items()
            if pair in wanted and (isinstance(found, list) or pair not in looked)
        }
        await self._each(partial(self._compare, it, *both) for it, both in wanted.items() if it not in self._pairs)

        findings = Findings(with_work=[member.session for member, side in sides.items() if side.paths])
        for member, side in self._sides.items():
            if reason := side if isinstance(side, str) else side.snapshot.left_out:
                findings.blind_spots.append(BlindSpot(member.session, reason))
            if isinstance(side, Side) and side.clashes:
                findings.entries.append(evolve(_entry(project, [member], side.clashes), base=side.snapshot.base))
        for (one, other), pair in near.items():
            found = self._pairs[pair]
            if isinstance(found, str):
                findings.blind_spots.extend(
                    BlindSpot(it.session, f"It cannot be compared with {peer.checkout.branch}. {found}")
                    for it, peer in ((one, other), (other, one))
                )
            elif found:
                findings.entries.append(_entry(project, [one, other], found))
        return findings

    async def is_full(self) -> bool:
        if self._room is not None and self._steps < MEASURE_EVERY:
            return False
        self._steps, size = 0, await self.trials.size()
        self._room = self._room or max(MAX_TRIAL_BYTES, 2 * size)
        return size > self._room

    async def _read(self, member: Member) -> None:
        async def read() -> Side:
            async with self._access.worktree(member.checkout) as worktree:
                try:
                    snapshot = await take_snapshot(worktree, self.trials)
                except IcodeError as error:
                    if error.code != "GIT_FAILED":
                        raise
                    snapshot = await take_snapshot(worktree, self.trials)  # an agent may have been writing a file
            known = self._sides.get(member)
            if isinstance(known, Side) and known.snapshot == snapshot:
                return known
            return await weigh(self.trials, member.checkout, snapshot)

        self._sides[member] = await _or_why_not(read)

    async def _compare(self, pair: Pair, first: Side, second: Side) -> None:
        self._pairs[pair] = await _or_why_not(partial(compare, self.trials, first, second))

    async def _each(self, steps: Iterable[Callable[[], Awaitable[None]]]) -> None:
        """Only a few wait for the limiter at a time, so that another project's steps come in between."""
        waiting = iter(list(steps))

        async def work() -> None:
            for step in waiting:
                self._steps += 1
                async with self._limiter:
                    await step()

        async with trio.open_nursery() as nursery:
            for _ in range(int(self._limiter.total_tokens)):
                nursery.start_soon(work)


def _sharing_a_path(sides: dict[Member, Side]) -> dict[tuple[Member, Member], Pair]:
    """The attempts of one task are rivals, of which only one will land."""
    return {
        (one, other): (ours.as_met_by(theirs), theirs.as_met_by(ours))
        for (one, ours), (other, theirs) in combinations(sides.items(), 2)
        if not (one.task and one.task == other.task) and ours.shares_a_path(theirs)
    }


def _entry(project: str, members: list[Member], clashes: list[Clash]) -> Entry:
    listed, sessions = clashes[:MAX_FILES], [member.session for member in members]
    return Entry(project, sessions, [clash.path for clash in listed], listed, more_files=len(clashes) - len(listed))


async def _or_why_not(step: Callable[[], Awaitable[T]]) -> T | str:
    try:
        with trio.fail_after(STEP_SECONDS):
            return await step()
    except trio.TooSlowError:
        return f"Git took more than {STEP_SECONDS} s."
    except IcodeError as error:
        return error.message
    except OSError as error:
        return f"{error.filename or 'A file'}: {error.strerror or error}."
