"""All that the core remembers of a session."""

from datetime import datetime
from typing import Literal

from attrs import frozen

from actors.harnesses.activity import Agent
from protocol.checkout import Checkout
from protocol.sessions import MessageStatus

# There is no "unavailable" here: that is what any state but "exited" shows as until the host has confirmed it.
StoredState = Literal["preparing", "starting", "live", "exited"]


@frozen
class Draft:
    """What may be in the agent's input box."""

    length: int = 0  # keys typed since the last Enter
    edited: bool = False  # changed by an unknown amount
    submitted: bool = False  # Enter was pressed on it, and no turn has begun since
    escaped: bool = False  # the last key was Esc; a second one opens a menu

    @property
    def empty(self) -> bool:
        return not (self.length or self.edited or self.submitted)


@frozen
class Run:
    """The latest incarnation. While the session is starting, `incarnation` is still the one before."""

    incarnation: int = 0
    prompt: str | None = None
    launch: int = 0  # which of the adapter's launches this is
    launches: int = 1
    hooked: bool = False  # it carries our hooks
    warm_up: float = 0.0  # see Adapter; 0 once it is over
    token_hash: str | None = None
    bypass_permissions: bool = False
    pid: int | None = None
    started_at: float = 0.0
    position: int = 0  # in its journal
    touched: bool = False  # someone has typed in it
    draft: Draft = Draft()
    stopped: bool = False
    exit_code: int | None = None
    notice: str | None = None


@frozen
class Outgoing:
    id: str
    sender: str  # a role
    text: str
    created_at: datetime
    status: MessageStatus = "held"
    reason: str = ""
    sent_at: datetime | None = None
    open: bool = True  # the session still waits to send it, or to hear of it


@frozen
class Record:
    id: str
    project: str
    checkout: Checkout
    title: str
    harness: str
    model: str | None
    state: StoredState
    run: Run
    agent: Agent
    since: datetime
    active_at: datetime
    created_at: datetime
    messages: tuple[Outgoing, ...] = ()  # oldest first; closed ones leave once they are saved
