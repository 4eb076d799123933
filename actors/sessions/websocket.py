"""The WebSocket on which a page shows a terminal. It keeps terminal bytes off the interface's event loop."""

import hashlib
import math
import secrets
import time
from contextlib import suppress
from functools import partial
from typing import get_args
from urllib.parse import parse_qs

import trio
from attrs import evolve, frozen
from trio_websocket import ConnectionClosed, WebSocketConnection, WebSocketRequest, WebSocketServer

from actors.sessions.terminals import Terminals
from actors.toolkit.mailbox import first_of
from protocol.address import LOOPBACK
from protocol.connection import sole_error
from protocol.errors import IcodeError
from protocol.framing import MAX_FRAME, Frame, decode
from protocol.images import ImagePart, ImageStored, StoreImage
from protocol.messages import pack, unpack
from protocol.server import explain
from protocol.terminal import (
    Attach,
    Exited,
    Lagged,
    OpenViewer,
    Output,
    Parsed,
    Resize,
    Snapshot,
    TerminalItem,
    ViewerTicket,
    WriteInput,
)

TICKET_SECONDS = 30
MAX_UNPARSED = 256 * 1024  # of output; a page that is further behind skips to a new snapshot
CAUGHT_UP = 64 * 1024  # a page does not acknowledge every small piece
SKETCH_SECONDS = 0.5
MAX_WAITING = 64
LONGEST_JOINED = 4096

FromPage = WriteInput | Resize | Parsed | ImagePart
FROM_PAGE: dict[str, type[FromPage]] = {kind.__name__: kind for kind in get_args(FromPage)}


@frozen
class _Ticket:
    session: str
    origin: str
    expires: float


class TerminalSockets:
    def __init__(self, terminals: Terminals) -> None:
        self._terminals = terminals
        self._tickets: dict[bytes, _Ticket] = {}  # by hash
        self._port = 0
        self._listening = trio.Event()

    async def run(self) -> None:
        listeners = await trio.open_tcp_listeners(0, host=LOOPBACK)
        self._port = listeners[0].socket.getsockname()[1]
        self._listening.set()
        await WebSocketServer(self._serve, listeners, max_message_size=MAX_FRAME, connect_timeout=10).run()

    async def open(self, request: OpenViewer) -> ViewerTicket:
        await self._listening.wait()
        now, secret = time.time(), secrets.token_urlsafe(32)
        self._tickets = {key: ticket for key, ticket in self._tickets.items() if ticket.expires > now}
        self._tickets[_hash(secret)] = _Ticket(
            self._terminals.full_id(request.session), request.origin, now + TICKET_SECONDS
        )
        return ViewerTicket(f"ws://{LOOPBACK}:{self._port}/?ticket={secret}")

    async def _serve(self, request: WebSocketRequest) -> None:
        with suppress(ConnectionClosed, trio.BrokenResourceError):
            if (ticket := self._redeem(request)) is None:
                await request.reject(403)
            else:
                await _Page(await request.accept(), ticket.session, self._terminals).run()

    def _redeem(self, request: WebSocketRequest) -> _Ticket | None:
        secret = parse_qs(request.path.partition("?")[2]).get("ticket", [""])[0]
        ticket = self._tickets.pop(_hash(secret), None)
        headers = dict(request.headers)
        if ticket and ticket.expires > time.time() and headers.get(b"origin") == ticket.origin.encode():
            return ticket
        return None


