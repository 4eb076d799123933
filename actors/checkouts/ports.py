"""Gives each checkout a block of ports that no other has."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio

from actors.sessions import table
from actors.store.store import Store
from actors.targets.target import Target
from protocol.machine import FindPortBlock


class Ports:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._turns = defaultdict[Target, trio.Lock](trio.Lock)

    @asynccontextmanager
    async def block(self, target: Target, preferred: int | None = None) -> AsyncIterator[int]:
        """Its first port. Store it before leaving, since the next caller then looks at what is stored."""
        async with self._turns[target]:
            taken = await self._store.read(table.ports_in_use)
            yield preferred if preferred and preferred not in taken else await target.call(FindPortBlock(taken))
