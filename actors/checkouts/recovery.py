"""Bringing a checkout back: after its removal, or when its worktree has gone missing."""

from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import trio
from attrs import evolve

from actors.checkouts.ports import Ports
from actors.checkouts.sides import SideTerminals
from actors.sessions.actor import SessionActor
from actors.sessions.commands import Amend, Conclude
from actors.sessions.lifecycle import session_event
from actors.sessions.record import Record, require_usable
from actors.sessions.roster import Roster
from actors.targets.service import Targets
from protocol import removal, undo
from protocol.errors import DiskFull, IcodeError, Unreachable
from protocol.removal import Restored
from protocol.sessions import Session

How = type[removal.RestoreCheckout | removal.RepairCheckout]


class Recovery:
    def __init__(self, targets: Targets, roster: Roster, sides: SideTerminals, ports: Ports) -> None:
        self._targets = targets
        self._roster = roster
        self._sides = sides
        self._ports = ports

    async def restore(self, request: undo.RestoreSession) -> Session:
        actor = self._roster.session(request.session)
        await self._roster.look_for_worktrees([actor])
        if actor.record.removing or not (actor.record.state == "removed" or actor.missing):  # or removed half way
            raise IcodeError("BAD_STATE", f"{actor.record.id} is not removed.")
        return await self._bring_back(actor, removal.RestoreCheckout, "session.restored")

    async def repair(self, request: undo.RepairSession) -> Session:
        actor = self._roster.session(request.session)
        require_usable(actor.record)
        await self._roster.look_for_worktrees([actor])
        if not actor.missing:
            raise IcodeError("BAD_STATE", f"The worktree of {actor.record.id} is there, so there is nothing to repair.")
        return await self._bring_back(actor, removal.RepairCheckout, "session.repaired")

    def settle_interrupted(self, actors: list[SessionActor]) -> None:
        """A worktree that is half written would pass for one whose files were deleted."""
        for actor in [actor for actor in actors if actor.record.restoring]:
            if actor.record.state == "removed":
                self._go_on_later(actor, removal.RestoreCheckout, "session.restored")
            else:  # a repair also takes back a removal that got half way
                self._go_on_later(actor, removal.RepairCheckout, "session.repaired")

    async def _bring_back(self, actor: SessionActor, how: How, done: str) -> Session:
        was_connected = actor.target.connected
        with trio.CancelScope(shield=True):
            await actor.mailbox.ask(Amend(lambda record: evolve(record, restoring=was_connected)))
            try:
                await self._carry_out(actor, how, done)
            except (Unreachable, DiskFull) as error:
                if not was_connected:
                    raise
                self._go_on_later(actor, how, done)
                until = "there is room" if isinstance(error, DiskFull) else "that is back"
                remedy = f"It is {done.removeprefix('session.')} once {until}."
                raise type(error)(error.code, error.message, remedy) from None
        return (await self._roster.look_afresh([actor]))[0]

    def _go_on_later(self, actor: SessionActor, how: How, done: str) -> None:
        async def go_on() -> None:
            if actor.record.restoring and not actor.mailbox.closed:  # unless the person was faster, or forgot it
                await self._carry_out(actor, how, done)
                await self._roster.look_for_worktrees([actor])

        self._targets.in_background(actor.target, f"restoring of {actor.record.id}", go_on)

    async def _carry_out(self, actor: SessionActor, how: How, done: str) -> None:
        try:
            restored = await actor.target.call(how(actor.record.checkout, actor.target.trash))
        except (Unreachable, DiskFull):
            raise
        except IcodeError:
            await actor.mailbox.ask(Conclude(lambda record: evolve(record, restoring=False)))
            raise
        restored, event = await self._with_advice(actor.record, restored), session_event(done, actor.record)
        if actor.record.state != "removed":
            await actor.mailbox.ask(Conclude(partial(_back, restored), event))
            return
        async with self._ports.block(actor.target, actor.record.port) as port:
            await actor.mailbox.ask(Conclude(partial(_restored, restored, port), event))

    async def _with_advice(self, record: Record, restored: Restored) -> Restored:
        with suppress(IcodeError):
            recipe = await self._sides.recipe(record)
            if recipe.setup or recipe.copy:
                advice = "Dependencies and copied files may be missing. Run setup again to get them."
                return evolve(restored, notes=[*restored.notes, advice])
        return restored


def _back(restored: Restored, record: Record) -> Record:
    checkout = evolve(record.checkout, branch=restored.branch)
    return evolve(record, checkout=checkout, remarks=tuple(restored.notes), restoring=False)


def _restored(restored: Restored, port: int, record: Record) -> Record:
    if record.state != "removed":
        return _back(restored, record)
    record = evolve(_back(restored, record), port=port, kept_until=None, discarded=False, since=datetime.now(UTC))
    return evolve(record, state="setup_failed" if record.setup_failure else "asleep")
