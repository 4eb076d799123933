"""A session's changes: each request goes to the target, with the session's checkout."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime

import trio
from attrs import evolve

from actors.sessions.commands import Amend
from actors.sessions.record import require_checkout, require_usable
from actors.sessions.roster import Roster
from actors.store.events import NewEvent
from actors.targets.target import Target
from protocol import changes, checkout
from protocol.changes import Changes, Commit, FileDiff, Patch
from protocol.checkout import Checkout
from protocol.errors import IcodeError
from protocol.server import Emit


class SessionChanges:
    def __init__(self, target: Target, roster: Roster) -> None:
        self._target = target
        self._roster = roster

    async def list(self, request: changes.ListChanges) -> Changes:
        async with self._checkout(request.session) as where:
            return await self._target.call(checkout.CheckoutChanges(where))

    async def watch(self, request: changes.WatchChanges, emit: Emit[Changes]) -> None:
        async with self._checkout(request.session) as where:
            await self._target.subscribe(checkout.WatchCheckout(where), emit)

    async def diff(self, request: changes.ReadDiff) -> FileDiff:
        async with self._checkout(request.session) as where:
            return await self._target.call(checkout.CheckoutDiff(where, request.path, request.old_path))

    async def patch(self, request: changes.ReadPatch) -> Patch:
        async with self._checkout(request.session) as where:
            return await self._target.call(checkout.CheckoutPatch(where))

    async def commit(self, request: changes.CommitSession) -> Commit:
        actor = self._roster.owner(request.session)
        require_usable(actor.record)
        async with self._checkout(request.session) as where:
            commit = await self._target.call(checkout.CommitCheckout(where, request.message, request.everything))
        details = {"commit": commit.commit, "subject": commit.subject}
        event = NewEvent("session.committed", actor.record.project, actor.record.id, details, task=actor.record.task)
        with trio.CancelScope(shield=True):
            await actor.mailbox.ask(Amend(lambda record: evolve(record, active_at=datetime.now(UTC)), event))
        return commit

    @asynccontextmanager
    async def _checkout(self, session: str) -> AsyncIterator[Checkout]:
        actor = self._roster.owner(session)
        require_checkout(actor.record)
        try:
            yield actor.record.checkout
        except (IcodeError, ExceptionGroup):
            await self._roster.look_for_worktrees([actor])  # so that every list shows it, if that was the cause
            raise
