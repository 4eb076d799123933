"""A session's changes: each request goes to the target, with the session's checkout."""

from actors.sessions.reach import Reach
from protocol import changes, source_control
from protocol import checkout_review as asked
from protocol.changes import Changes, ImagePart, Patch
from protocol.server import Emit
from protocol.source_control import Conflict, History, Status


class Reading(Reach):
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
