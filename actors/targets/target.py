"""A machine that holds projects. The core reaches their files and processes through this alone."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from pathlib import PurePath
from typing import TypeVar

from actors.targets.host_link import AgentHandler, HostLink
from protocol.connection import Connection, open_connection
from protocol.endpoint import Card, Endpoint
from protocol.errors import IcodeError, Unreachable
from protocol.messages import Request, Subscription
from protocol.profile import Profile
from protocol.server import Emit
from protocol.targets import LOCAL
from wsl_relay.hosting import target_handlers

T = TypeVar("T")


class Target(ABC):
    """While a guest's link is down, all that is asked of it gives Unreachable. A write may still have happened."""

    name: str
    host: HostLink
    home: PurePath  # of iCode's files there

    @abstractmethod
    async def run(self, serve_agent: AgentHandler) -> None: ...

    @abstractmethod
    async def call(self, request: Request[T]) -> T:
        """A request of `protocol.checkout`, `protocol.machine` and their kin."""

    @abstractmethod
    async def subscribe(self, subscription: Subscription[T], emit: Emit[T]) -> None: ...

    @abstractmethod
    async def until_connected(self) -> None: ...

    @property
    @abstractmethod
    def connected(self) -> bool: ...

    @property
    def ahead(self) -> float:
        """The seconds by which its wall clock is ahead of the core's."""
        return 0.0

    @property
    def worktrees(self) -> PurePath:
        return self.home / "worktrees"

    @property
    def trash(self) -> str:
        return str(self.home / "trash")

    @property
    def scratch(self) -> str:
        """An empty folder that stays, for agents without tools to run in."""
        return str(self.home / "scratch")

    @property
    def trials(self) -> str:
        """For the radar's trial merges."""
        return str(self.home / "trials")

    async def local_port(self, port: int) -> int:
        """Where this machine reaches what listens on that port of its loopback."""
        return port

    async def persist(self, work: Callable[[], Awaitable[T]]) -> T:
        """Does it again after each loss of the link, so it must bear that."""
        while True:
            await self.until_connected()
            try:
                return await work()
            except Unreachable:
                if self.connected:
                    raise

    def has_cut_short(self, error: IcodeError) -> bool:
        """Whether the lost link is behind this error, and not a refusal or a host that is down."""
        return isinstance(error, Unreachable) and not self.connected

    async def glance(self) -> bool:
        """Whether it is connected, for one who does not need it enough to wait for that."""
        return self.connected


class LocalTarget(Target):
    """Runs the handlers in the core's own process."""

    def __init__(self, profile: Profile) -> None:
        self.name, self.home = LOCAL, profile.home
        self.host = HostLink(self.call, _connect)
        self._handlers = target_handlers(Endpoint.host(profile))

    async def run(self, serve_agent: AgentHandler) -> None:
        await self.host.run(serve_agent)

    async def call(self, request: Request[T]) -> T:
        result: T = await self._handlers[type(request)](request)
        return result

    async def subscribe(self, subscription: Subscription[T], emit: Emit[T]) -> None:
        await self._handlers[type(subscription)](subscription, emit)

    async def until_connected(self) -> None:
        return None

    @property
    def connected(self) -> bool:
        return True


def _connect(card: Card, patience: float) -> AbstractAsyncContextManager[Connection]:
    return open_connection("host", card, patience)
