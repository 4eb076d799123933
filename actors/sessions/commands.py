"""What a session's actor can be asked."""

from collections.abc import Awaitable, Callable

from attrs import frozen

from actors.sessions.record import Outgoing, Record
from actors.store.events import NewEvent


@frozen
class Sync:
    """Answered once the record holds all that the host knows, or the host has failed to answer."""


@frozen
class Start:
    """The checkout is ready."""


@frozen
class Stop:
    interrupted: bool = False  # the host is about to end, so the person will want it back


@frozen
class Sleep:
    only_if: Callable[[Record], bool] = lambda _: True  # judged by the host's latest news


@frozen
class Restart:
    pass


@frozen
class Wake:
    pass


@frozen
class Send:
    message: Outgoing


@frozen
class Prompt:
    """From a task: as a message if the conversation can go on, or else as the first prompt of a new one."""

    ticket: str | None  # the same one again changes nothing
    text: str
    recap: str  # for a new conversation, which knows nothing of the task
    afresh: bool = False  # a new one in any case
    sender: str = "person"


@frozen
class Release:
    message: str


@frozen
class Cancel:
    message: str


@frozen
class Amend:
    """A change that does not involve the host."""

    change: Callable[[Record], Record]
    event: NewEvent | None = None


@frozen
class Conclude:
    """An Amend for what has happened already. It takes effect even on a full disk, and is stored once there is room."""

    change: Callable[[Record], Record]
    event: NewEvent | None = None


@frozen
class Perform:
    """Work during which the session must not start, be sent a message, or have its removal begin."""

    work: Callable[[Record], Awaitable[object]]


Command = Sync | Start | Stop | Sleep | Restart | Wake | Send | Prompt | Release | Cancel | Amend | Conclude | Perform
