"""Relays terminal traffic between viewers and the host."""

from attrs import evolve

from actors.sessions.roster import Roster
from protocol.images import StoreImage
from protocol.server import Emit
from protocol.terminal import Attach, ReadScreen, Resize, ScreenText, TerminalItem, WriteInput


class Terminals:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster

    async def attach(self, request: Attach, emit: Emit[TerminalItem]) -> None:
        actor = self._roster.find(request.session)
        await actor.target.host.subscribe(evolve(request, session=actor.record.id), emit)

    async def steer(self, request: WriteInput | Resize) -> None:
        actor = self._roster.find(request.session)
        await actor.target.host.call(evolve(request, session=actor.record.id))

    async def read(self, request: ReadScreen) -> ScreenText:
        actor = self._roster.find(request.session)
        return await actor.target.host.call(evolve(request, session=actor.record.id))

    async def store_image(self, session: str, request: StoreImage) -> str:
        return await self._roster.find(session).target.call(request)

    def full_id(self, session: str) -> str:
        return self._roster.find(session).record.id
