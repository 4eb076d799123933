"""The requests about sessions, and those about projects that depend on their sessions."""

from collections.abc import Awaitable, Callable
from typing import cast

import trio
from attrs import evolve

from actors.projects import table as project_table
from actors.projects.service import Projects
from actors.sessions import table
from actors.sessions.actor import SessionActor
from actors.sessions.commands import Amend, Cancel, Command, Release
from actors.sessions.lifecycle import title_from
from actors.sessions.record import Record
from actors.sessions.roster import Roster
from actors.settings.rules import SWITCH
from actors.store.store import Db, Store
from actors.targets.service import Targets
from actors.targets.target import Target
from actors.toolkit.ids import matching
from actors.toolkit.pulse import Pulse
from protocol import sessions
from protocol.errors import IcodeError
from protocol.projects import AddProject, Project, RemoveProject, SetProject, ShowProject
from protocol.sessions import Message, Session

MOST_FOUND = 8


class Sessions:
    on_return: Callable[[list[SessionActor]], Awaitable[None]]  # settles what was under way when they were abandoned

    def __init__(self, store: Store, targets: Targets, projects: Projects, roster: Roster, changed: Pulse) -> None:
        self._store = store
        self._targets = targets
        self._projects = projects
        self._roster = roster
        self._changed = changed

    async def all(self, request: sessions.ListSessions) -> list[Session]:
        project = request.project and (await self._projects.find(request.project)).id
        actors = [actor for actor in self._roster.owners if not project or actor.record.project == project]
        return await self._roster.look_afresh(
            [actor for actor in actors if request.removed_too or actor.record.state != "removed"]
        )

    async def find_removed(self, request: sessions.FindRemovedSessions) -> list[Session]:
        words = set(request.search.casefold().split())
        removed = (actor.view() for actor in self._roster.owners if actor.record.state == "removed")
        direct = (each for each in removed if not (each.task or each.scratch))
        found = (each for each in direct if all(word in f"{each.title} {each.branch}".casefold() for word in words))
        return sorted(found, key=lambda session: session.since, reverse=True)[:MOST_FOUND]

    async def show(self, request: sessions.ShowSession) -> Session:
        return (await self._roster.look_afresh([self._roster.find(request.session)]))[0]

    async def rename(self, request: sessions.RenameSession) -> Session:
        if not (title := title_from(request.title)):
            raise IcodeError("BAD_VALUE", "A title cannot be empty.")
        return await self._ask(request.session, Amend(lambda record: evolve(record, title=title)))

    async def mark_seen(self, request: sessions.MarkSeen) -> None:
        await self._ask(request.session, Amend(lambda record: evolve(record, agent=evolve(record.agent, unread=False))))

    async def release(self, request: sessions.ReleaseMessage) -> Message:
        return await self._ask_about_message(Release, request.session, request.message)

    async def cancel(self, request: sessions.CancelMessage) -> Message:
        return await self._ask_about_message(Cancel, request.session, request.message)

    async def add_project(self, request: AddProject) -> Project:
        project = await self._projects.add(request)
        await self.on_return(await self._roster.load_project(project.id))  # those it had before it was removed
        return project

    async def set_project(self, request: SetProject) -> Project:
        if request.key == "managed":
            return await self._set_managed(request.project, SWITCH.typed(request.key, request.value))
        project = await self._projects.set(request)

        def follow(record: Record) -> Record:
            return evolve(record, checkout=evolve(record.checkout, repository=project.path))

        for actor in self._roster.actors:
            if actor.record.project == project.id and actor.record.checkout.repository != project.path:
                await actor.mailbox.ask(Amend(follow))
        return project

    async def remove_project(self, request: RemoveProject) -> Project:
        return await self._set_aside(
            await self._projects.find_listed(request.project), removed=True, abandon=request.abandon
        )

    async def _set_managed(self, name: str, managed: bool) -> Project:
        if managed:
            project = await self._projects.opt_in(name)
            await self.on_return(await self._roster.load_project(project.id))
            return project
        project = await self._projects.show(ShowProject(name))
        return await self._set_aside(project, removed=False) if project.managed else project

    async def _set_aside(self, project: Project, *, removed: bool, abandon: bool = False) -> Project:
        running, target = set(), self._targets.of(project) if project.managed else None
        if abandon and target and target.connected:
            message = f"{project.target} can be reached, so nothing has to be abandoned."
            raise IcodeError("BAD_STATE", message, "Stop the project's sessions, and remove it as usual.")
        if target and not abandon:
            running = await _running_on(target, project)
            await self.all(sessions.ListSessions(project.id))
        ids = [actor.record.id for actor in self._roster.actors if actor.record.project == project.id]

        def remove(db: Db) -> Project:
            if not abandon and (live := sorted({*table.active(db, project.id), *running.intersection(ids)})):
                message = f"{project.name} has live sessions: {', '.join(live)}."
                raise IcodeError("SESSION_LIVE", message, "Stop them first.", sessions=live)
            aside = evolve(project_table.load(db, project.id), managed=False, removed=removed)
            return project_table.save(db, aside, "project.removed" if removed else "project.opted_out")

        with trio.CancelScope(shield=True):
            saved = await self._store.write(remove)
        self._roster.drop_project(project.id)
        self._changed.notify()
        return evolve(saved, available=project.available)

    async def _ask(self, session: str, command: Command) -> Session:
        actor = self._roster.find(session)
        await actor.mailbox.ask(command)
        return self._roster.view(actor)

    async def _ask_about_message(self, command: type[Release | Cancel], session: str, message: str) -> Message:
        actor = self._roster.find(session)
        found = matching(message, (each.id for each in actor.record.messages))
        return cast(Message, await actor.mailbox.ask(command(found[0] if len(found) == 1 else message)))


async def _running_on(target: Target, project: Project) -> set[str]:
    try:
        return {terminal.session for terminal in await target.host.terminals() if terminal.running}
    except IcodeError as error:
        if not target.has_cut_short(error):
            raise
        remedy = f"If it is gone for good, run `icode project remove {project.id} --abandon`."
        raise IcodeError(error.code, error.message, remedy, **error.details) from None
