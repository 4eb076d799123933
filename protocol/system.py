"""The core itself."""

from datetime import datetime

from attrs import Factory, frozen

from protocol.harnesses import HarnessInfo
from protocol.host import TerminalInfo
from protocol.messages import Request, Welcome
from protocol.sessions import Session
from protocol.targets import LOCAL, TargetInfo

EXAMINING_SECONDS = 15


@frozen
class Crash:
    actor: str
    error: str
    at: datetime


@frozen
class ListCrashes(Request[list[Crash]]):
    """The latest crashes of this core's actors, each of which was restarted."""


@frozen
class StopCore(Request[list[str] | None]):
    """With `everything` the hosts and their sessions end too. It then gives the guests that it could not reach."""

    everything: bool = False


@frozen
class RestartHost(Request[list[Session]]):
    """Ends the host, hung or not, and with it every running session; the result lists them.

    Unless `confirmed`, that gives CONFIRMATION_REQUIRED, which says what it would cost.
    """

    confirmed: bool = False
    target: str = LOCAL


@frozen
class GuestReport:
    target: TargetInfo
    host: Welcome | None = None
    terminals: list[TerminalInfo] | None = None  # None unless its host answers
    missing: list[str] | None = None  # worktrees; None unless it is connected
    harnesses: list[HarnessInfo] = Factory(list)
    problem: str | None = None


@frozen
class ExamineGuests(Request[list[GuestReport]]):
    """For `icode diag`, which must not open a link of its own beside the core's."""
