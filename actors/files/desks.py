"""Each session's desk, lent to one request at a time."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio
from attrs import Factory, define

from actors.files import table
from actors.files.desk import Desk
from actors.sessions.roster import Roster
from actors.store.store import Store
from actors.toolkit.pulse import Pulse


@define
class Held:
    session: str
    desk: Desk
    texts: dict[str, bytes] = Factory(dict)  # new ones, by their drafts' ids


class Desks:
    def __init__(self, store: Store, roster: Roster) -> None:
        self.changed: defaultdict[str, Pulse] = defaultdict(Pulse)
        self._store = store
        self._roster = roster
        self._turns: defaultdict[str, trio.StrictFIFOLock] = defaultdict(trio.StrictFIFOLock)
        self._writers: defaultdict[str, trio.StrictFIFOLock] = defaultdict(trio.StrictFIFOLock)

    def id_of(self, session: str) -> str:
        return self._roster.owner(session).record.id

    async def read(self, session: str) -> Desk:
        return await self._store.read(table.load, self.id_of(session))

    async def text(self, draft: str) -> bytes:
        return await self._store.read(table.text, draft)

    @asynccontextmanager
    async def writing(self, session: str) -> AsyncIterator[None]:
        """For one change on disk at a time. It may wait long for git, so the desk is held only before and after."""
        with trio.CancelScope(shield=True):
            async with self._writers[self.id_of(session)]:
                yield

    @asynccontextmanager
    async def hold(self, session: str) -> AsyncIterator[Held]:
        """What the block leaves is stored. A client that goes away does not cut it short."""
        id = self.id_of(session)
        with trio.CancelScope(shield=True):
            async with self._turns[id]:
                held = Held(id, before := await self.read(id))
                yield held
                if held.desk != before:
                    await self._store.write(table.save, id, held.desk, held.texts)
                    self.changed[id].notify()
