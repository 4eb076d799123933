"""Removing a session's checkout, and every way back: restore, repair and forget."""

import logging
from datetime import UTC, datetime
from functools import partial

import trio
from attrs import evolve

from actors.checkouts.lifetime import Lifetime
from actors.checkouts.ports import Ports
from actors.checkouts.sides import SideTerminals, command_of
from actors.sessions import table
from actors.sessions.actor import SessionActor
from actors.sessions.commands import Amend
from actors.sessions.record import Record, require_usable
from actors.sessions.roster import Roster
from actors.store import events
from actors.store.events import NewEvent
from actors.store.store import Store
from actors.targets.target import Target
from protocol import removal, undo
from protocol.errors import IcodeError
from protocol.removal import Inspection, Removed, Restored
from protocol.sessions import Session

log = logging.getLogger(__name__)


class Removals:
    def __init__(
        self, store: Store, target: Target, roster: Roster, sides: SideTerminals, lifetime: Lifetime, ports: Ports
    ) -> None:
        self._store = store
        self._target = target
        self._roster = roster
        self._sides = sides
        self._lifetime = lifetime
        self._ports = ports

    async def inspect(self, request: undo.InspectSession) -> Inspection:
        record = self._roster.owner(request.session).record
        require_usable(record)
        return await self._target.call(removal.InspectRemoval(record.checkout))

    async def remove(self, request: undo.RemoveSession) -> Session:
        actor = self._roster.owner(request.session)
        if actor.record.state == "preparing":
            raise _live([actor])
        with trio.CancelScope(shield=True):
            await actor.mailbox.ask(Amend(_claimed))  # from here on nothing starts in the checkout
        try:
            await self._require_ended(actor, or_stop=request.stop)
            # A refusal that can be foreseen must not cost the running agent, nor run the teardown.
            present = await self._foresee(actor, request)
            command = None
            if present and request.teardown:
                command = command_of(await self._sides.recipe(actor.record), "teardown", actor.record)
            await self._end_processes(actor)
            if command:
                await self._tear_down(actor, command)
            with trio.CancelScope(shield=True):
                checkout, trash = actor.record.checkout, self._target.trash
                removed = await self._target.call(
                    removal.RemoveCheckout(checkout, trash, request.discard, request.seen)
                )
                await self._record(actor, removed)
        finally:
            with trio.CancelScope(shield=True):
                await self._release(actor)
        return self._roster.view(actor)

    async def settle_interrupted(self) -> None:
        """At start-up. A removal that had begun to delete is finished; any other is called off."""
        for actor in [actor for actor in self._roster.owners if actor.record.removing]:
            await self._roster.look_for_worktrees([actor])
            try:
                if actor.missing:
                    request = removal.RemoveCheckout(actor.record.checkout, self._target.trash)
                    await self._record(actor, await self._target.call(request))
            except IcodeError as error:
                log.warning("the removal of %s could not be finished: %s", actor.record.id, error)
            await self._release(actor)

    async def restore(self, request: undo.RestoreSession) -> Session:
        actor = self._roster.owner(request.session)
        await self._roster.look_for_worktrees([actor])
        if actor.record.removing or not (actor.record.state == "removed" or actor.missing):  # or removed half way
            raise IcodeError("BAD_STATE", f"{actor.record.id} is not removed.")
        with trio.CancelScope(shield=True):
            restored = await self._target.call(removal.RestoreCheckout(actor.record.checkout, self._target.trash))
            async with self._ports.block(actor.record.port) as port:
                await actor.mailbox.ask(Amend(partial(_restored, restored, port), _event("restored", actor.record)))
        return (await self._roster.look_afresh([actor]))[0]

    async def repair(self, request: undo.RepairSession) -> Session:
        actor = self._roster.owner(request.session)
        require_usable(actor.record)
        await self._roster.look_for_worktrees([actor])
        if not actor.missing:
            raise IcodeError("BAD_STATE", f"The worktree of {actor.record.id} is there, so there is nothing to repair.")
        with trio.CancelScope(shield=True):
            repaired = await self._target.call(removal.RepairCheckout(actor.record.checkout, self._target.trash))
            await actor.mailbox.ask(Amend(partial(_back, repaired), _event("repaired", actor.record)))
        return (await self._roster.look_afresh([actor]))[0]

    async def forget(self, request: undo.ForgetSession) -> Session:
        actor = self._roster.owner(request.session)
        if any(each.record.active for each in self._roster.family(actor)):
            await self._require_ended(actor, or_stop=request.stop)
        if actor.record.state != "removed":
            await actor.mailbox.ask(Amend(_claimed))
        with trio.CancelScope(shield=True):
            try:
                await self._lifetime.halt(actor)
                await self._drop_sides(actor)
                await self._target.call(removal.ForgetCheckout(actor.record.checkout, self._target.trash))
                await self._sides.drop(actor)
            except IcodeError:
                await self._release(actor)
                raise
            await self._store.write(events.append, _event("forgotten", actor.record))
        return evolve(actor.view(), state="removed", kept_until=None)

    async def expire(self) -> None:
        """Deletes what has been kept long enough, and the records that it belonged to."""
        repositories = await self._store.read(table.repositories)
        expired = await self._target.call(removal.ExpireRemoved(self._target.trash, repositories))
        for actor in self._roster.owners:
            if actor.record.state == "removed" and actor.record.checkout.id in expired:
                await self._sides.drop(actor)

    async def _require_ended(self, actor: SessionActor, *, or_stop: bool) -> None:
        running = {terminal.session for terminal in await self._target.host.terminals() if terminal.running}
        family = self._roster.family(actor)
        await self._roster.look_afresh(family)
        live = [each for each in family if each.record.active or each.record.id in running]
        if live and not or_stop:
            raise _live(live)

    async def _foresee(self, actor: SessionActor, request: undo.RemoveSession) -> bool:
        """False if the worktree is not there, which may be an earlier removal's doing."""
        try:
            found = await self._target.call(
                removal.InspectRemoval(actor.record.checkout, request.discard, request.seen)
            )
        except IcodeError as error:
            if error.code != "WORKTREE_MISSING" or any(each.record.active for each in self._roster.family(actor)):
                raise
            return False
        if refusal := found.refusal:
            raise IcodeError(refusal.code, refusal.message, refusal.remedy, **refusal.details)
        return True

    async def _end_processes(self, actor: SessionActor) -> None:
        """Those too that a terminal which has ended left running, as a setup does that starts a server."""
        for each in self._roster.family(actor):
            await self._lifetime.halt(each)
        await self._require_ended(actor, or_stop=False)

    async def _tear_down(self, actor: SessionActor, command: str) -> None:
        terminal = await self._sides.start(actor, "teardown", [command])
        if failure := await self._sides.failure(terminal):
            raise IcodeError("TEARDOWN_FAILED", failure, "Nothing was removed. Mend it, or remove with --no-teardown.")
        await self._end_processes(actor)

    async def _record(self, actor: SessionActor, removed: Removed) -> None:
        def change(record: Record) -> Record:
            trashed = f"Ignored files ({len(removed.trashed)}) are in the trash, at {removed.trash}."
            remarks = (trashed,) if removed.trashed else ()
            now = datetime.now(UTC)
            return evolve(record, state="removed", kept_until=removed.kept_until, since=now, remarks=remarks)

        await self._drop_sides(actor)
        await actor.mailbox.ask(Amend(change, _event("removed", actor.record, checkpoint=removed.checkpoint.id)))

    async def _drop_sides(self, actor: SessionActor) -> None:
        for side in self._roster.sides(actor):
            await self._sides.drop(side)

    async def _release(self, actor: SessionActor) -> None:
        await actor.mailbox.ask(Amend(lambda record: evolve(record, removing=False)))
        await self._roster.look_for_worktrees([actor])


def _claimed(record: Record) -> Record:
    require_usable(record)
    return evolve(record, removing=True)


def _back(restored: Restored, record: Record) -> Record:
    return evolve(record, checkout=evolve(record.checkout, branch=restored.branch), remarks=tuple(restored.notes))


def _restored(restored: Restored, port: int, record: Record) -> Record:
    if record.state != "removed":
        return _back(restored, record)
    record = evolve(_back(restored, record), port=port, kept_until=None, since=datetime.now(UTC))
    return evolve(record, state="setup_failed" if record.setup_failure else "asleep")


def _live(actors: list[SessionActor]) -> IcodeError:
    ids = [actor.record.id for actor in actors]
    return IcodeError(
        "SESSION_LIVE", f"Still running: {', '.join(ids)}.", "Stop it first, or pass --stop.", sessions=ids
    )


def _event(what: str, record: Record, **details: str) -> NewEvent:
    return NewEvent(f"session.{what}", record.project, record.id, {"branch": record.checkout.branch, **details})
