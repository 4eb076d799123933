"""The core itself."""

from datetime import datetime

from attrs import frozen

from protocol.messages import Request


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
