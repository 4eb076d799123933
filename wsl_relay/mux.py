"""Many byte streams over one pipe.

A piece is a kind, a channel's number and a size, then that many bytes. Each channel has a window of its own: a
reader that stalls stops only its sender, and a flood never has more than one window in front of another's keystroke.
"""

import math
import struct
import time
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from itertools import count

import trio

PIECE = 32 * 1024
WINDOW = 128 * 1024
QUIET_SECONDS = 5  # after which the other end is asked whether it is there
PATIENCE_SECONDS = 15  # for its answer
SILENT = f"was silent for {QUIET_SECONDS + PATIENCE_SECONDS} s"

_HEADER = struct.Struct("!BII")
_NUMBER = struct.Struct("!I")
_CLOCK = struct.Struct("!d")


class Kind(IntEnum):
    OPEN = 1  # with what the channel is for
    DATA = 2
    CREDIT = 3  # with the number of bytes that were read
    END = 4  # its sender writes no more
    CLOSE = 5  # nor reads
    PING = 6
    PONG = 7  # with the wall clock


class Channel(trio.abc.HalfCloseableStream):
    """When the pipe is lost it raises BrokenResourceError, so that this is never taken for the peer's own end."""

    def __init__(self, mux: "Mux", number: int) -> None:
        self._mux, self._number = mux, number
        self._received = bytearray()
        self._read = 0  # since the last credit
        self._room = WINDOW
        self._ended = self._peer_closed = self._closed = False
        self._readers, self._writers = trio.lowlevel.ParkingLot(), trio.lowlevel.ParkingLot()

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        rest = memoryview(data)
        while rest:
            await self.wait_send_all_might_not_block()
            size = min(len(rest), self._room, PIECE)
            self._room -= size
            self._mux.post(Kind.DATA, self._number, rest[:size])
            rest = rest[size:]
        await trio.lowlevel.cancel_shielded_checkpoint()

    async def wait_send_all_might_not_block(self) -> None:
        await trio.lowlevel.checkpoint_if_cancelled()
        while True:
            self._require_open()
            if self._peer_closed:
                raise trio.BrokenResourceError("the other end has closed the channel")
            if self._room:
                return
            await self._writers.park()

    async def receive_some(self, max_bytes: int | None = None) -> bytes:
        if self._received or self._ended:
            await trio.lowlevel.checkpoint()
        while not (self._received or self._ended):
            self._require_open()
            await self._readers.park()
        data = bytes(self._received[:max_bytes])
        del self._received[: len(data)]
        self._read += len(data)
        if self._read >= WINDOW // 4:
            self._mux.post(Kind.CREDIT, self._number, _NUMBER.pack(self._read))
            self._read = 0
        return data

    async def send_eof(self) -> None:
        self._mux.post(Kind.END, self._number)
        await trio.lowlevel.checkpoint()

    async def aclose(self) -> None:
        if not self._closed:
            self._closed = True
            self._mux.forget(self._number)
            self.wake()
        await trio.lowlevel.checkpoint()

    def take(self, kind: int, body: bytes) -> None:
        if kind == Kind.CREDIT:
            self._room += _NUMBER.unpack(body)[0]
        elif kind == Kind.DATA:
            self._received += body
            if len(self._received) > WINDOW:
                raise ValueError("a window was overrun")
        else:
            self._ended, self._peer_closed = True, kind == Kind.CLOSE
        self.wake()

    def wake(self) -> None:
        self._readers.unpark_all()
        self._writers.unpark_all()

    def _require_open(self) -> None:
        if self._closed:
            raise trio.ClosedResourceError
        if self._mux.lost:
            raise trio.BrokenResourceError(self._mux.lost)