class _Page:
    def __init__(self, socket: WebSocketConnection, session: str, terminals: Terminals) -> None:
        self._socket = socket
        self._session = session
        self._terminals = terminals
        self._unparsed = 0
        self._since_snapshot = 0
        self._skipped = False
        self._parsed = trio.lowlevel.ParkingLot()
        self._image: str | None = None  # the path of the one that is arriving
        self._typed, self._to_pass_on = trio.open_memory_channel[WriteInput | Resize](
            MAX_WAITING
        )  # then the page waits

    async def run(self) -> None:
        try:
            with sole_error():
                await first_of(self._send_output, self._take_input, self._pass_on_input)
        except Exception as error:
            await self._socket.send_message(Frame({"error": explain(error).to_json()}).encode())

    async def _send_output(self) -> None:
        """Nothing queues for a slow page: it would be out of date, and would delay the answer to Ctrl-C.

        The page skips to a new snapshot instead. That lacks the scrollback, until the page has kept up for a while.
        """
        while True:
            sketch, self._skipped = self._skipped, False
            with trio.CancelScope() as attachment:
                await self._terminals.attach(Attach(self._session), partial(self._relay, attachment, sketch))
                return
            while self._unparsed >= CAUGHT_UP:
                await self._parsed.park()

    async def _relay(self, attachment: trio.CancelScope, sketch: bool, item: TerminalItem) -> None:
        behind = isinstance(item, Output) and min(self._unparsed, self._since_snapshot) >= MAX_UNPARSED
        self._skipped = behind or isinstance(item, Lagged)
        if self._skipped or attachment.cancel_called or (sketch and isinstance(item, Exited)):
            attachment.cancel()
            await trio.lowlevel.checkpoint()
        if sketch and isinstance(item, Snapshot):
            start, end = item.scrollback
            item = evolve(item, data=item.data[:start] + item.data[end:], scrollback=(start, start), truncated=True)
            attachment.deadline = trio.current_time() + SKETCH_SECONDS
        deadline, attachment.deadline = attachment.deadline, math.inf  # half a message would break the socket
        await self._send(item)
        attachment.deadline = deadline

    async def _send(self, item: TerminalItem) -> None:
        frame = pack(item)
        size = len(frame.payload or b"")
        self._unparsed += size
        self._since_snapshot = 0 if isinstance(item, Snapshot) else self._since_snapshot + size
        with suppress(ConnectionClosed):  # `_take_input` sees it too, and ends both
            await self._socket.send_message(frame.encode())

    async def _take_input(self) -> None:
        with suppress(ConnectionClosed):
            while True:
                match _read(await self._socket.get_message()):
                    case Parsed(count):
                        self._unparsed = max(self._unparsed - count, 0)
                        self._parsed.unpark_all()
                    case ImagePart() as part:
                        if result := await self._store(part):
                            await self._socket.send_message(pack(result).encode())
                    case request:
                        await self._typed.send(evolve(request, session=self._session))
        self._typed.close()
        await trio.sleep_forever()  # until the last keys are passed on

    async def _pass_on_input(self) -> None:
        """Keys that came during a round trip go together, or typing on a distant target would fall behind."""
        async for first in self._to_pass_on:
            waiting = self._to_pass_on.statistics().current_buffer_used
            for request in joined([first, *(self._to_pass_on.receive_nowait() for _ in range(waiting))]):
                await self._steer(request)

    async def _steer(self, request: WriteInput | Resize) -> None:
        try:
            await self._terminals.steer(request)
        except IcodeError as error:
            if error.code != "SESSION_NOT_LIVE":  # the page is about to get the last output and the exit
                raise

    async def _store(self, part: ImagePart) -> ImageStored | None:
        """What became of the image, once that is known. The later parts of a refused one are passed over."""
        if part.offset and self._image is None:
            return None
        try:
            self._image = await self._terminals.store_image(
                self._session, StoreImage(part.data, self._image if part.offset else None)
            )
        except IcodeError as error:
            self._image = None
            return ImageStored(problem=error.message)
        return ImageStored(self._image) if part.offset + len(part.data) >= part.total else None


def joined(requests: list[WriteInput | Resize]) -> list[WriteInput | Resize]:
    """Each run of keys as one. A paste, a resize and keys for another incarnation stay apart."""
    done = requests[:1]
    for request in requests[1:]:
        last = done[-1]
        if (
            isinstance(last, WriteInput)
            and isinstance(request, WriteInput)
            and last.incarnation == request.incarnation
            and len(last.data) + len(request.data) <= LONGEST_JOINED
        ):
            done[-1] = evolve(last, data=last.data + request.data)
        else:
            done.append(request)
    return done


def _read(message: str | bytes) -> FromPage:
    frame = decode(message.encode() if isinstance(message, str) else message)
    if (kind := FROM_PAGE.get(str(frame.header.get("type")))) is None:
        raise IcodeError("UNKNOWN_REQUEST", "A page can only type, resize, acknowledge and send an image.")
    return unpack(frame, kind)


def _hash(secret: str) -> bytes:
    return hashlib.sha256(secret.encode(errors="replace")).digest()
