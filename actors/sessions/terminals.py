"""Relays terminal traffic between viewers and the host."""

from attrs import evolve

from actors.sessions.roster import Roster
from actors.targets.target import Target
from protocol.images import StoreImage
from protocol.server import Emit
from protocol.terminal import Attach, ReadScreen, Resize, ScreenText, TerminalItem, WriteInput


class Terminals:
    def __init__(self, target: Target, roster: Roster) -> None:
        self._target = target
        self._host = target.host
        self._roster = roster

    async def attach(self, request: Attach, emit: Emit[TerminalItem]) -> None:
        await self._host.subscribe(evolve(request, session=self.full_id(request.session)), emit)

    async def steer(self, request: WriteInput | Resize) -> None:
        await self._host.call(evolve(request, session=self.full_id(request.session)))

    async def read(self, request: ReadScreen) -> ScreenText:
        return await self._host.call(evolve(request, session=self.full_id(request.session)))

    async def store_image(self, request: StoreImage) -> str:
        return await self._target.call(request)

    def full_id(self, session: str) -> str:
        return self._roster.find(session).record.id
