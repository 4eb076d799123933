"""How news comes up the layers when it matters what has changed. Marks on one thing coalesce."""

from actors.toolkit.pulse import Pulse


class Marks:
    """For one reader."""

    def __init__(self) -> None:
        self._marked: dict[str, None] = {}
        self._added = Pulse()

    def add(self, *ids: str) -> None:
        self._marked |= dict.fromkeys(ids)
        self._added.notify()

    async def take(self) -> list[str]:
        while not self._marked:
            await self._added.next().wait()
        taken, self._marked = list(self._marked), {}
        return taken
