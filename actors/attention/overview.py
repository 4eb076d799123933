"""The state of the whole workbench, for the home page, the badges and `icode status`."""

from collections import Counter

import trio
from attrs import evolve

from actors.attention.needs import Needs, needs
from actors.checkouts.lifetime import restart_cost
from actors.projects.service import Projects
from actors.radar.service import Radar
from actors.sessions.roster import Roster
from actors.settings.file import SettingsFile
from actors.targets.service import Targets
from actors.tasks.board import Board
from actors.toolkit.mailbox import first_of
from actors.toolkit.pulse import Pulse
from actors.toolkit.text import shorten
from hostd.machine.room import is_full
from protocol.attention import GetOverview, HungHost, Overview, OverviewChange, ProjectSummary, WatchOverview
from protocol.needs import ListNeeds, Need
from protocol.projects import ListProjects, Project
from protocol.server import Emit
from protocol.sessions import Session

MAX_SHOWN = 2000  # characters of a waiting message; a few long ones would fill the answer
CHECK_SECONDS = 15  # while someone watches: a hung host and a deleted worktree do not announce themselves
PAUSE_SECONDS = 0.03  # after each overview, so that a burst of changes makes one more


class Attention:
    def __init__(
        self,
        projects: Projects,
        roster: Roster,
        board: Board,
        radar: Radar,
        settings: SettingsFile,
        targets: Targets,
        changed: Pulse,
    ) -> None:
        self._projects = projects
        self._roster = roster
        self._board = board
        self._radar = radar
        self._settings = settings
        self._targets = targets
        self._changed = changed

    async def needs(self, _: ListNeeds) -> list[Need]:
        await self._roster.look_afresh()
        return await self.current_needs()

    async def current_needs(self) -> list[Need]:
        """Asks neither the host nor the disk."""
        outlook = await self._board.outlook()
        return needs(self._roster.views(), outlook).first

    async def overview(self, _: GetOverview) -> Overview:
        await self._roster.look_afresh()
        await self._projects.listed(ListProjects())  # looks for their repositories
        return await self._current()

    async def watch(self, _: WatchOverview, emit: Emit[OverviewChange]) -> None:
        await self._roster.look_afresh()
        sent = None
        while True:
            pulses = self._changed, self._radar.changed, *(target.host.changed for target in self._targets.all)
            changes = [pulse.next().wait for pulse in pulses]
            if (overview := await self._current()) != sent:
                await emit(OverviewChange.between(sent or Overview([], [], [], []), overview))
                sent = overview
                await trio.sleep(PAUSE_SECONDS)
            with trio.move_on_after(CHECK_SECONDS) as calm:
                await first_of(*changes)
            if calm.cancelled_caught:
                await self._roster.look_afresh()

    async def _current(self) -> Overview:
        warnings = (await self._settings.current()).warnings
        projects = await self._projects.managed()
        outlook = await self._board.outlook()
        known = {project.id for project in projects}
        sessions = [_in_brief(session) for session in self._roster.views() if session.project in known]
        problems, hung = self._host_troubles()
        if is_full(home := self._targets.local.home):
            problems.append(f"The disk that holds {home} is full. Agents keep running; all else waits for room.")
        found = needs(sessions, outlook)
        rows = summaries(projects, sessions, found, outlook.standing.open_by_project)
        more = found.by_project.total() - len(found.first)
        radar = self._radar.in_brief, self._radar.blind_spots
        troubled = [it for it in self._targets.troubled if any(project.target == it.name for project in projects)]
        return Overview(
            rows, sessions, found.first, [*problems, *warnings], hung, outlook.queue, more, *radar, troubled
        )

    def _host_troubles(self) -> tuple[list[str], HungHost | None]:
        """Of those that hang, one at a time."""
        problems, hung = [], None
        for target in [target for target in self._targets.all if target.connected]:
            where = "" if target is self._targets.local else f"On {target.name}: "
            if (problem := target.host.problem) and target.host.hung:
                cost = restart_cost([actor.record for actor in self._roster.running_on(target)])
                hung = hung or HungHost(where + problem.message, cost, target.name)
            elif problem:
                problems.append(f"{where}{problem}")
        return problems, hung


def _in_brief(session: Session) -> Session:
    messages = [evolve(each, text=shorten(each.text, MAX_SHOWN)) for each in session.messages]
    return evolve(session, messages=messages) if messages else session


def summaries(
    projects: list[Project], sessions: list[Session], found: Needs, tasks: Counter[str]
) -> list[ProjectSummary]:
    ordered = sorted(projects, key=lambda each: (each.pinned, each.last_active or each.created_at), reverse=True)
    return [
        _summary(each, [one for one in sessions if one.project == each.id], found.by_project[each.id], tasks[each.id])
        for each in ordered
    ]


def _summary(project: Project, sessions: list[Session], needs: int, tasks: int) -> ProjectSummary:
    live = Counter(session.activity for session in sessions if session.state == "live")
    return ProjectSummary(
        project=project,
        live=live.total(),
        working=live["working"],
        waiting=live["waiting"] + live["limited"],
        done=live["done"],
        failed=live["failed"],
        quiet=live["idle"] + live["unknown"],
        unavailable=sum(session.state == "unavailable" for session in sessions),
        unread=sum(session.unread for session in sessions),
        needs=needs,
        tasks=tasks,
    )
