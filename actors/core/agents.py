"""Answers what comes from agents' terminals, each call with the role of its token."""

from contextlib import suppress
from functools import partial
from typing import Any

from attrs import evolve

from actors.agent_tools.caller import Caller
from actors.core.access import Routes, handlers_for
from actors.core.parts import Parts
from protocol.errors import IcodeError
from protocol.framing import decode
from protocol.host import AgentCall
from protocol.server import answer
from protocol.tasks import ListTasks
from protocol.tools import UseTools


class AgentGate:
    def __init__(self, parts: Parts, routes: Routes) -> None:
        self.routes = routes
        self._parts = parts

    async def serve(self, call: AgentCall) -> dict[str, Any]:
        try:
            caller = self._caller(call.token)
            handlers = handlers_for(self.routes, caller.role, partial(self._confined, caller))
            return await answer(
                decode(call.data), {**handlers, UseTools: partial(self._parts.tools.use, caller=caller)}
            )
        except IcodeError as error:
            return {"error": error.to_json()}

    def _caller(self, token: str) -> Caller:
        if holder := self._parts.roster.holder_of(token):
            return Caller.of(holder)
        if passage := self._parts.gates.passage_of(token):
            return Caller("gate", passage.records[0], passage)
        raise IcodeError("FORBIDDEN", "The token is not that of a running agent.")

    async def _confined(self, caller: Caller, request: Any) -> Any:
        parts, own = self._parts, caller.record
        with suppress(IcodeError):  # another's and nobody's look the same
            if isinstance(request, ListTasks):
                if (await parts.projects.find(request.selection.project or own.project)).id == own.project:
                    return ListTasks(evolve(request.selection, project=own.project))
            elif hasattr(request, "task"):
                return (task := await caller.task_named(request.task, parts.tasks)) and evolve(request, task=task)
            elif parts.roster.find(request.session).record.id == own.id:
                return request
        return None
