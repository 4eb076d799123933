"""Answers what protocol.radar asks of a target."""

from contextlib import closing
from pathlib import Path

import trio
from attrs import evolve

from hostd.checkout.access import Access
from hostd.checkout.disk import delete
from hostd.checkout.radar.sweeps import Sweeper
from hostd.checkout.radar.trials import Trials, unobtrusive
from hostd.checkout.watching import MAX_FOLDERS, Watch
from hostd.checkout.worktree import locate
from protocol.radar import Findings, Sweep, Touched, WatchTouches
from protocol.server import Emit, Handlers

AT_ONCE = 2  # git processes for all projects' sweeps. One more sets up watches
WATCH_SHARE = 0.5  # of the user's inotify watches; the rest is for editors, dev servers and our own views


class Radar:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._sweepers: dict[str, Sweeper] = {}
        self._sweeping = trio.CapacityLimiter(AT_ONCE)
        self._arming = trio.Lock()
        self._cleared = False
        self._clearing = trio.Lock()
        self.handlers: Handlers = {WatchTouches: self._watch, Sweep: self._sweep}

    async def _watch(self, request: WatchTouches, emit: Emit[Touched]) -> None:
        await self._clear_once(request.trials)
        async with self._access.worktree(request.checkout) as worktree:
            quiet = evolve(worktree, git=unobtrusive(worktree.git, Path(request.trials)))
            with closing(Watch(quiet, WATCH_SHARE)) as watch:
                while True:
                    took = await self._arm(watch) if watch.outdated else 0
                    await emit(Touched(None if watch.whole else f"Only {MAX_FOLDERS:,} of its folders are watched."))
                    await trio.sleep(took)  # or a tree that keeps growing would be surveyed without a pause
                    await watch.touched()
                    await locate(request.checkout)

    async def _arm(self, watch: Watch) -> float:
        async with self._arming:
            began = trio.current_time()
            await watch.arm()
            return trio.current_time() - began

    async def _sweep(self, request: Sweep) -> Findings:
        await self._clear_once(request.trials)
        folder = Path(request.trials, request.project)
        sweeper = self._sweepers.pop(request.project, None)  # so that a sweep which is cut short leaves no half truth
        if not request.members:
            await trio.to_thread.run_sync(delete, folder)
            return Findings()
        git, folders = await self._access.repository(request.members[-1].checkout.repository)
        if not sweeper or sweeper.trials.common != folders.common or not await trio.Path(folder, "objects").exists():
            sweeper = Sweeper(self._access, Trials(git, folders.common, folder), self._sweeping)
            await sweeper.trials.begin()
        findings = await sweeper.sweep(request.project, request.members, set(request.touched))
        if await sweeper.is_full():
            await trio.to_thread.run_sync(delete, folder)
        else:
            self._sweepers[request.project] = sweeper
        return findings

    async def _clear_once(self, trials: str) -> None:
        """What an earlier process has left."""
        async with self._clearing:
            if not self._cleared:
                self._cleared = True
                await trio.to_thread.run_sync(delete, Path(trials))
