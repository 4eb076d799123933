"""The core itself."""

from datetime import datetime

from attrs import frozen

from protocol.messages import Request
from protocol.sessions import Session


@frozen
class Crash:
    actor: str
    error: str
    at: datetime


@frozen
class ListCrashes(Request[list[Crash]]):
    """The latest crashes of this core's actors, each of which was restarted."""


@frozen
class StopCore(Request[None]):
    everything: bool = False  # the host and its sessions too


@frozen
class RestartHost(Request[list[Session]]):
    """Ends the host, hung or not, and with it every running session; the result lists them.

    Unless `confirmed`, that gives CONFIRMATION_REQUIRED, which says what it would cost.
    """

    confirmed: bool = False
    target: str = "local"
