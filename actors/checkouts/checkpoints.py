"""A session's checkpoints: listing them, taking one, and rewinding."""

from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import cast

import trio
from attrs import evolve

from actors.sessions.between_turns import require_between_turns
from actors.sessions.commands import Amend, Perform, Sync
from actors.sessions.lifecycle import session_event
from actors.sessions.record import Record, require_usable
from actors.sessions.roster import Roster
from actors.sessions.turns import after_persons_step
from actors.targets.service import Targets
from actors.targets.target import Target
from protocol import checkpoints, undo
from protocol.checkout import Checkout
from protocol.checkpoints import Checkpoint, Rewound
from protocol.errors import IcodeError


class Checkpoints:
    def __init__(self, targets: Targets, roster: Roster) -> None:
        self._targets = targets
        self._roster = roster

    async def all(self, request: undo.ListCheckpoints) -> list[Checkpoint]:
        actor = self._roster.owner(request.session)
        await actor.mailbox.ask(Sync())  # a turn that has just ended gets its checkpoint first
        return await self._targets.call(checkpoints.ReadCheckpoints(actor.record.checkout))

    async def save(self, request: undo.SaveCheckpoint) -> Checkpoint:
        taken = await self._targets.call(checkpoints.TakeCheckpoint(self._checkout(request.session), "manual"))
        await self._log(request.session, "session.checkpointed", checkpoint=taken.id)
        return taken

    async def rewind(self, request: undo.RewindSession) -> Rewound:
        actor = self._roster.session(request.session)

        async def rewind(record: Record) -> Rewound:
            await require_between_turns(record, actor.target)
            trash = actor.target.trash
            return await self._targets.call(
                checkpoints.RewindCheckout(record.checkout, request.checkpoint, trash, request.seen)
            )

        with trio.CancelScope(shield=True):
            rewound = cast(Rewound, await actor.mailbox.ask(Perform(rewind)))
            await actor.mailbox.ask(Amend(partial(_half_rewound, "")))
            await self._log(request.session, "session.rewound", checkpoint=rewound.to.id, undo=rewound.undo.id)
        return rewound

    async def settle_interrupted(self, target: Target) -> None:
        """For the rewinds that a crash or a lost link has cut short."""
        for actor in self._roster.owners_on(target):
            with suppress(IcodeError):
                require_usable(actor.record)
                if advice := await self._targets.call(checkpoints.SettleRewind(actor.record.checkout, target.trash)):
                    await actor.mailbox.ask(Amend(partial(_half_rewound, advice)))

    def _checkout(self, session: str) -> Checkout:
        record = self._roster.owner(session).record
        require_usable(record)
        return record.checkout

    async def _log(self, session: str, kind: str, **details: str) -> None:
        actor = self._roster.owner(session)
        change = partial(after_persons_step, now=datetime.now(UTC), checkpointed=True)
        await actor.mailbox.ask(Amend(change, session_event(kind, actor.record, **details)))


def _half_rewound(advice: str, record: Record) -> Record:
    return evolve(record, turn=evolve(record.turn, half_rewound=advice))
