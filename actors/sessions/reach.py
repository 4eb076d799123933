"""Takes a request about a session to the target, with the session's checkout."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

from actors.sessions.record import require_checkout, require_usable
from actors.sessions.roster import Roster
from actors.targets.service import Targets
from protocol.checkout import Checkout
from protocol.errors import IcodeError
from protocol.messages import Request, Subscription
from protocol.server import Emit

T = TypeVar("T")


class Reach:
    def __init__(self, targets: Targets, roster: Roster) -> None:
        self._targets = targets
        self._roster = roster

    def trash(self, session: str) -> str:
        return self._roster.owner(session).target.trash

    async def ask(self, session: str, request: Callable[[Checkout], Request[T]]) -> T:
        async with self._checkout(session) as where:
            return await self._targets.of(where).call(request(where))

    async def alter(self, session: str, request: Callable[[Checkout], Request[T]]) -> T:
        """For one that changes the checkout."""
        require_usable(self._roster.owner(session).record)
        return await self.ask(session, request)

    async def follow(self, session: str, subscription: Callable[[Checkout], Subscription[T]], emit: Emit[T]) -> None:
        async with self._checkout(session) as where:
            await self._targets.of(where).subscribe(subscription(where), emit)

    @asynccontextmanager
    async def _checkout(self, session: str) -> AsyncIterator[Checkout]:
        actor = self._roster.owner(session)
        require_checkout(actor.record)
        try:
            yield actor.record.checkout
        except (IcodeError, ExceptionGroup):
            await self._roster.look_for_worktrees([actor])  # so that every list shows it, if that was the cause
            raise
