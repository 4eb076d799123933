"""Removing a session's checkout, and forgetting the session."""

import logging
import math
from contextlib import suppress
from datetime import UTC, datetime

import trio
from attrs import evolve

from actors.checkouts.lifetime import Lifetime
from actors.checkouts.sides import SideTerminals, command_of
from actors.files.table import unsaved_paths
from actors.sessions import table
from actors.sessions.actor import SessionActor
from actors.sessions.commands import Amend, Conclude
from actors.sessions.lifecycle import session_event
from actors.sessions.record import Record, require_usable
from actors.sessions.roster import Roster
from actors.store import events
from actors.store.store import Store
from actors.targets.host_link import PROCESS_SECONDS
from actors.targets.service import Targets
from actors.targets.target import Target
from hostd.checkout.removal.guards import worktree_held
from protocol import removal, undo
from protocol.checkout import FindMissing
from protocol.errors import IcodeError
from protocol.host import ForgetTerminal
from protocol.machine import FindStrangers, Root
from protocol.phrases import first_few
from protocol.removal import Inspection
from protocol.sessions import Session

log = logging.getLogger(__name__)


class Removals:
    def __init__(
        self, store: Store, targets: Targets, roster: Roster, sides: SideTerminals, lifetime: Lifetime
    ) -> None:
        self._store = store
        self._targets = targets
        self._roster = roster
        self._sides = sides
        self._lifetime = lifetime

    async def inspect(self, request: undo.InspectSession) -> Inspection:
        record = self._roster.session(request.session).record
        require_usable(record)
        return await self._inspect(record, undo.RemoveSession(record.id))

    async def remove(self, request: undo.RemoveSession) -> Session:
        actor = self._roster.session(request.session)
        _require_unowned(actor.record)
        if actor.record.state == "preparing":
            raise _live([actor])
        with trio.CancelScope(shield=True):
            await actor.mailbox.ask(Amend(_claimed))  # from here on nothing starts in the checkout
        deleting = False
        try:
            await self._require_ended(actor, or_stop=request.stop)
            # A refusal that can be foreseen must not cost the running agent, nor run the teardown.
            tears_down = await self._foresee(actor, request) and request.teardown
            if tears_down:
                await self._teardown_command(actor)
            with trio.CancelScope(shield=True):
                await self._end_processes(actor)
            # If the asker is gone by now, it most likely ran in one of those terminals, and still wants this done.
            with trio.CancelScope(shield=trio.current_effective_deadline() == -math.inf):
                if tears_down:
                    await self._tear_down(actor)
                with trio.CancelScope(shield=True):
                    typed = await self._store.read(unsaved_paths, actor.record.id)  # since the last look
                    if typed and not request.discard:
                        await self._foresee(actor, request)
                    deleting = True
                    await self._delete(actor, request)
        finally:
            with trio.CancelScope(shield=True):
                unknown = deleting and actor.record.state != "removed" and not actor.target.connected
                await (self._settle_when_connected(actor) if unknown else self._release(actor))
        return self._roster.view(actor)

    async def settle_interrupted(self, actors: list[SessionActor]) -> None:
        """A removal that had begun to delete is finished; any other is called off."""
        for actor in [actor for actor in actors if actor.record.removing]:
            await self._settle_when_connected(actor)

    async def _settle_when_connected(self, actor: SessionActor) -> None:
        async def settle() -> None:
            try:
                if await actor.target.call(FindMissing([actor.record.checkout])):
                    await self._delete(actor, undo.RemoveSession(actor.record.id))
            except IcodeError as error:
                if actor.target.has_cut_short(error):
                    raise
                log.warning("the removal of %s could not be finished: %s", actor.record.id, error)
            await self._release(actor)

        await self._targets.when_connected(actor.target, f"removal of {actor.record.id}", settle)

    async def forget(self, request: undo.ForgetSession) -> Session:
        actor = self._roster.session(request.session)
        _require_unowned(actor.record)
        if any(each.record.active for each in self._roster.family(actor)):
            await self._require_ended(actor, or_stop=request.stop)
        if actor.record.discarded and not request.confirmed:
            raise IcodeError(
                "CONFIRMATION_REQUIRED",
                f"The checkpoints of {actor.record.id} may hold the only copy of the work that was discarded.",
                "To drop them for good, pass --yes. Otherwise they expire by themselves.",
            )
        if not request.confirmed and (unsaved := await self._store.read(unsaved_paths, actor.record.id)):
            message = f"The editor holds the only copy of what was typed into {first_few(unsaved)}."
            raise IcodeError("CONFIRMATION_REQUIRED", message, "Save it, or pass --yes to drop it for good.")
        with trio.CancelScope(shield=True):
            if actor.record.state != "removed":
                await actor.mailbox.ask(Amend(_claimed))
            try:
                await self._lifetime.halt(actor)
                await self._drop_sides(actor)
                await self._targets.call(removal.ForgetCheckout(actor.record.checkout, actor.target.trash))
                await self._sides.drop(actor)
            except IcodeError:
                await self._release(actor)
                raise
            await self._store.conclude(events.append, session_event("session.forgotten", actor.record))
        return evolve(actor.view(), state="removed", kept_until=None)

    async def expire(self, target: Target) -> None:
        """Deletes what has been kept long enough, and the records that it belonged to."""
        repositories = await self._store.read(table.repositories, target.name)
        if not (repositories or target is self._targets.local):  # a guest is not woken for nothing
            return
        expired = await target.call(removal.ExpireRemoved(target.trash, repositories))
        for actor in self._roster.owners_on(target):
            if actor.record.state == "removed" and actor.record.checkout.id in expired:
                await self._sides.drop(actor)

    async def _require_ended(self, actor: SessionActor, *, or_stop: bool) -> None:
        running = {terminal.session for terminal in await actor.target.host.terminals() if terminal.running}
        family = self._roster.family(actor)
        await self._roster.look_afresh(family)
        live = [each for each in family if each.record.active or each.record.id in running]
        if live and not or_stop:
            raise _live(live)

    async def _inspect(self, record: Record, request: undo.RemoveSession) -> Inspection:
        unsaved = await self._store.read(unsaved_paths, record.id)
        return await self._targets.call(removal.InspectRemoval(record.checkout, request.discard, request.seen, unsaved))

    async def _foresee(self, actor: SessionActor, request: undo.RemoveSession) -> bool:
        """False if the worktree is not there, which may be an earlier removal's doing."""
        try:
            found = await self._inspect(actor.record, request)
        except IcodeError as error:
            if error.code != "WORKTREE_MISSING" or any(each.record.active for each in self._roster.family(actor)):
                raise
            return False
        if refusal := found.refusal:
            raise refusal.as_error()
        runs = [each.record.run for each in self._roster.family(actor)]
        ours = [Root(run.pid, run.started_at) for run in runs if run.pid]
        pids = [holder.pid for holder in found.facts.holders]
        strangers = pids and await actor.target.call(FindStrangers(pids, ours, actor.record.port))
        if holders := [holder for holder in found.facts.holders if holder.pid in strangers]:
            raise worktree_held(holders)
        return True

    async def _end_processes(self, actor: SessionActor) -> None:
        """Those too that a terminal which has ended left running, as a setup does that starts a server."""
        for each in self._roster.family(actor):
            with suppress(IcodeError):  # it may have been closed meanwhile; the host is asked below
                await self._lifetime.halt(each)
        await self._require_ended(actor, or_stop=False)

    async def _teardown_command(self, actor: SessionActor) -> str | None:
        return command_of(await self._sides.recipe(actor.record), "teardown", actor.record)

    async def _tear_down(self, actor: SessionActor) -> None:
        if not (command := await self._teardown_command(actor)):  # again, now that no agent can change its script
            return
        with trio.CancelScope(shield=True):
            terminal = await self._sides.start(actor, "teardown", [command])
        if failure := await self._sides.failure(terminal):
            raise IcodeError("TEARDOWN_FAILED", failure, "Nothing was removed. Mend it, or remove with --no-teardown.")
        await self._end_processes(actor)

    async def _delete(self, actor: SessionActor, request: undo.RemoveSession) -> None:
        checkout, trash = actor.record.checkout, actor.target.trash
        removed = await self._targets.call(removal.RemoveCheckout(checkout, trash, request.discard, request.seen))

        def change(record: Record) -> Record:
            trashed = f"Ignored files ({len(removed.trashed)}) are in the trash, at {removed.trash}."
            remarks = [trashed] if removed.trashed else []
            if removed.branch != checkout.branch:
                remarks += [f"{checkout.branch} was gone, and HEAD was on {removed.branch or 'no branch'}."]
            record = evolve(record, remarks=tuple(remarks), since=datetime.now(UTC))
            discarded = removed.checkpoint.reason == "discard"
            return evolve(record, state="removed", kept_until=removed.kept_until, discarded=discarded)

        await self._drop_sides(actor)
        event = session_event("session.removed", actor.record, checkpoint=removed.checkpoint.id)
        await actor.mailbox.ask(Conclude(change, event))
        with suppress(IcodeError):  # or the host would list it for as long as it can be restored
            await actor.target.host.call(ForgetTerminal(actor.record.id, keep_saved=True), PROCESS_SECONDS)

    async def _drop_sides(self, actor: SessionActor) -> None:
        for side in self._roster.sides(actor):
            await self._sides.drop(side)

    async def _release(self, actor: SessionActor) -> None:
        for teardown in self._sides.of_kind(actor, "teardown"):
            with suppress(IcodeError):
                await self._lifetime.halt(teardown)
        await actor.mailbox.ask(Conclude(lambda record: evolve(record, removing=False)))
        await self._roster.look_for_worktrees([actor])


def _require_unowned(record: Record) -> None:
    if record.in_use and record.state != "removed":
        remedy = f"Accept, reject or cancel the task, then run `icode task clean {record.task}`."
        raise IcodeError("TASK_SESSION", f"{record.id} is in use by the task {record.task}.", remedy, task=record.task)


def _claimed(record: Record) -> Record:
    require_usable(record)
    _require_unowned(record)
    return evolve(record, removing=True, restoring=False)


def _live(actors: list[SessionActor]) -> IcodeError:
    ids = [actor.record.id for actor in actors]
    return IcodeError(
        "SESSION_LIVE", f"Still running: {', '.join(ids)}.", "Stop it first, or pass --stop.", sessions=ids
    )
