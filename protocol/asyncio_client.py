"""The asyncio client, for the interface: many requests at once on one connection."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from itertools import count
from typing import TypeVar

from protocol.address import LOOPBACK, port_of
from protocol.endpoint import Card
from protocol.errors import IcodeError, unreachable
from protocol.framing import Frame, FrameReader
from protocol.messages import Hello, Request, Subscription, is_item, item_of, pack, raise_if_error, result_of

T = TypeVar("T")

HELLO_SECONDS = 10.0


class Connection:
    def __init__(self, peer: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._peer = peer
        self._reader = reader
        self._writer = writer
        self._numbers = count(1)
        # No queue grows beyond one read of the socket, since no taker waits for anything else. None ends it.
        self._waiting: dict[int, asyncio.Queue[Frame | None]] = {}

    async def call(self, request: Request[T]) -> T:
        with self._exchange(request) as frames:
            return result_of(request, await self._next(frames))

    async def subscribe(self, subscription: Subscription[T], emit: Callable[[T], None]) -> None:
        with self._exchange(subscription) as frames:
            while is_item(frame := await self._next(frames)):
                if (item := item_of(subscription, frame)) is not None:
                    emit(item)
            raise_if_error(frame)

    async def read(self) -> None:
        """Hands each frame to the request that waits for it, until the connection ends."""
        frames = FrameReader()
        try:
            with suppress(IcodeError, OSError):
                while data := await self._reader.read(256 * 1024):
                    frames.feed(data)
                    while frame := frames.next():
                        self._deliver(frame)
        finally:
            self._writer.close()
            for waiter in self._waiting.values():
                waiter.put_nowait(None)

    def _deliver(self, frame: Frame) -> None:
        number = frame.header.get("id")
        for awaited, waiter in self._waiting.items():
            if number in (awaited, None):  # an error without an id refuses the whole connection
                waiter.put_nowait(frame)

    @contextmanager
    def _exchange(self, message: object) -> Iterator[asyncio.Queue[Frame | None]]:
        if self._writer.is_closing():
            raise unreachable(self._peer, "closed the connection")
        number = next(self._numbers)
        self._writer.write(pack(message, number).encode())
        self._waiting[number] = asyncio.Queue()
        try:
            yield self._waiting[number]
        except BaseException:
            if not self._writer.is_closing():
                self._writer.write(Frame({"cancel": number}).encode())
            raise
        finally:
            del self._waiting[number]

    async def _next(self, frames: asyncio.Queue[Frame | None]) -> Frame:
        if (frame := await frames.get()) is None:
            raise unreachable(self._peer, "closed the connection")
        return frame


@asynccontextmanager
async def open_connection(peer: str, card: Card | None) -> AsyncIterator[Connection]:
    if card is None:
        raise unreachable(peer, "is not running")
    try:
        if (port := port_of(card.socket)) is not None or sys.platform == "win32":
            reader, writer = await asyncio.open_connection(LOOPBACK, port)
        else:
            reader, writer = await asyncio.open_unix_connection(card.socket)
    except OSError:
        raise unreachable(peer, "is not running") from None
    connection = Connection(peer, reader, writer)
    reading = asyncio.create_task(connection.read())
    try:
        try:
            await asyncio.wait_for(connection.call(Hello(card.secret)), HELLO_SECONDS)
        except TimeoutError:
            raise unreachable(peer, f"(process {card.pid}) does not answer", hung=True) from None
        yield connection
    finally:
        reading.cancel()
        writer.close()
