"""A session's changes: each request goes to the target, with the session's checkout."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

from actors.sessions.record import require_checkout
from actors.sessions.roster import Roster
from actors.targets.target import Target
from protocol import changes, source_control
from protocol import checkout_review as asked
from protocol.changes import Changes, ImagePart, Patch
from protocol.checkout import Checkout
from protocol.errors import IcodeError
from protocol.messages import Request, Subscription
from protocol.server import Emit
from protocol.source_control import Conflict, History, Status

T = TypeVar("T")


class Reading:
    def __init__(self, target: Target, roster: Roster) -> None:
        self._target = target
        self._roster = roster

    async def status(self, request: source_control.ReadStatus) -> Status:
        return await self.ask(request.session, asked.CheckoutStatus)

    async def files(self, request: changes.ListChanges) -> Changes:
        return await self.ask(request.session, lambda where: asked.CheckoutChanges(where, request.scope))

    async def patch(self, request: changes.ReadPatch) -> Patch:
        return await self.ask(request.session, lambda where: asked.CheckoutPatch(where, request.scope))

    async def image(self, request: changes.ReadImage, emit: Emit[ImagePart]) -> None:
        await self.follow(
            request.session, lambda where: asked.CheckoutImage(where, request.subject, request.side), emit
        )

    async def history(self, request: source_control.ReadHistory) -> History:
        return await self.ask(request.session, lambda where: asked.CheckoutHistory(where, request.page))

    async def message(self, request: source_control.ReadMessage) -> str:
        return await self.ask(request.session, lambda where: asked.CheckoutMessage(where, request.commit))

    async def conflict(self, request: source_control.ReadConflict) -> Conflict:
        return await self.ask(request.session, lambda where: asked.CheckoutConflict(where, request.path))

    async def ask(self, session: str, request: Callable[[Checkout], Request[T]]) -> T:
        async with self._checkout(session) as where:
            return await self._target.call(request(where))

    async def follow(self, session: str, subscription: Callable[[Checkout], Subscription[T]], emit: Emit[T]) -> None:
        async with self._checkout(session) as where:
            await self._target.subscribe(subscription(where), emit)

    @asynccontextmanager
    async def _checkout(self, session: str) -> AsyncIterator[Checkout]:
        actor = self._roster.owner(session)
        require_checkout(actor.record)
        try:
            yield actor.record.checkout
        except (IcodeError, ExceptionGroup):
            await self._roster.look_for_worktrees([actor])  # so that every list shows it, if that was the cause
            raise
