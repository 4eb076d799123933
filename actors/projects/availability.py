"""Whose repositories are there. A disk announces nothing, so this looks when it is asked, and never by itself."""

import math
from collections import defaultdict
from contextlib import suppress

import trio
from attrs import evolve

from actors.targets.service import Targets
from actors.targets.target import Target
from actors.toolkit.pulse import Pulse
from protocol.checkout import FindMissingRepositories
from protocol.errors import Unreachable
from protocol.projects import Project

FRESH_SECONDS = 5  # for which a look serves those who ask at every change
PATIENCE_SECONDS = 2
RESPITE_SECONDS = 60  # for a disk that does not answer, since each look leaves a thread waiting for it


class Availability:
    def __init__(self, targets: Targets, changed: Pulse) -> None:
        self._targets = targets
        self._changed = changed
        self._missing = defaultdict[str, set[str]](set)  # by target
        self._fresh_until = -math.inf
        self._resting_until: dict[str, float] = {}

    async def recent(self, projects: list[Project]) -> list[Project]:
        if trio.current_time() < self._fresh_until:
            return self.last_known(projects)
        self._fresh_until = trio.current_time() + FRESH_SECONDS
        return await self.afresh(projects)

    async def afresh(self, projects: list[Project]) -> list[Project]:
        """A target that is not connected is left alone: nothing is known of its disk."""
        async with trio.open_nursery() as nursery:
            for target in self._targets.all:
                paths = [project.path for project in projects if project.target == target.name]
                if (
                    paths
                    and target.connected
                    and trio.current_time() >= self._resting_until.get(target.name, -math.inf)
                ):
                    nursery.start_soon(self._look, target, paths)
        return self.last_known(projects)

    def last_known(self, projects: list[Project]) -> list[Project]:
        return [evolve(it, available=False) if it.path in self._missing[it.target] else it for it in projects]

    async def _look(self, target: Target, paths: list[str]) -> None:
        with trio.move_on_after(PATIENCE_SECONDS) as waiting, suppress(Unreachable):
            missing, known = await target.call(FindMissingRepositories(paths)), self._missing[target.name]
            if (now := known.difference(paths).union(missing)) != known:
                self._missing[target.name] = now
                self._changed.notify()
        if waiting.cancelled_caught:
            self._resting_until[target.name] = trio.current_time() + RESPITE_SECONDS
