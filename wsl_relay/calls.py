"""A request on a channel of its own, so that no answer waits behind another: both the asking and the answering."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import trio

from protocol.errors import IcodeError
from protocol.framing import Frame, FrameReader
from protocol.messages import Request, Subscription, is_item, item_of, pack, raise_if_error, result_of
from protocol.server import Emit, Handlers, answer
from wsl_relay.mux import Channel, Mux

T = TypeVar("T")

CALL, HOST = "call", "host"  # what a channel is for, if it is not the number of a port
LARGEST = 64 * 2**20  # the core cuts some answers down before they have to fit a client's frame
UNWINDING_SECONDS = 3


class _Frames:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._reader = FrameReader(LARGEST)
        self._turn = trio.StrictFIFOLock()

    async def send(self, frame: Frame) -> None:
        async with self._turn:
            await self._channel.send_all(frame.encode(LARGEST))

    async def receive(self) -> Frame:
        while (frame := self._reader.next()) is None:
            if not (data := await self._channel.receive_some()):
                raise trio.BrokenResourceError("ended a request without its answer")
            self._reader.feed(data)
        return frame


async def call(mux: Mux, request: Request[T]) -> T:
    async with _asking(mux, request) as frames:
        last = await frames.receive()
    return result_of(request, last)


async def subscribe(mux: Mux, subscription: Subscription[T], emit: Emit[T]) -> None:
    async with _asking(mux, subscription) as frames:
        while is_item(frame := await frames.receive()):
            if (item := item_of(subscription, frame)) is not None:
                await emit(item)
    raise_if_error(frame)


@asynccontextmanager
async def _asking(mux: Mux, request: object) -> AsyncIterator[_Frames]:
    """As with a local handler, a cancelled caller goes on only after the handler has cleaned up."""
    async with mux.open(CALL) as channel:
        frames = _Frames(channel)
        try:
            await frames.send(pack(request))
            yield frames
        except BaseException:
            with trio.move_on_after(UNWINDING_SECONDS, shield=True), suppress(trio.BrokenResourceError):
                await channel.send_eof()
                while await channel.receive_some():
                    pass
            raise


async def answer_call(channel: Channel, handlers: Handlers) -> None:
    """The caller's end cancels it. A lost link ends only a subscription, since a write had better be finished."""
    frames = _Frames(channel)

    async def emit(item: Any) -> None:
        with suppress(trio.BrokenResourceError), trio.CancelScope(shield=True):  # never half a frame
            await frames.send(pack(item))
        await trio.lowlevel.checkpoint_if_cancelled()

    async def obey_caller(outlives_link: bool) -> None:
        try:
            await channel.receive_some()
        except trio.BrokenResourceError:
            if outlives_link:
                return
        nursery.cancel_scope.cancel()

    async with channel:
        with suppress(trio.BrokenResourceError):
            frame = await frames.receive()
            asked = (kind for kind in handlers if kind.__name__ == frame.header.get("type"))
            async with trio.open_nursery() as nursery:
                nursery.start_soon(obey_caller, any(issubclass(kind, Request) for kind in asked))
                header = await answer(frame, handlers, emit)
                nursery.cancel_scope.cancel()
                with trio.CancelScope(shield=True), suppress(trio.BrokenResourceError):
                    await _reply(frames, header)


async def _reply(frames: _Frames, header: dict[str, Any]) -> None:
    try:
        await frames.send(Frame(header))
    except IcodeError as too_large:
        await frames.send(Frame({"error": too_large.to_json()}))
