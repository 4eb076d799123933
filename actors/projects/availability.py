"""Whose repositories are there. A disk announces nothing, so this looks when it is asked, and never by itself."""

import math

import trio
from attrs import evolve

from actors.targets.target import Target
from actors.toolkit.pulse import Pulse
from protocol.checkout import FindMissingRepositories
from protocol.projects import Project

FRESH_SECONDS = 5  # for which a look serves those who ask at every change
PATIENCE_SECONDS = 2
RESPITE_SECONDS = 60  # for a disk that does not answer, since each look leaves a thread waiting for it


class Availability:
    def __init__(self, target: Target, changed: Pulse) -> None:
        self._target = target
        self._changed = changed
        self._missing: set[str] = set()
        self._fresh_until = self._resting_until = -math.inf

    async def recent(self, projects: list[Project]) -> list[Project]:
        if trio.current_time() < self._fresh_until:
            return self.last_known(projects)
        self._fresh_until = trio.current_time() + FRESH_SECONDS
        return await self.afresh(projects)

    async def afresh(self, projects: list[Project]) -> list[Project]:
        if trio.current_time() >= self._resting_until:
            paths = [project.path for project in projects]
            with trio.move_on_after(PATIENCE_SECONDS) as waiting:
                missing = await self._target.call(FindMissingRepositories(paths))
                if (now := self._missing.difference(paths).union(missing)) != self._missing:
                    self._missing = now
                    self._changed.notify()
            if waiting.cancelled_caught:
                self._resting_until = trio.current_time() + RESPITE_SECONDS
        return self.last_known(projects)

    def last_known(self, projects: list[Project]) -> list[Project]:
        return [evolve(each, available=False) if each.path in self._missing else each for each in projects]
