"""The blocking client. It imports no event loop, so that the command line starts fast."""

import os
from collections.abc import Iterator
from itertools import count
from typing import Self, TypeVar

from protocol.address import connect
from protocol.endpoint import Endpoint
from protocol.errors import IcodeError, Unreachable, unreachable
from protocol.framing import Frame, FrameReader
from protocol.messages import Hello, Request, Subscription, is_item, item_of, pack, raise_if_error, result_of
from protocol.profile import Profile

T = TypeVar("T")

HELLO_SECONDS = 10.0


class Client:
    """One connection, one request at a time."""

    def __init__(self, peer: str, address: str, secret: str, *, patience: float = HELLO_SECONDS) -> None:
        self._peer = peer
        self._numbers = count(1)
        self._frames = FrameReader()
        try:
            self._socket = connect(address, patience)
        except OSError:
            raise unreachable(peer, "is not running") from None
        try:
            self.welcome = self.call(Hello(secret))
        except BaseException:
            self.close()
            raise
        self._socket.settimeout(None)

    @classmethod
    def connect(cls, endpoint: Endpoint, *, start: bool = True, patience: float = HELLO_SECONDS) -> Self:
        try:
            card = endpoint.read_card()
            if card is None:
                raise unreachable(endpoint.name, "is not running")
            return cls(endpoint.name, card.socket, card.secret, patience=patience)
        except Unreachable as error:
            if not start or error.details.get("hung"):
                raise
        from protocol.launch import ensure_running

        ensure_running(endpoint)
        return cls.connect(endpoint, start=False, patience=patience)

    def call(self, request: Request[T]) -> T:
        return result_of(request, self._exchange(request))

    def subscribe(self, subscription: Subscription[T]) -> Iterator[T]:
        """The connection is good for nothing else until the items end."""
        frame = self._exchange(subscription)
        while is_item(frame):
            if (item := item_of(subscription, frame)) is not None:
                yield item
            frame = self._receive()
        raise_if_error(frame)

    def wait_closed(self) -> None:
        """Returns once the other process has ended the connection."""
        try:
            while True:
                self._receive()
        except Unreachable:
            return

    def close(self) -> None:
        self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _exchange(self, message: object) -> Frame:
        try:
            self._socket.sendall(pack(message, next(self._numbers)).encode())
        except OSError:
            raise unreachable(self._peer, "closed the connection") from None
        return self._receive()

    def _receive(self) -> Frame:
        while (frame := self._frames.next()) is None:
            try:
                data = self._socket.recv(65536)
            except TimeoutError:
                raise unreachable(self._peer, "does not answer", hung=True) from None
            except OSError:
                data = b""
            if not data:
                raise unreachable(self._peer, "closed the connection")
            self._frames.feed(data)
        return frame


class AgentClient(Client):
    """Reaches the core through the host of the terminal that it runs in, with that run's token and role."""

    def _exchange(self, message: object) -> Frame:
        if isinstance(message, Hello):
            return super()._exchange(message)
        from protocol.host import Forward

        forward = Forward(pack(message).encode())
        return Frame(result_of(forward, super()._exchange(forward)).frame)


def inside_agent() -> bool:
    return bool(os.environ.get("ICODE_SESSION"))


def connect_core(*, start: bool = True) -> Client:
    """As the person, or as the agent in whose terminal this process runs."""
    if not inside_agent():
        return Client.connect(Endpoint.core(Profile.current()), start=start)
    if not (address := os.environ.get("ICODE_SOCKET")) or not (token := os.environ.get("ICODE_TOKEN")):
        raise IcodeError(
            "FORBIDDEN", "ICODE_SESSION marks an agent's terminal, but its token is missing.", "Use your own shell."
        )
    return AgentClient("host", address, token)
