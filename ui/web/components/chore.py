"""Work that is done again whenever it is asked for, one run at a time."""

import asyncio
from collections.abc import Awaitable, Callable

from ui.web.components.basics import Box


class Chore:
    """So an agent who writes without pause neither starves it nor reorders its answers."""

    def __init__(self, owner: Box, work: Callable[[], Awaitable[object]]) -> None:
        self._work = work
        self._due = asyncio.Event()
        self._waiting: list[asyncio.Event] = []
        owner.start(self._run)

    def ask(self) -> None:
        self._due.set()

    async def afresh(self) -> None:
        """Returns after a run that began after this call."""
        self._waiting.append(done := asyncio.Event())
        self.ask()
        await done.wait()

    async def _run(self) -> None:
        while await self._due.wait():
            self._due.clear()
            waiting, self._waiting = self._waiting, []
            await self._work()
            for done in waiting:
                done.set()
