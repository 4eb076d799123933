"""Tidying a project: sessions that have landed, the branches that removals leave, and what has been kept too long."""

from contextlib import suppress

import trio

from actors.checkouts.removal import Removals
from actors.files.table import unsaved_paths
from actors.projects.service import Projects
from actors.sessions import table
from actors.sessions.roster import Roster
from actors.sessions.turns import IN_TURN
from actors.store import events
from actors.store.events import NewEvent
from actors.store.store import Store
from actors.targets.service import Targets
from protocol import removal, undo
from protocol.errors import IcodeError
from protocol.removal import DeletedBranch, KeptBranch
from protocol.sessions import Failure, Session
from protocol.undo import Cleaned

EXPIRY_SECONDS = 6 * 3600


class Cleanup:
    def __init__(self, store: Store, targets: Targets, projects: Projects, roster: Roster, removals: Removals) -> None:
        self._store = store
        self._targets = targets
        self._projects = projects
        self._roster = roster
        self._removals = removals

    async def landed(self, request: undo.ListLanded) -> list[Session]:
        project = await self._projects.find(request.project)
        actors = [actor for actor in self._roster.owners if actor.record.project == project.id and actor.record.usable]
        actors = [actor for actor in actors if not (actor.record.in_use or actor.record.supervises)]
        actors = [actor for actor in actors if not await self._store.read(unsaved_paths, actor.record.id)]
        ids = await self._targets.of(project).call(removal.FindLanded([actor.record.checkout for actor in actors]))
        found = await self._roster.look_afresh([actor for actor in actors if actor.record.checkout.id in ids])
        return [session for session in found if session.activity not in IN_TURN]

    async def clean(self, request: undo.CleanProject) -> Cleaned:
        result = Cleaned([], [])
        for session in await self.landed(undo.ListLanded(request.project)):
            if request.only is None or session.id in request.only:
                try:
                    idle = self._roster.find(session.id).record.agent.activity not in IN_TURN  # still
                    removal = undo.RemoveSession(session.id, stop=request.stop and idle)
                    result.removed.append(await self._removals.remove(removal))
                except IcodeError as error:
                    result.failed.append(Failure(session.id, error.code, str(error)))
        return result

    async def branches(self, request: undo.ListKeptBranches) -> list[KeptBranch]:
        project = await self._projects.find(request.project)
        made = await self._store.read(table.left_branches, project.id)
        found = await self._targets.of(project).call(removal.ReadKeptBranches(project.path, list(made.values())))
        return [branch for branch in found if branch.exists]

    async def delete_branch(self, request: undo.DeleteBranch) -> DeletedBranch:
        project = await self._projects.find(request.project)
        made = await self._store.read(table.left_branches, project.id)
        if request.name not in made:
            raise IcodeError(
                "BRANCH_NOT_FOUND",
                f"{request.name[:200]!r} is not a branch that a removed session has left.",
                f"See `icode branch list {project.id}`. iCode deletes no other branch.",
            )
        with trio.CancelScope(shield=True):
            deleted = await self._targets.of(project).call(
                removal.DeleteKeptBranch(project.path, made[request.name], request.confirm)
            )
            details = {"branch": deleted.name, "tip": deleted.tip}
            await self._store.conclude(events.append, NewEvent("branch.deleted", project.id, details=details))
        return deleted

    async def run(self) -> None:
        while True:
            for target in self._targets.all:
                with suppress(IcodeError):  # it waits for the next time
                    await self._removals.expire(target)
            await trio.sleep(EXPIRY_SECONDS)
