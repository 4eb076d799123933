"""Answers typed requests on a trio stream. The host and the core differ only in their handlers."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any, TypeVar

import trio

from protocol.errors import IcodeError, for_want_of_room
from protocol.framing import Frame
from protocol.messages import Hello, Subscription, Welcome, pack, to_json, unpack
from protocol.wire import Wire

T = TypeVar("T")
Emit = Callable[[T], Awaitable[None]]
# Takes the request and returns its result; for a Subscription it also takes an Emit, and returns when the items end.
Handler = Callable[..., Awaitable[Any]]
Handlers = Mapping[type, Handler]

HELLO_SECONDS = 10
MAX_REQUESTS = 4096  # in progress on one connection; more are refused

log = logging.getLogger(__name__)


async def answer(frame: Frame, handlers: Handlers, emit: Emit[Any] | None = None) -> dict[str, Any]:
    """Runs one request and returns the header of its answer. No failure of the handler escapes."""
    try:
        name = frame.header.get("type")
        kind = next((kind for kind in handlers if kind.__name__ == name), None)
        if kind is None:
            raise IcodeError(
                "UNKNOWN_REQUEST",
                f"The running iCode process does not know the request {str(name)[:80]!r}.",
                "After an upgrade, run `icode stop`; agents keep running.",
            )
        request: object = unpack(frame, kind)
        if not isinstance(request, Subscription):
            return {"result": to_json(await handlers[kind](request))}
        if emit is None:
            raise IcodeError("FORBIDDEN", f"{name} needs a connection of its own.", "Run it from your own shell.")
        await handlers[kind](request, emit)
        return {"result": None}
    except Exception as error:
        return {"error": explain(error).to_json()}


def explain(error: Exception) -> IcodeError:
    cause: BaseException = error
    while isinstance(cause, BaseExceptionGroup):
        cause = cause.exceptions[0]
    if isinstance(cause, IcodeError):
        return cause
    if full := for_want_of_room(cause):
        return full
    log.error("unexpected failure", exc_info=error)
    return IcodeError(
        "INTERNAL", f"iCode failed unexpectedly: {cause!r}.", "The profile's logs folder has the details."
    )


async def serve(stream: trio.abc.Stream, welcome: Welcome, admit: Callable[[str], Handlers | None]) -> None:
    """Serves one client to the end. `admit` gives the handlers that a secret opens."""
    async with stream, trio.open_nursery() as nursery:
        wire = Wire(stream, nursery)
        conversation = _Conversation(wire, nursery)
        try:
            handlers = None
            with trio.move_on_after(HELLO_SECONDS):
                handlers = await conversation.greet(welcome, admit)
            while handlers is not None and (frame := await wire.receive()):
                await conversation.take(frame, handlers)
        except IcodeError as error:
            with trio.move_on_after(1):
                await wire.send(Frame({"error": error.to_json()}))
                await wire.flush()
        nursery.cancel_scope.cancel()


class _Conversation:
    def __init__(self, wire: Wire, nursery: trio.Nursery) -> None:
        self._wire = wire
        self._nursery = nursery
        self._running: dict[int, trio.CancelScope] = {}

    async def greet(self, welcome: Welcome, admit: Callable[[str], Handlers | None]) -> Handlers | None:
        if (frame := await self._wire.receive()) is None:
            return None
        handlers = admit(unpack(frame, Hello).secret) if frame.header.get("type") == "Hello" else None
        if handlers is None:
            raise IcodeError("FORBIDDEN", "The secret or token is not valid.", "A token ends with its agent's run.")
        if "id" in frame.header:
            await self._reply(frame.header["id"], {"result": to_json(welcome)})
        return handlers

    async def take(self, frame: Frame, handlers: Handlers) -> None:
        number = frame.header.get("id", frame.header.get("cancel"))
        if number is None:
            # In turn, so that it is done even if the sender has hung up, as a hook does.
            await answer(frame, handlers)
        elif type(number) is not int:
            raise IcodeError("BAD_FRAME", "A request's id must be a whole number.")
        elif "cancel" in frame.header:
            if scope := self._running.get(number):
                scope.cancel()
        elif number in self._running:
            # An answer under this id would be taken for that of the first request.
            raise IcodeError("ID_IN_USE", f"Request {number} is still in progress on this connection.")
        elif len(self._running) >= MAX_REQUESTS:
            await self._reply(number, {"error": IcodeError("BUSY", "Too many requests are in progress.").to_json()})
        else:
            self._running[number] = trio.CancelScope()
            self._nursery.start_soon(self._answer, number, frame, handlers)

    async def _answer(self, number: int, frame: Frame, handlers: Handlers) -> None:
        with self._running[number] as scope:
            header = await answer(frame, handlers, partial(self._emit, number))
        del self._running[number]
        if not scope.cancelled_caught:
            await self._reply(number, header)

    async def _emit(self, number: int, item: object) -> None:
        await self._wire.send(pack(item, number))

    async def _reply(self, number: int, header: dict[str, Any]) -> None:
        try:
            await self._wire.send(Frame({"id": number, **header}))
        except IcodeError as too_large:
            await self._wire.send(Frame({"id": number, "error": too_large.to_json()}))
