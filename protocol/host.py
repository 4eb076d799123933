"""What the core, and agents' hooks, ask of the host, besides the requests of `protocol.terminal`."""

from typing import Any

from attrs import field, frozen

from protocol.messages import Request, Subscription
from protocol.terminal import DEFAULT_COLUMNS, DEFAULT_ROWS


@frozen
class TerminalInfo:
    session: str
    incarnation: int
    pid: int
    started_at: float  # the process's own start time, which tells it from a later holder of its pid
    running: bool
    exit_code: int | None
    position: int | None = None  # of its journal


@frozen
class Spawn(Request[TerminalInfo]):
    """Joins the session's process if it runs, and otherwise starts a new incarnation."""

    session: str
    argv: tuple[str, ...]
    cwd: str
    env: dict[str, str] = field(repr=False)
    token: str | None = field(default=None, repr=False)  # lets this run's hooks and commands connect
    after: int = 0  # the last incarnation that the caller knows, perhaps from an earlier host
    columns: int = DEFAULT_COLUMNS
    rows: int = DEFAULT_ROWS


@frozen
class ListTerminals(Request[list[TerminalInfo]]):
    pass


@frozen
class Kill(Request[TerminalInfo]):
    """Ends the process and all that it started, and answers once they are gone."""

    session: str
    incarnation: int


@frozen
class ForgetTerminal(Request[None]):
    """Ends it like Kill, and drops its screen and journal, from the disk too."""

    session: str
    keep_saved: bool = False  # it stays on the disk, as if an earlier host had run it


@frozen
class Entry:
    """One fact about an incarnation, which only the core interprets.

    kind        text
    hook        the hook's raw input, perhaps cut short
    status      the body of an OSC 7501
    keys        one letter of `Key` for each key pressed
    delivery    the id of the message that was typed
    closing     none: the host is about to end, and ends the process first
    gap         none: it only carries the number of the last entry, which is gone
    exit        the exit code, if it is known
    foreground  none: the job in a shell that printed the last status has given up the terminal
    cursor      none: for the first time, the program shows its cursor after hiding it
    """

    number: int
    kind: str
    text: str
    at: float  # when it happened, by the wall clock
    clock: float  # the same moment by a clock that never jumps


class Key:
    """The journal keeps what a key does to a draft, never the key: people type passwords."""

    TEXT = "t"
    ERASE = "b"
    ENTER = "e"
    CANCEL = "c"
    ESCAPE = "x"
    EDIT = "o"  # may change a draft by any amount: a paste, completion, an arrow
    MOVE = "m"  # changes no draft: a click, Shift+Tab


@frozen
class JournalPage:
    entries: list[Entry]
    lost: bool  # entries before these are gone


@frozen
class ReadJournal(Request[JournalPage]):
    """The entries after number `after`. The host may forget those up to it.

    Of an earlier host's terminal it gives what that one had saved, and then NO_TERMINAL.
    """

    session: str
    incarnation: int
    after: int
    wait: bool = True  # until there is one


@frozen
class Deliver(Request[None]):
    """Pastes `text` and presses Enter, or gives OVERTAKEN if the journal has any entry after `position`."""

    session: str
    incarnation: int
    position: int
    message: str
    text: str


@frozen
class WindowsHelpers:
    """What a POSIX shell does elsewhere. Each takes the name of a variable as its last word."""

    say_command: str  # for the agent's shell; it reads its input and prints the variable
    serve: list[str]  # runs the MCP server that the variable describes, as JSON with `command` and `env`


@frozen
class Helpers:
    """What a launch needs in order to reach this host. The files live in the profile, so they outlast an upgrade."""

    socket: str
    hook_command: str  # for the agent's shell; it reports its standard input
    opencode_plugin: str
    bin: str  # a folder that holds `icode`
    bridge: list[str] = field(factory=list)  # the command of iCode's MCP server
    windows: WindowsHelpers | None = None


@frozen
class InstallHelpers(Request[Helpers]):
    pass


@frozen
class StopHost(Request[None]):
    """Ends every session, then the host."""


@frozen
class Report(Request[None]):
    """From a hook. The token of its Hello says which incarnation it is about."""

    at: float
    data: bytes


@frozen
class Forwarded:
    frame: dict[str, Any]  # the header of the core's answer


@frozen
class Forward(Request[Forwarded]):
    """From an agent: an encoded request for the core, which the host does not read."""

    data: bytes


@frozen
class Admitted:
    pass


@frozen
class AdmitToken(Subscription[Admitted]):
    """Lets a run that has no terminal Forward with this token, from the one item on and for as long as this lasts."""

    token: str = field(repr=False)


@frozen
class AgentCall:
    call: int
    token: str = field(repr=False)
    data: bytes


@frozen
class ServeAgents(Subscription[AgentCall]):
    pass


@frozen
class AnswerAgent(Request[None]):
    call: int
    frame: dict[str, Any]
