"""The requests about sessions, and the two about projects that depend on their sessions."""

from datetime import UTC, datetime
from typing import cast

import trio
from attrs import evolve

from actors.projects import table as project_table
from actors.projects.service import Projects
from actors.sessions import table
from actors.sessions.actor import Amend, Cancel, Command, Release, Restart, Send, Stop
from actors.sessions.delivery import checked_text
from actors.sessions.lifecycle import title_from
from actors.sessions.record import Outgoing
from actors.sessions.roster import Roster
from actors.store.store import Db, Store
from actors.targets.target import Target
from actors.toolkit.ids import matching, new_id
from actors.toolkit.pulse import Pulse
from protocol import sessions
from protocol.errors import IcodeError
from protocol.projects import AddProject, Project, RemoveProject
from protocol.sessions import Message, Session


class Sessions:
    def __init__(self, store: Store, target: Target, projects: Projects, roster: Roster, changed: Pulse) -> None:
        self._store = store
        self._target = target
        self._projects = projects
        self._roster = roster
        self._changed = changed

    async def all(self, request: sessions.ListSessions) -> list[Session]:
        project = request.project and (await self._projects.find(request.project)).id
        return await self._roster.look_afresh(
            [actor for actor in self._roster.actors if not project or actor.record.project == project]
        )

    async def show(self, request: sessions.ShowSession) -> Session:
        return (await self._roster.look_afresh([self._roster.find(request.session)]))[0]

    async def rename(self, request: sessions.RenameSession) -> Session:
        if not (title := title_from(request.title)):
            raise IcodeError("BAD_VALUE", "A title cannot be empty.")
        return await self._ask(request.session, Amend(lambda record: evolve(record, title=title)))

    async def stop(self, request: sessions.StopSession) -> Session:
        return await self._ask(request.session, Stop())

    async def restart(self, request: sessions.RestartSession) -> Session:
        await self._roster.look_for_worktrees([self._roster.find(request.session)])
        return await self._ask(request.session, Restart())

    async def stop_all(self) -> None:
        async with trio.open_nursery() as nursery:
            for actor in self._roster.actors:
                if actor.record.state in ("starting", "live"):
                    nursery.start_soon(actor.mailbox.ask, Stop())

    async def mark_seen(self, request: sessions.MarkSeen) -> None:
        await self._ask(request.session, Amend(lambda record: evolve(record, agent=evolve(record.agent, unread=False))))

    async def send(self, request: sessions.SendMessage) -> Message:
        if not (text := checked_text(request.text)).strip():
            raise IcodeError("BAD_VALUE", "The message is empty.", "To press Enter alone, use the terminal.")
        message = Outgoing(new_id("msg"), "person", text, datetime.now(UTC))
        return cast(Message, await self._roster.find(request.session).mailbox.ask(Send(message)))

    async def release(self, request: sessions.ReleaseMessage) -> Message:
        return await self._ask_about_message(Release, request.session, request.message)

    async def cancel(self, request: sessions.CancelMessage) -> Message:
        return await self._ask_about_message(Cancel, request.session, request.message)

    async def add_project(self, request: AddProject) -> Project:
        project = await self._projects.add(request)
        await self._roster.load()  # those it had before it was removed
        return project

    async def remove_project(self, request: RemoveProject) -> Project:
        project = await self._projects.find(request.project)
        running = {terminal.session for terminal in await self._target.host.terminals() if terminal.running}
        ids = [session.id for session in await self.all(sessions.ListSessions(project.id))]

        def remove(db: Db) -> Project:
            if live := sorted({*table.not_exited(db, project.id), *running.intersection(ids)}):
                message = f"{project.name} has live sessions: {', '.join(live)}."
                raise IcodeError("SESSION_LIVE", message, "Stop them first.", sessions=live)
            return project_table.save(db, evolve(project_table.load(db, project.id), removed=True), "project.removed")

        with trio.CancelScope(shield=True):
            removed = await self._store.write(remove)
        for actor in self._roster.actors:
            if actor.record.project == project.id:
                self._roster.drop(actor.record.id)
        self._changed.notify()
        return removed

    async def _ask(self, session: str, command: Command) -> Session:
        return cast(Session, await self._roster.find(session).mailbox.ask(command))

    async def _ask_about_message(self, command: type[Release | Cancel], session: str, message: str) -> Message:
        actor = self._roster.find(session)
        found = matching(message, (each.id for each in actor.record.messages))
        return cast(Message, await actor.mailbox.ask(command(found[0] if len(found) == 1 else message)))
