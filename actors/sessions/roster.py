"""The session actors of this core: starting them, finding one, and their combined state."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime

import trio
from attrs import evolve

from actors.sessions import table
from actors.sessions.actor import Services, SessionActor
from actors.sessions.commands import Amend, Sync
from actors.sessions.launcher import hash_token
from actors.sessions.lifecycle import caught_up
from actors.sessions.record import Record
from actors.sessions.view import side_view
from actors.targets.target import Target
from actors.toolkit.ids import matching, the_one
from actors.toolkit.supervisor import Supervisor
from protocol.checkout import FindMissing
from protocol.errors import IcodeError, Unreachable
from protocol.sessions import Session

SYNC_SECONDS = 5  # a reader waits no longer for an actor that is busy, say with a stop


class Roster:
    def __init__(self, services: Services, supervisor: Supervisor) -> None:
        self._services = services
        self._changed = services.changed
        self._supervisor = supervisor
        self._actors: dict[str, SessionActor] = {}
        self._sides: dict[str, SessionActor] = {}  # those of them that are side terminals

    @property
    def actors(self) -> list[SessionActor]:
        return sorted(self._actors.values(), key=lambda actor: actor.record.created_at)

    @property
    def owners(self) -> list[SessionActor]:
        """Without the side terminals."""
        return [actor for actor in self.actors if not actor.record.side]

    def owners_on(self, target: Target) -> list[SessionActor]:
        return [actor for actor in self.owners if actor.target is target]

    def running_on(self, target: Target) -> list[SessionActor]:
        return [actor for actor in self.actors if actor.target is target and actor.record.running]

    def sides(self, owner: SessionActor) -> list[SessionActor]:
        return [
            each for each in self._sides.values() if each.record.side and each.record.side.parent == owner.record.id
        ]

    def family(self, owner: SessionActor) -> list[SessionActor]:
        return [owner, *self.sides(owner)]

    async def load(self) -> None:
        """Gives an actor to each stored session that has none."""
        for record in await self._services.store.read(table.load_all):
            if record.id not in self._actors:
                self.add(record)

    async def catch_up(self, target: Target) -> None:
        """At start-up, for those that the database takes for ended. The others ask the host themselves."""
        with suppress(IcodeError):
            running = [terminal for terminal in await target.host.terminals() if terminal.running]
            for terminal in running:
                if (actor := self._actors.get(terminal.session)) and not actor.record.running:
                    await actor.mailbox.ask(Amend(lambda record: caught_up(record, running, datetime.now(UTC))))

    def add(self, record: Record) -> SessionActor:
        actor = SessionActor(record, self._services, self._supervisor)
        self._actors[record.id] = actor
        if record.side:
            self._sides[record.id] = actor
        elif record.task and not record.shelved:
            self._services.tasks.add(record.task)
        actor.rouse()
        self._changed.notify()
        return actor

    def drop(self, id: str) -> None:
        """Its actor first answers what it has been asked, and refuses whatever comes later."""
        if (actor := self.get(id)) and actor.record.task:
            self._services.tasks.add(actor.record.task)
        self._close(id)

    def drop_project(self, project: str) -> None:
        """Its tasks are not told, so that they are as they were if it is added again."""
        for actor in self.actors:
            if actor.record.project == project:
                self._close(actor.record.id)

    async def load_project(self, project: str) -> list[SessionActor]:
        """Gives the sessions that have come back."""
        before = set(self._actors)
        await self.load()
        records = (actor.record for actor in self._actors.values())
        self._services.tasks.add(*(each.task for each in records if each.task and each.project == project))
        return [actor for actor in self.owners if actor.record.id not in before]

    def get(self, id: str | None) -> SessionActor | None:
        return self._actors.get(id or "")

    def find(self, text: str) -> SessionActor:
        found = [text] if text in self._actors else matching(text, self._actors)
        if not found:
            raise IcodeError("SESSION_NOT_FOUND", f"There is no session {text[:100]!r}.", "See `icode session list`.")
        return self._actors[the_one(text, found)]

    def session(self, text: str) -> SessionActor:
        """For a request that must not hit a whole session when a side terminal was meant."""
        actor = self.find(text)
        if side := actor.record.side:
            remedy = "To end it, use `icode session close`."
            raise IcodeError("BAD_VALUE", f"{actor.record.id} is a side terminal of {side.parent}.", remedy)
        return actor

    def owner(self, text: str) -> SessionActor:
        """A side terminal stands for the session that it belongs to."""
        actor = self.find(text)
        return self.find(actor.record.side.parent) if actor.record.side else actor

    def holder_of(self, token: str) -> Record | None:
        """The running session that an agent's token belongs to."""
        wanted = hash_token(token)
        holders = (actor.record for actor in self._actors.values() if actor.record.running)
        holder = next((record for record in holders if record.run.token_hash == wanted), None)
        return self.owner(holder.id).record if holder else None

    def view(self, actor: SessionActor) -> Session:
        return self.views([actor])[0]

    def views(self, actors: list[SessionActor] | None = None) -> list[Session]:
        """By default, of all sessions but the removed and the shelved."""
        terminals = defaultdict(list)
        for each in self._sides.values():
            if side := each.record.side:
                terminals[side.parent].append(side_view(side, each.view()))
        actors = self._present() if actors is None else actors
        views = (actor.view() for actor in actors)
        return [evolve(view, terminals=terminals[view.id]) if view.id in terminals else view for view in views]

    def _close(self, id: str) -> None:
        self._sides.pop(id, None)
        if dropped := self._actors.pop(id, None):
            dropped.mailbox.close(IcodeError("SESSION_NOT_FOUND", f"{id} is gone.", "See `icode session list`."))
        self._changed.notify()

    def _present(self) -> list[SessionActor]:
        in_use = {each.record.side.parent for each in self._sides.values() if each.record.side and each.record.running}
        shown = (each for id, each in self._actors.items() if id in in_use or not each.record.shelved)
        present = (each for each in shown if each.record.state != "removed" and not each.record.side)
        return sorted(present, key=lambda actor: actor.record.created_at)

    async def look_afresh(self, actors: list[SessionActor] | None = None) -> list[Session]:
        """Asks the host and the disk, which do not announce a hang or a deleted worktree."""
        actors = self._present() if actors is None else actors
        ids = {actor.record.id for actor in actors}
        sides = [each for each in self._sides.values() if each.record.side and each.record.side.parent in ids]
        running = _by_target({actor for actor in (*actors, *sides) if actor.record.running})
        async with trio.open_nursery() as nursery:
            for target, there in _by_target(actors).items():
                nursery.start_soon(self._look_at, target, there, running[target])
        return self.views(actors)

    async def look_for_worktrees(self, actors: list[SessionActor]) -> None:
        """Of a target that is cut off, what was last seen stands."""
        made = (actor for actor in actors if actor.record.state not in ("preparing", "removed"))
        for target, there in _by_target(made).items():
            with suppress(Unreachable):
                missing = set(await target.call(FindMissing([actor.record.checkout for actor in there])))
                for actor in there:
                    if actor.missing != (actor.record.checkout.path in missing):
                        actor.missing = not actor.missing
                        self._changed.notify()

    async def _look_at(self, target: Target, actors: list[SessionActor], running: list[SessionActor]) -> None:
        if not await target.glance():
            return
        terminals = {}
        with trio.move_on_after(SYNC_SECONDS) as asking, suppress(IcodeError):
            if running:
                terminals = {each.session: each for each in await target.host.terminals()}
            else:
                await target.call(FindMissing([]))
        if asking.cancelled_caught:  # a link that has fallen silent
            return
        with trio.move_on_after(SYNC_SECONDS):
            async with trio.open_nursery() as nursery:
                for actor in running:
                    if not actor.is_abreast_of(terminals.get(actor.record.id)):
                        nursery.start_soon(_sync, actor)
        await self.look_for_worktrees(actors)


def _by_target(actors: Iterable[SessionActor]) -> defaultdict[Target, list[SessionActor]]:
    grouped = defaultdict(list)
    for actor in actors:
        grouped[actor.target].append(actor)
    return grouped


async def _sync(actor: SessionActor) -> None:
    with suppress(IcodeError):  # its supervisor reports the failure; the others can still be shown
        await actor.mailbox.ask(Sync())
