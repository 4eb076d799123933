"""The session actors of this core: starting them, finding one, and their combined state."""

from contextlib import suppress

import trio

from actors.sessions import table
from actors.sessions.actor import SessionActor, Sync
from actors.sessions.launcher import Launcher, hash_token
from actors.sessions.record import Record
from actors.store.store import Store
from actors.targets.target import Target
from actors.toolkit.ids import matching
from actors.toolkit.pulse import Pulse
from actors.toolkit.supervisor import Supervisor
from protocol.checkout import FindMissing
from protocol.errors import IcodeError
from protocol.sessions import Session

SYNC_SECONDS = 5  # a reader waits no longer for an actor that is busy, say with a stop


class Roster:
    def __init__(
        self, store: Store, target: Target, launcher: Launcher, supervisor: Supervisor, changed: Pulse
    ) -> None:
        self._store = store
        self._target = target
        self._launcher = launcher
        self._supervisor = supervisor
        self._changed = changed
        self._actors: dict[str, tuple[SessionActor, trio.CancelScope]] = {}

    @property
    def actors(self) -> list[SessionActor]:
        return sorted((actor for actor, _ in self._actors.values()), key=lambda actor: actor.record.created_at)

    async def load(self) -> None:
        """Gives an actor to each stored session that has none."""
        for record in await self._store.read(table.load_all):
            if record.id not in self._actors:
                self.add(record)

    def add(self, record: Record) -> SessionActor:
        actor = SessionActor(record, self._store, self._target, self._launcher, self._changed)
        self._actors[record.id] = actor, self._supervisor.start(f"session {record.id}", actor.run)
        self._changed.notify()
        return actor

    def drop(self, id: str) -> None:
        self._actors.pop(id)[1].cancel()
        self._changed.notify()

    def find(self, text: str) -> SessionActor:
        found = [text] if text in self._actors else matching(text, self._actors)
        if not found:
            raise IcodeError("SESSION_NOT_FOUND", f"There is no session {text[:100]!r}.", "See `icode session list`.")
        if len(found) > 1:
            raise IcodeError("AMBIGUOUS", f"{text!r} fits {', '.join(found)}.", "Give more of the id.")
        return self._actors[found[0]][0]

    def holder_of(self, token: str) -> str | None:
        """The running session that an agent's token belongs to."""
        wanted = hash_token(token)
        running = (actor.record for actor in self.actors if actor.record.state != "exited")
        return next((record.id for record in running if record.run.token_hash == wanted), None)

    def views(self) -> list[Session]:
        return [actor.view() for actor in self.actors]

    async def look_afresh(self, actors: list[SessionActor] | None = None) -> list[Session]:
        """Asks the host and the disk, which do not announce a hang or a deleted worktree."""
        actors = self.actors if actors is None else actors
        if any(actor.record.state != "exited" for actor in actors):
            with suppress(IcodeError):
                await self._target.host.terminals()
        with trio.move_on_after(SYNC_SECONDS):
            async with trio.open_nursery() as nursery:
                for actor in actors:
                    if actor.record.state in ("starting", "live"):
                        nursery.start_soon(_sync, actor)
        await self.look_for_worktrees(actors)
        return [actor.view() for actor in actors]

    async def look_for_worktrees(self, actors: list[SessionActor]) -> None:
        made = [actor for actor in actors if actor.record.state != "preparing"]
        missing = set(await self._target.call(FindMissing([actor.record.checkout for actor in made])))
        for actor in made:
            if actor.missing != (actor.record.checkout.path in missing):
                actor.missing = not actor.missing
                self._changed.notify()


async def _sync(actor: SessionActor) -> None:
    with suppress(IcodeError):  # its supervisor reports the failure; the others can still be shown
        await actor.mailbox.ask(Sync())
