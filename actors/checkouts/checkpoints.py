"""A session's checkpoints: listing them, the changes of one turn, and rewinding."""

from datetime import UTC, datetime
from typing import cast

import trio
from attrs import evolve

from actors.sessions.commands import Amend, Perform, Sync
from actors.sessions.lifecycle import session_event
from actors.sessions.record import Record, require_usable
from actors.sessions.roster import Roster
from actors.sessions.turns import IN_TURN
from actors.targets.target import Target
from protocol import checkpoints, undo
from protocol.changes import Changes, FileDiff, Patch
from protocol.checkout import Checkout
from protocol.checkpoints import Checkpoint, Rewound
from protocol.errors import IcodeError


class Checkpoints:
    def __init__(self, target: Target, roster: Roster) -> None:
        self._target = target
        self._roster = roster

    async def all(self, request: undo.ListCheckpoints) -> list[Checkpoint]:
        actor = self._roster.owner(request.session)
        await actor.mailbox.ask(Sync())  # a turn that has just ended gets its checkpoint first
        return await self._target.call(checkpoints.ReadCheckpoints(actor.record.checkout))

    async def save(self, request: undo.SaveCheckpoint) -> Checkpoint:
        taken = await self._target.call(checkpoints.TakeCheckpoint(self._checkout(request.session), "manual"))
        await self._tell(request.session, "checkpointed", checkpoint=taken.id)
        return taken

    async def changes(self, request: undo.ListTurnChanges) -> Changes:
        return await self._target.call(checkpoints.TurnChanges(self._checkout(request.session), request.checkpoint))

    async def patch(self, request: undo.ReadTurnPatch) -> Patch:
        return await self._target.call(checkpoints.TurnPatch(self._checkout(request.session), request.checkpoint))

    async def diff(self, request: undo.ReadTurnDiff) -> FileDiff:
        checkout = self._checkout(request.session)
        return await self._target.call(
            checkpoints.TurnDiff(checkout, request.checkpoint, request.path, request.old_path)
        )

    async def rewind(self, request: undo.RewindSession) -> Rewound:
        actor = self._roster.session(request.session)

        async def rewind(record: Record) -> Rewound:
            require_usable(record)
            if record.running:
                await self._target.host.terminals()  # without the host, a turn may have begun unseen
            if record.agent.activity in IN_TURN or record.state == "setting_up":
                doing = "being set up" if record.state == "setting_up" else "in the middle of a turn"
                raise IcodeError("SESSION_BUSY", f"{record.id} is {doing}.", "Wait for that, or interrupt it.")
            trash = self._target.trash
            return await self._target.call(
                checkpoints.RewindCheckout(record.checkout, request.checkpoint, trash, request.seen)
            )

        with trio.CancelScope(shield=True):
            rewound = cast(Rewound, await actor.mailbox.ask(Perform(rewind)))
            await self._tell(request.session, "rewound", checkpoint=rewound.to.id, undo=rewound.undo.id)
        return rewound

    def _checkout(self, session: str) -> Checkout:
        record = self._roster.owner(session).record
        require_usable(record)
        return record.checkout

    async def _tell(self, session: str, what: str, **details: str) -> None:
        actor = self._roster.owner(session)

        def change(record: Record) -> Record:
            return evolve(record, active_at=datetime.now(UTC), turn=evolve(record.turn, saved=record.turn.saved + 1))

        await actor.mailbox.ask(Amend(change, session_event(what, actor.record, **details)))
