"""Carries agents' requests to the core, unread, and its answers back."""

from itertools import count
from typing import Any

import trio

from protocol.errors import unreachable
from protocol.host import AgentCall, AnswerAgent, Forward, Forwarded, ServeAgents
from protocol.server import Emit


class Switchboard:
    def __init__(self) -> None:
        self._core: Emit[AgentCall] | None = None
        self._numbers = count(1)
        self._waiting: dict[int, trio.MemorySendChannel[dict[str, Any]]] = {}

    async def serve(self, _: ServeAgents, emit: Emit[AgentCall]) -> None:
        self._core = emit
        try:
            await trio.sleep_forever()
        finally:
            if self._core is emit:
                self._core = None
                for caller in self._waiting.values():
                    caller.close()

    async def forward(self, token: str, request: Forward) -> Forwarded:
        if self._core is None:
            raise unreachable("core", "is not running", undelivered=True)
        number = next(self._numbers)
        self._waiting[number], answers = trio.open_memory_channel[dict[str, Any]](1)  # one answer
        try:
            await self._core(AgentCall(number, token, request.data))
            return Forwarded(await answers.receive())
        except trio.EndOfChannel:
            raise unreachable("core", "stopped before it answered") from None
        finally:
            self._waiting.pop(number, None)

    async def answer(self, request: AnswerAgent) -> None:
        if caller := self._waiting.pop(request.call, None):
            caller.send_nowait(request.frame)
