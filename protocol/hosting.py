"""What the core asks a target about its host, as opposed to the host itself."""

from attrs import field, frozen

from protocol.messages import Request


@frozen
class HostCard:
    socket: str
    secret: str = field(repr=False)
    pid: int


@frozen
class StartHost(Request[HostCard]):
    """Unless it runs."""


@frozen
class KillHost(Request[None]):
    """For one that hangs. It does nothing if the pid is another program's by now."""

    pid: int
