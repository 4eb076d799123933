"""Keeps a lookout on each project that has had an active checkout, and answers from what they have found."""

from collections import defaultdict
from collections.abc import Iterable

import trio

from actors.projects.service import Projects
from actors.radar.lookout import Lookout
from actors.radar.rules import fitted, for_a_model, is_active, landing_order
from actors.sessions.record import Record
from actors.sessions.roster import Roster
from actors.targets.service import Targets
from actors.toolkit.mailbox import first_of
from actors.toolkit.pulse import Pulse
from actors.toolkit.supervisor import Supervisor
from protocol.radar import MAX_FILES, BlindSpot, Entry, Member, Party, ReadRadar, Report, WatchRadar
from protocol.server import Emit

PAUSE_SECONDS = 0.05  # so that a burst of changes to sessions is looked at once
REPORT_BYTES, BRIEF_BYTES = 2 * 2**20, 512 * 2**10
BRIEF_FILES = 3
NOT_READ = "It has not been read yet."


class Radar:
    def __init__(
        self, targets: Targets, projects: Projects, roster: Roster, changed: Pulse, supervisor: Supervisor
    ) -> None:
        self.changed = Pulse()  # of the entries or the blind spots
        self._targets = targets
        self._projects = projects
        self._roster = roster
        self._sessions_changed = changed
        self._supervisor = supervisor
        self._lookouts: dict[str, Lookout] = {}
        self._brief: tuple[list[Entry], list[Entry]] = [], []  # the entries, and those in brief

    @property
    def entries(self) -> list[Entry]:
        """As last found, with no I/O. `read` looks afresh."""
        return _entries(self._lookouts.values())

    @property
    def in_brief(self) -> list[Entry]:
        if (entries := self.entries) != self._brief[0]:
            self._brief = entries, fitted(entries, BRIEF_FILES, BRIEF_BYTES)
        return self._brief[1]

    @property
    def blind_spots(self) -> list[BlindSpot]:
        return _blind_spots(self._lookouts.values())

    async def run(self) -> None:
        while True:
            change = self._sessions_changed.next()
            self._regroup()
            await change.wait()
            await trio.sleep(PAUSE_SECONDS)

    async def read(self, request: ReadRadar) -> Report:
        if request.project is None:
            return await self._afresh(None)
        return await self._afresh({(await self._projects.find(request.project)).id})

    async def watch(self, request: WatchRadar, emit: Emit[Report]) -> None:
        project, sent = await self._projects.find(request.project), None
        while True:
            changes = self.changed.next().wait, self._sessions_changed.next().wait
            if (report := self._report(self._of({project.id}))) != sent:
                await emit(sent := report)
            await first_of(*changes)
            await trio.sleep(PAUSE_SECONDS)

    async def for_agent(self, record: Record) -> object:
        """The conflicts of its own checkout, and of those that its task gives it in further projects."""
        checkouts = {checkout.id for checkout in (record.checkout, *record.also)}
        own = [actor.record for actor in self._roster.owners if actor.record.checkout.id in checkouts]
        return for_a_model(await self._afresh({each.project for each in own}), [each.id for each in own])

    async def _afresh(self, projects: set[str] | None) -> Report:
        self._regroup()
        lookouts = self._of(projects)
        async with trio.open_nursery() as nursery:
            for lookout in lookouts:
                nursery.start_soon(lookout.look_afresh)
        return self._report(lookouts)

    def _of(self, projects: set[str] | None) -> list[Lookout]:
        return [
            it for project, it in self._lookouts.items() if it.members and (projects is None or project in projects)
        ]

    def _report(self, lookouts: list[Lookout]) -> Report:
        self._regroup()  # so that each member has a record
        entries, order = _entries(lookouts), []
        for lookout in lookouts:
            with_work = [session for session in lookout.findings.with_work if session in lookout.members]
            order += landing_order(with_work, entries)
        sessions = [self._roster.find(session).view() for lookout in lookouts for session in lookout.members]
        parties = [Party(it.id, it.project, it.title, it.branch, it.task) for it in sessions]
        listed = fitted(entries, MAX_FILES, REPORT_BYTES)
        unread = [BlindSpot(session, NOT_READ) for it in lookouts for session in it.members if session not in it.swept]
        return Report(listed, _blind_spots(lookouts) + unread, parties, order, len(entries) - len(listed))

    def _regroup(self) -> None:
        # Where sessions share a checkout, the newest speaks for it.
        active = {actor.record.checkout.id: actor for actor in self._roster.owners if is_active(actor.record)}
        members, missing = defaultdict(list), defaultdict(set)
        for actor in active.values():
            record = actor.record
            members[record.project].append(Member(record.id, record.checkout, record.task))
            if actor.missing:
                missing[record.project].add(record.id)
        for project in [project for project in members if project not in self._lookouts]:
            lookout = self._lookouts[project] = Lookout(
                project, self._targets.of(members[project][0].checkout), self.changed
            )
            self._supervisor.start(f"radar of {project}", lookout.run)
        for project, lookout in self._lookouts.items():
            lookout.follow(members[project], missing[project])


def _entries(lookouts: Iterable[Lookout]) -> list[Entry]:
    return [entry for it in lookouts for entry in it.findings.entries if it.members.keys() >= set(entry.sessions)]


def _blind_spots(lookouts: Iterable[Lookout]) -> list[BlindSpot]:
    return [spot for it in lookouts for spot in it.findings.blind_spots if spot.session in it.members]
