"""Gives each checkout a block of ports that no other has."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio

from actors.sessions import table
from actors.store.store import Store
from actors.targets.target import Target
from protocol.machine import FindPortBlock


class Ports:
    def __init__(self, store: Store, target: Target) -> None:
        self._store = store
        self._target = target
        self._turn = trio.Lock()

    @asynccontextmanager
    async def block(self, preferred: int | None = None) -> AsyncIterator[int]:
        """Its first port. Store it before leaving, since the next caller then looks at what is stored."""
        async with self._turn:
            taken = await self._store.read(table.ports_in_use)
            yield preferred if preferred and preferred not in taken else await self._target.call(FindPortBlock(taken))
