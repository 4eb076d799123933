"""Frames over a trio stream that many tasks share."""

import math
from contextlib import suppress

import trio

from protocol.framing import Frame, FrameReader

_GONE = (trio.BrokenResourceError, trio.ClosedResourceError)


class Wire:
    """One task does the writing, so that a cancelled sender never leaves half a frame on the stream."""

    def __init__(self, stream: trio.abc.Stream, nursery: trio.Nursery) -> None:
        self._stream = stream
        self._frames = FrameReader()
        # Unbounded only for `send_soon`: `send` waits until everything before it is written.
        self._outbox, outgoing = trio.open_memory_channel[bytes](math.inf)
        self._turn = trio.StrictFIFOLock()
        self._unwritten = 0
        self._emptied = trio.lowlevel.ParkingLot()
        nursery.start_soon(self._write, outgoing)

    async def send(self, frame: Frame) -> None:
        """Waits while the peer does not read. To a peer that is gone it sends nothing; `receive` tells."""
        data = frame.encode()
        async with self._turn:
            await self.flush()
            self._queue(data)

    def send_soon(self, frame: Frame) -> None:
        """For a small frame from code that cannot wait."""
        self._queue(frame.encode())

    async def flush(self) -> None:
        while self._unwritten:
            await self._emptied.park()

    async def receive(self) -> Frame | None:
        """None at the end of the stream."""
        while (frame := self._frames.next()) is None:
            try:
                data = await self._stream.receive_some(256 * 1024)
            except _GONE:
                return None
            if not data:
                return None
            self._frames.feed(data)
        return frame

    def _queue(self, data: bytes) -> None:
        self._unwritten += 1
        self._outbox.send_nowait(data)

    async def _write(self, outgoing: trio.MemoryReceiveChannel[bytes]) -> None:
        async for data in outgoing:
            with suppress(*_GONE):
                await self._stream.send_all(data)
            self._unwritten -= 1
            if not self._unwritten:
                self._emptied.unpark_all()