class Mux:
    """One end opens channels, and the other is given them through `accept`."""

    def __init__(self, pipe: trio.abc.Stream, accept: Callable[[str, Channel], None] | None = None) -> None:
        self.lost = ""  # once it is, the end of a sentence about it
        self.ahead = 0.0  # the seconds by which the other end's wall clock is ahead of ours
        self._pipe, self._accept = pipe, accept
        self._channels: dict[int, Channel] = {}
        self._numbers = count(1)
        self._outbox = bytearray()  # the windows bound it
        self._posted = trio.lowlevel.ParkingLot()
        self._heard_at = self._asked_at = -math.inf

    def open(self, purpose: str) -> Channel:
        number = next(self._numbers)
        self._channels[number] = Channel(self, number)
        self.post(Kind.OPEN, number, purpose.encode())
        return self._channels[number]

    def post(self, kind: Kind, number: int, body: bytes | memoryview = b"") -> None:
        self._outbox += _HEADER.pack(kind, number, len(body))
        self._outbox += body
        self._posted.unpark()

    def forget(self, number: int) -> None:
        del self._channels[number]
        self.post(Kind.CLOSE, number)

    async def run(self) -> None:
        """Returns when the pipe is lost. Only the end that opens channels takes silence for that."""
        reason = "was closed"
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._write)
                with trio.CancelScope() as silence:
                    if not self._accept:
                        nursery.start_soon(self._listen_for_life, silence)
                    try:
                        await self._read()
                    except (ValueError, struct.error):
                        reason = "carried something that is not iCode's"
                if silence.cancelled_caught:
                    reason = SILENT
                nursery.cancel_scope.cancel()
        finally:
            self.lost = reason
            for channel in self._channels.values():
                channel.wake()

    async def _write(self) -> None:
        with suppress(trio.BrokenResourceError, trio.ClosedResourceError):  # the reader sees the end too
            while True:
                if not self._outbox:
                    await self._posted.park()
                data, self._outbox = self._outbox, bytearray()
                await self._pipe.send_all(data)

    async def _read(self) -> None:
        buffer = bytearray()
        with suppress(trio.BrokenResourceError, trio.ClosedResourceError):
            while data := await self._pipe.receive_some(4 * PIECE):
                self._heard_at = trio.current_time()
                buffer += data
                while len(buffer) >= _HEADER.size:
                    kind, number, size = _HEADER.unpack_from(buffer)
                    if size > PIECE:
                        raise ValueError("a piece is too large")
                    if len(buffer) < (end := _HEADER.size + size):
                        break
                    self._take(Kind(kind), number, bytes(buffer[_HEADER.size : end]))
                    del buffer[:end]

    def _take(self, kind: Kind, number: int, body: bytes) -> None:
        if kind == Kind.PING:
            self.post(Kind.PONG, 0, _CLOCK.pack(time.time()))
        elif kind == Kind.PONG:
            # It read its clock within the round trip, so a difference that is smaller than this proves nothing.
            ahead, trip = _CLOCK.unpack(body)[0] - time.time(), trio.current_time() - self._asked_at
            self.ahead = ahead if abs(ahead) > trip + 0.1 else 0.0
        elif kind == Kind.OPEN and self._accept:
            self._channels[number] = Channel(self, number)
            self._accept(body.decode(), self._channels[number])
        elif channel := self._channels.get(number):
            channel.take(kind, body)

    async def _listen_for_life(self, silence: trio.CancelScope) -> None:
        """It counts its own pauses, not the time: while this process stood still, it could hear nothing."""
        while True:
            self._asked_at = trio.current_time()
            self.post(Kind.PING, 0)
            for _ in range(PATIENCE_SECONDS // QUIET_SECONDS):
                await trio.sleep(QUIET_SECONDS)
                if self._heard_at >= self._asked_at:
                    break
            else:
                silence.cancel()


async def splice(one: trio.abc.HalfCloseableStream, other: trio.abc.HalfCloseableStream) -> None:
    """Passes the bytes of each to the other, unread, until both have ended or either breaks. It closes them."""

    async def pour(source: trio.abc.Stream, sink: trio.abc.HalfCloseableStream) -> None:
        try:
            while data := await source.receive_some(PIECE):
                await sink.send_all(data)
            await sink.send_eof()
        except trio.BrokenResourceError:
            nursery.cancel_scope.cancel()

    async with one, other, trio.open_nursery() as nursery:
        nursery.start_soon(pour, one, other)
        nursery.start_soon(pour, other, one)
