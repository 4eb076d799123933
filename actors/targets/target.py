"""A machine that holds projects. The core reaches their files and processes through this alone."""

from typing import Protocol, TypeVar

from actors.targets.host_link import HostLink
from hostd.checkout.service import Checkouts
from hostd.machine.service import Machine
from protocol.endpoint import Endpoint
from protocol.errors import IcodeError
from protocol.messages import Request, Subscription
from protocol.profile import Profile
from protocol.server import Emit

T = TypeVar("T")

LOCAL = "local"


class Target(Protocol):
    host: HostLink
    worktrees: str  # the folder for its checkouts
    trash: str
    scratch: str  # an empty folder that stays, for agents without tools to run in
    trials: str  # the folder for the radar's trial merges

    async def call(self, request: Request[T]) -> T:
        """A request of `protocol.checkout` or `protocol.machine`."""

    async def subscribe(self, subscription: Subscription[T], emit: Emit[T]) -> None: ...


class LocalTarget:
    """Runs the handlers in the core's own process."""

    def __init__(self, profile: Profile) -> None:
        self.host = HostLink(Endpoint.host(profile))
        self.worktrees = str(profile.worktrees)
        self.trash = str(profile.trash)
        self.scratch = str(profile.scratch)
        self.trials = str(profile.trials)
        machine = Machine()
        self._handlers = {**machine.handlers, **Checkouts(machine).handlers}

    async def call(self, request: Request[T]) -> T:
        result: T = await self._handlers[type(request)](request)
        return result

    async def subscribe(self, subscription: Subscription[T], emit: Emit[T]) -> None:
        await self._handlers[type(subscription)](subscription, emit)


def require_local(name: str) -> None:
    if name != LOCAL:
        raise IcodeError("UNKNOWN_TARGET", f"There is no target {name[:100]!r}.", f"The only target is {LOCAL}.")
