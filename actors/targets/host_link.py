"""The actor that keeps the core connected to a host, and knows when that host does not answer."""

import math
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, suppress
from functools import partial
from typing import Any, Protocol, TypeVar

import trio

from actors.toolkit.mailbox import first_of
from actors.toolkit.pulse import Pulse
from actors.toolkit.supervisor import Backoff
from protocol.connection import Connection, sole_error
from protocol.endpoint import Card
from protocol.errors import IcodeError, Unreachable, unreachable
from protocol.host import AgentCall, AnswerAgent, ListTerminals, ServeAgents, StopHost, TerminalInfo
from protocol.hosting import KillHost, StartHost
from protocol.messages import Request, Subscription
from protocol.server import Emit

T = TypeVar("T")
AgentHandler = Callable[[AgentCall], Awaitable[dict[str, Any]]]
Connect = Callable[[Card, float], AbstractAsyncContextManager[Connection]]  # given the patience for its hello

ANSWER_SECONDS = 4.0
PROCESS_SECONDS = 30.0  # to start or end a process


class Ask(Protocol):
    async def __call__(self, request: Request[T], /) -> T: ...


class HostLink:
    """It has a connection, or a problem, or for the moment of an attempt neither."""

    def __init__(self, ask_target: Ask, connect: Connect, patience: float = ANSWER_SECONDS) -> None:
        self.connection: Connection | None = None
        self.problem: IcodeError | None = None
        self.changed = Pulse()
        self._ask_target, self._connect, self._patience = ask_target, connect, patience
        self._card: Card | None = None  # of the host that was last found
        self._silent = trio.Event()
        self._wanted = Pulse()
        self._stopping = False

    async def run(self, serve_agent: AgentHandler) -> None:
        backoff = Backoff()
        while not self._stopping:
            try:
                found = await self._ask_target(StartHost())
                self._card = card = Card(found.socket, found.secret, found.pid)
                with sole_error():
                    await first_of(
                        partial(self._stay_connected, card, serve_agent), partial(self._notice_silence, card)
                    )
            except IcodeError as problem:
                self._set(None, problem)
            await first_of(backoff.wait, self._wanted.next().wait)
            if not self.hung:
                self._set(None, None)

    async def call(self, request: Request[T], seconds: float = 0) -> T:
        """`seconds` is for one that takes longer than any."""
        connection = await self._connected()
        with trio.move_on_after(max(seconds, self._patience)):
            return await connection.call(request)
        silence = unreachable("host", f"(process {connection.welcome.pid}) does not answer", hung=True)
        if connection is self.connection:
            self._set(None, silence)
            self._silent.set()
        raise silence

    def lose(self, problem: IcodeError | None) -> None:
        """While it does not run, because its target is cut off. None: it is about to run again."""
        self._set(None, problem)

    async def terminals(self) -> list[TerminalInfo]:
        """Someone is asking now, so a host that could not start is tried again at once."""
        if self.problem and not self.hung and "target" not in self.problem.details:
            changed = self.changed.next()
            self._wanted.notify()
            with trio.move_on_after(ANSWER_SECONDS):
                await changed.wait()
        return await self.call(ListTerminals())

    async def subscribe(self, subscription: Subscription[T], emit: Emit[T]) -> None:
        """On a connection of its own, so that a slow reader holds up nobody else."""
        await self._connected()
        assert self._card
        async with self._connect(self._card, self._patience) as connection:
            await connection.subscribe(subscription, emit)

    async def stop_host(self) -> None:
        self._stopping = True
        await self._end_host()

    async def replace_host(self) -> None:
        """The link starts a new host by itself."""
        card = self._card
        await self._end_host()
        with trio.move_on_after(PROCESS_SECONDS):
            while not self.connection or (card and self.connection.welcome.pid == card.pid):
                changed = self.changed.next()
                self._wanted.notify()
                await changed.wait()
        await self.terminals()

    async def _end_host(self) -> None:
        """Only ever at the person's word, which is why one that hangs may be killed."""
        if connection := self.connection:
            with suppress(IcodeError):
                await self.call(StopHost(), PROCESS_SECONDS)
                await connection.closed.wait()
        if self._card and self.hung:
            await self._ask_target(KillHost(self._card.pid))

    @property
    def hung(self) -> bool:
        return bool(self.problem and self.problem.details.get("hung"))

    async def _connected(self) -> Connection:
        while not self.connection:
            if self.problem:
                raise Unreachable.from_json(self.problem.to_json())
            await self.changed.next().wait()
        return self.connection

    async def _stay_connected(self, card: Card, serve_agent: AgentHandler) -> None:
        # A hung host is waited for without end: it is back the moment it answers, and nothing polls meanwhile.
        async with self._connect(card, math.inf) as connection:
            self._silent = trio.Event()
            self._set(connection, None)

            async def answer(call: AgentCall) -> None:
                with suppress(IcodeError):
                    await connection.call(AnswerAgent(call.call, await serve_agent(call)))

            async with trio.open_nursery() as nursery:

                async def accept(call: AgentCall) -> None:
                    nursery.start_soon(answer, call)

                await first_of(partial(connection.subscribe, ServeAgents(), accept), self._silent.wait)
                nursery.cancel_scope.cancel()

    async def _notice_silence(self, card: Card) -> None:
        await trio.sleep(self._patience - 1)
        if not self.connection:
            self._set(None, unreachable("host", f"(process {card.pid}) does not answer", hung=True))
        await trio.sleep_forever()

    def _set(self, connection: Connection | None, problem: IcodeError | None) -> None:
        self.connection, self.problem = connection, problem
        self.changed.notify()
