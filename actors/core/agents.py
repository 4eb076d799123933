"""Answers what comes from agents' terminals, each call with the role of its token."""

from contextlib import suppress
from typing import Any

from actors.core.access import Routes, handlers_for
from actors.core.parts import Parts
from protocol.errors import IcodeError
from protocol.framing import decode
from protocol.host import AgentCall
from protocol.server import answer


class AgentGate:
    def __init__(self, parts: Parts, routes: Routes) -> None:
        self.routes = routes
        self._roster = parts.roster

    async def serve(self, call: AgentCall) -> dict[str, Any]:
        own = self._roster.holder_of(call.token)

        def is_own(session: str) -> bool:
            with suppress(IcodeError):
                return self._roster.find(session).record.id == own
            return False

        try:
            return await answer(decode(call.data), handlers_for(self.routes, "agent", is_own))
        except IcodeError as error:
            return {"error": error.to_json()}
