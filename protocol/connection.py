"""The trio client: many requests at once on one connection."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from itertools import count
from typing import TypeVar

import trio

from protocol.address import LOOPBACK, port_of
from protocol.endpoint import Card
from protocol.errors import IcodeError, unreachable
from protocol.framing import Frame
from protocol.messages import Hello, Request, Subscription, Welcome, is_item, item_of, pack, raise_if_error, result_of
from protocol.wire import Wire

T = TypeVar("T")

HELLO_SECONDS = 3.0


class Connection:
    welcome: Welcome

    def __init__(self, peer: str, wire: Wire) -> None:
        self.closed = trio.Event()
        self._peer = peer
        self._wire = wire
        self._numbers = count(1)
        self._waiting: dict[int, trio.MemorySendChannel[Frame]] = {}

    async def call(self, request: Request[T]) -> T:
        with self._exchange() as (number, frames):
            await self._wire.send(pack(request, number))
            return result_of(request, await self._next(frames))

    async def subscribe(self, subscription: Subscription[T], emit: Callable[[T], Awaitable[None]]) -> None:
        """A slow `emit` holds up the whole connection, and so the sender. Give such a reader its own."""
        with self._exchange() as (number, frames):
            await self._wire.send(pack(subscription, number))
            while is_item(frame := await self._next(frames)):
                if (item := item_of(subscription, frame)) is not None:
                    await emit(item)
            raise_if_error(frame)

    async def read(self) -> None:
        """Hands each frame to the request that waits for it, until the connection ends."""
        try:
            with suppress(IcodeError):
                while frame := await self._wire.receive():
                    number = frame.header.get("id")
                    # An error without an id refuses the whole connection.
                    for waiter in [self._waiting.get(number)] if number else list(self._waiting.values()):
                        if waiter:
                            with suppress(trio.BrokenResourceError):
                                await waiter.send(frame)
        finally:
            self.closed.set()
            for waiter in self._waiting.values():
                waiter.close()

    @contextmanager
    def _exchange(self) -> Iterator[tuple[int, trio.MemoryReceiveChannel[Frame]]]:
        if self.closed.is_set():
            raise unreachable(self._peer, "closed the connection")
        number = next(self._numbers)
        self._waiting[number], frames = trio.open_memory_channel[Frame](1)  # when full, `read` waits
        try:
            with frames:
                yield number, frames
        except BaseException:
            self._wire.send_soon(Frame({"cancel": number}))
            raise
        finally:
            del self._waiting[number]

    async def _next(self, frames: trio.MemoryReceiveChannel[Frame]) -> Frame:
        try:
            return await frames.receive()
        except trio.EndOfChannel:
            raise unreachable(self._peer, "closed the connection") from None


async def open_stream(peer: str, card: Card | None) -> trio.SocketStream:
    """The raw stream to the daemon, on which nothing has been said yet."""
    if card:
        with suppress(OSError):
            if (port := port_of(card.socket)) is not None:
                return await trio.open_tcp_stream(LOOPBACK, port)
            return await trio.open_unix_socket(card.socket)
    raise unreachable(peer, "is not running")


@asynccontextmanager
async def open_connection(peer: str, card: Card | None, patience: float = HELLO_SECONDS) -> AsyncIterator[Connection]:
    stream = await open_stream(peer, card)
    assert card
    async with connection_over(stream, peer, card, patience) as connection:
        yield connection


@asynccontextmanager
async def connection_over(
    stream: trio.abc.Stream, peer: str, card: Card, patience: float = HELLO_SECONDS
) -> AsyncIterator[Connection]:
    with sole_error():
        async with stream, trio.open_nursery() as nursery:
            connection = Connection(peer, Wire(stream, nursery))
            nursery.start_soon(connection.read)
            with trio.move_on_after(patience) as greeting:
                connection.welcome = await connection.call(Hello(card.secret))
            if greeting.cancelled_caught:
                raise unreachable(peer, f"(process {card.pid}) does not answer", hung=True)
            yield connection
            nursery.cancel_scope.cancel()


@contextmanager
def sole_error() -> Iterator[None]:
    """Takes a lone error out of the group that a nursery wraps it in, so that callers can catch it by its type."""
    try:
        yield
    except ExceptionGroup as group:
        error: Exception = group
        while isinstance(error, ExceptionGroup) and len(error.exceptions) == 1:
            error = error.exceptions[0]
        raise error from error.__cause__
