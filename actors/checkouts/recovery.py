"""Bringing a checkout back: after its removal, or when its worktree has gone missing."""

from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import trio
from attrs import evolve

from actors.checkouts.ports import Ports
from actors.checkouts.sides import SideTerminals
from actors.sessions.actor import SessionActor
from actors.sessions.commands import Amend
from actors.sessions.lifecycle import session_event
from actors.sessions.record import Record, require_usable
from actors.sessions.roster import Roster
from actors.targets.service import Targets
from protocol import removal, undo
from protocol.errors import IcodeError, Unreachable
from protocol.removal import Restored
from protocol.sessions import Session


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
        was_connected = actor.target.connected
        with trio.CancelScope(shield=True):
            try:
                await self._restore(actor)
            except Unreachable as error:
                if not was_connected:
                    raise
                self._targets.in_background(
                    actor.target, f"restoring of {actor.record.id}", partial(self._restore, actor)
                )
                raise Unreachable(error.code, error.message, "It is restored once that is back.") from None
        return (await self._roster.look_afresh([actor]))[0]

    async def _restore(self, actor: SessionActor) -> None:
        restored = await actor.target.call(removal.RestoreCheckout(actor.record.checkout, actor.target.trash))
        restored = await self._with_advice(actor.record, restored)
        async with self._ports.block(actor.target, actor.record.port) as port:
            await actor.mailbox.ask(Amend(partial(_restored, restored, port), session_event("restored", actor.record)))

    async def repair(self, request: undo.RepairSession) -> Session:
        actor = self._roster.session(request.session)
        require_usable(actor.record)
        await self._roster.look_for_worktrees([actor])
        if not actor.missing:
            raise IcodeError("BAD_STATE", f"The worktree of {actor.record.id} is there, so there is nothing to repair.")
        with trio.CancelScope(shield=True):
            repaired = await actor.target.call(removal.RepairCheckout(actor.record.checkout, actor.target.trash))
            repaired = await self._with_advice(actor.record, repaired)
            await actor.mailbox.ask(Amend(partial(_back, repaired), session_event("repaired", actor.record)))
        return (await self._roster.look_afresh([actor]))[0]

    async def _with_advice(self, record: Record, restored: Restored) -> Restored:
        with suppress(IcodeError):
            recipe = await self._sides.recipe(record)
            if recipe.setup or recipe.copy:
                advice = "Dependencies and copied files may be missing. Run setup again to get them."
                return evolve(restored, notes=[*restored.notes, advice])
        return restored


def _back(restored: Restored, record: Record) -> Record:
    return evolve(record, checkout=evolve(record.checkout, branch=restored.branch), remarks=tuple(restored.notes))


def _restored(restored: Restored, port: int, record: Record) -> Record:
    if record.state != "removed":
        return _back(restored, record)
    record = evolve(_back(restored, record), port=port, kept_until=None, discarded=False, since=datetime.now(UTC))
    return evolve(record, state="setup_failed" if record.setup_failure else "asleep")
