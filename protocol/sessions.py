"""Sessions. A `session` argument is an id or a unique start of one."""

from datetime import datetime
from typing import Literal

from attrs import Factory, frozen

from protocol.messages import Request
from protocol.targets import LOCAL

State = Literal["preparing", "starting", "live", "asleep", "exited", "setup_failed", "unavailable", "removed"]
SideKind = Literal["shell", "setup", "run", "check", "teardown"]
Activity = Literal["unknown", "idle", "working", "waiting", "limited", "done", "failed"]
Question = Literal["permission", "question", "plan", "auth"]
MessageStatus = Literal["held", "sent", "delivered", "unconfirmed", "cancelled"]

MAX_PROMPT_BYTES = 100_000  # Linux refuses an argument of 128 KiB
CUT_OFF = "Its last turn was cut off when the terminal host or the machine stopped. A prompt has it go on."


@frozen
class Message:
    """Text on its way to an agent. It is `sent` once typed, and `delivered` once the agent reports the prompt."""

    id: str
    session: str
    text: str
    status: MessageStatus
    reason: str  # why it is held or unconfirmed
    releasable: bool  # only a possible draft or start-up dialog holds it, so ReleaseMessage would send it
    created_at: datetime


@frozen
class SideTerminal:
    """A terminal in a session's checkout, beside its agent. Requests about a terminal take its id for a session's."""

    id: str
    kind: SideKind
    title: str
    state: State
    incarnation: int
    exit_code: int | None
    stopped: bool


@frozen
class Usage:
    """Of all its conversations, as far as the harness reports it."""

    input_tokens: int = 0  # cached ones too
    output_tokens: int = 0
    cost: float | None = None  # US dollars

    def __add__(self, other: "Usage") -> "Usage":
        costs = [cost for cost in (self.cost, other.cost) if cost is not None]
        tokens = self.input_tokens + other.input_tokens, self.output_tokens + other.output_tokens
        return Usage(*tokens, round(sum(costs), 9) if costs else None)


@frozen
class Session:
    id: str
    project: str
    title: str
    harness: str
    harness_title: str
    model: str | None
    bypass_permissions: bool  # of the running incarnation
    branch: str
    worktree: str
    worktree_state: Literal["ok", "missing"]
    base_branch: str | None  # a full ref
    start_commit: str
    state: State
    pid: int | None
    incarnation: int  # 0 before the first start
    exit_code: int | None
    stopped: bool  # it exited because the person stopped it
    activity: Activity
    tool: str | None  # while working
    waiting_for: Question | None
    detail: str  # the question while waiting, the last message when done, the error when it or its setup failed
    unread: bool
    since: datetime  # when the state or the activity last changed
    notice: str | None  # something about this run that the person should know
    conversation: str | None  # the harness's own id
    messages: list[Message]  # those held, sent or unconfirmed
    created_at: datetime
    stalled: bool = False  # it has reported nothing since it started; `detail` is the end of its screen
    port: int = 0  # the first of its checkout's ten
    background: int = 0  # jobs that the agent's last turn left running, where it says
    interrupted: bool = False  # it ended with its host or the machine, and nobody has attended to it since
    cut_off: bool = False  # so did its last turn, and no other has begun
    resumable: bool = False  # waking it would continue its conversation
    setup_skipped: bool = False  # its setup command was not approved
    removing: bool = False
    half_rewound: bool = False  # a crash cut a rewind short; `notice` says how to finish or undo it
    checkpoints_taken: int = 0  # grows with each one, so that a list of them knows when to read again
    kept_until: datetime | None = None  # while removed: until when it can be restored
    terminals: list[SideTerminal] = Factory(list)  # oldest first
    parent: str | None = None  # set if this is itself a side terminal
    task: str | None = None
    supervisor: bool = False
    scratch: bool = False  # a landing train's
    resets_at: datetime | None = None  # while limited, where the agent says
    usage: Usage | None = None
    target: str = LOCAL


@frozen
class Failure:
    """One session's part of a request about several."""

    session: str
    code: str
    message: str


@frozen
class NewSession(Request[Session]):
    """If there is a setup to run, the answer comes as that begins, and the session is `preparing` until it ends."""

    project: str
    harness: str | None = None  # by default the `sessions.harness` setting, or else the first agent installed
    prompt: str | None = None
    base: str | None = None
    branch: str | None = None
    model: str | None = None


@frozen
class ListSessions(Request[list[Session]]):
    project: str | None = None
    removed_too: bool = False


@frozen
class FindRemovedSessions(Request[list[Session]]):
    """The last few to be removed whose title or branch has every word. Not a task's, which comes back with its task."""

    search: str


@frozen
class ShowSession(Request[Session]):
    session: str


@frozen
class RenameSession(Request[Session]):
    session: str
    title: str


@frozen
class StopSession(Request[Session]):
    session: str


@frozen
class RestartSession(Request[Session]):
    """A new incarnation and a new conversation, in the same worktree."""

    session: str


@frozen
class SleepSession(Request[Session]):
    """Ends the agent's processes, and keeps the checkout and the conversation's id. Side terminals go on."""

    session: str


@frozen
class WakeSession(Request[Session]):
    """Resumes the conversation of a session that is asleep or has exited, and answers once the agent is ready.

    Gives CANNOT_RESUME if the agent no longer has it. A harness that cannot resume starts anew, with a notice.
    """

    session: str


@frozen
class Woken:
    woken: list[Session]
    failed: list[Failure]


@frozen
class WakeAll(Request[Woken]):
    """Those asleep or interrupted, one after the other."""

    only_interrupted: bool = False


@frozen
class MarkSeen(Request[None]):
    session: str


@frozen
class SendMessage(Request[Message]):
    """It wakes a session that is asleep."""

    session: str
    text: str


@frozen
class ReleaseMessage(Request[Message]):
    """The person says that there is no draft or start-up dialog. A busy or waiting agent still holds the message."""

    session: str
    message: str


@frozen
class CancelMessage(Request[Message]):
    """Drops a held message, or dismisses an unconfirmed one."""

    session: str
    message: str
