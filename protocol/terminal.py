"""A session's terminal. The core relays these requests to the host that owns it.

All traffic names session and incarnation; one from before a restart gets STALE_INCARNATION.
"""

from attrs import field, frozen

from protocol.messages import Request, Subscription

DEFAULT_COLUMNS, DEFAULT_ROWS = 120, 40
MAX_COLUMNS, MAX_ROWS = 1000, 500


@frozen
class Snapshot:
    """Written to a reset terminal of this size, `data` rebuilds scrollback, both screens, cursor and modes."""

    session: str
    incarnation: int
    position: int  # bytes of output so far; the next Output starts here
    columns: int
    rows: int
    cursor: tuple[int, int]  # column and row, from 0
    alternate: bool
    modes: tuple[int, ...]  # the DEC private modes that are set
    truncated: bool
    data: bytes = field(repr=False)
    scrollback: tuple[int, int] = (0, 0)  # the slice of `data` that can be left out to rebuild all the rest


@frozen
class Output:
    session: str
    incarnation: int
    position: int
    data: bytes


@frozen
class Resized:
    session: str
    incarnation: int
    columns: int
    rows: int


@frozen
class Lagged:
    """The viewer fell behind, and the output from `start` to `end` was skipped. A Snapshot follows."""

    session: str
    incarnation: int
    start: int
    end: int


@frozen
class Exited:
    session: str
    incarnation: int
    exit_code: int | None  # 128 + N after signal N; None if it could not be learnt


TerminalItem = Snapshot | Output | Resized | Lagged | Exited


@frozen
class Attach(Subscription[TerminalItem]):
    """A Snapshot, then what follows it, up to Exited. It never starts anything."""

    session: str
    incarnation: int | None = None  # None joins the latest


@frozen
class WriteInput(Request[None]):
    session: str
    incarnation: int
    data: bytes = field(repr=False)


@frozen
class Resize(Request[None]):
    session: str
    incarnation: int
    columns: int
    rows: int


@frozen
class ScreenText:
    session: str
    incarnation: int
    text: str
    truncated: bool


@frozen
class ReadScreen(Request[ScreenText]):
    """Scrollback and screen as plain text."""

    session: str
    incarnation: int | None = None


@frozen
class ViewerTicket:
    url: str


@frozen
class OpenViewer(Request[ViewerTicket]):
    """The address of a WebSocket for one session, good for one connection from `origin` within 30 seconds.

    Every message on it is binary and holds one frame without an id. The core sends the items of Attach, or
    {"error": ...}, and closes. The page sends WriteInput, Resize and Parsed, and the ImageParts of
    `protocol.images`, which the core answers with ImageStored.
    """

    session: str
    origin: str


@frozen
class Parsed:
    """The page has parsed `count` more bytes of payload.

    At 256 KiB of unparsed output the core stops sending. Once the page has caught up it gets a new Snapshot without
    scrollback, and a whole one when the flood is over.
    """

    count: int
