"""What runs in a session's checkout beside its agent: setup, extra terminals, and the person's editor."""

from attrs import frozen

from protocol.machine import Listening
from protocol.messages import Request, Subscription
from protocol.sessions import Session, SideKind


@frozen
class OpenTerminal(Request[Session]):
    """A new shell, or the recipe's command of that name. A command that still runs is joined, not started twice.

    The result is the side terminal. Its id works wherever a session's does for attaching, reading, typing and stopping.
    Gives NO_COMMAND, NOT_APPROVED or TOO_MANY_TERMINALS.
    """

    session: str
    kind: SideKind = "shell"


@frozen
class CloseTerminal(Request[Session]):
    """Ends a side terminal's processes and drops it. The result is the session that it belonged to."""

    terminal: str


@frozen
class RunSetup(Request[Session]):
    """Copies what is missing and runs setup again. After a failed setup, the agent starts if this one succeeds.

    Gives NO_COMMAND or NOT_APPROVED if there is nothing that may run.
    """

    session: str


@frozen
class SkipSetup(Request[Session]):
    """Starts the agent although its setup has failed, or ends a running setup and starts it."""

    session: str


@frozen
class ListPorts(Request[Listening]):
    """The ports that the processes of a session and its side terminals listen on."""

    session: str


@frozen
class WatchPorts(Subscription[Listening]):
    """Those of one terminal, now and after each change, until this incarnation's processes are gone."""

    session: str


@frozen
class OpenInEditor(Request[str]):
    """Opens the checkout, and gives the editor's name."""

    session: str
