"""All that the core remembers of a session."""

from datetime import datetime
from typing import Literal

from attrs import field, frozen

from actors.harnesses.activity import Agent
from actors.sessions.briefings import BRIEFINGS
from protocol.checkout import Checkout
from protocol.checkpoints import Reason
from protocol.errors import IcodeError
from protocol.sessions import MessageStatus, SideKind, Usage

# "preparing" is while git makes the worktree; clients see "setting_up" as that too.
# There is no "unavailable": that is what a running session shows as until the host has confirmed it.
StoredState = Literal["preparing", "setting_up", "setup_failed", "starting", "live", "asleep", "exited", "removed"]
AWAITING_SETUP = ("setting_up", "setup_failed")
RUNNING = ("starting", "live")
ACTIVE = ("preparing", "setting_up", *RUNNING)
SETUP_NOT_BEGUN = "Setup was cut short before it began."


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
    stalled: str | None = None  # the end of its screen, if it has reported nothing for long
    draft: Draft = Draft()
    told_blindly: bool = False  # a message was typed that nothing can confirm
    resumes: bool = False  # the agent's conversation, from an earlier incarnation
    home: dict[str, str | None] = field(factory=dict)  # the adapter's `home_variables` as it got them
    stopped: bool = False
    sleeping: bool = False  # the stop is a sleep
    interrupted: bool = False  # it ends with its host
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
class Ending:
    """How a turn ended. An interrupt is none."""

    turn: int
    outcome: Literal["done", "failed", "limited"]
    text: str
    at: datetime
    resets_at: datetime | None = None
    followed: bool = False  # a message was waiting to begin the next turn


@frozen
class Turn:
    number: int = 0  # grows when a turn begins, and when a prompt is on its way
    began: int = 0  # the number of the last turn that really began
    ending: Ending | None = None  # the latest
    prompt: str = ""  # of the turn under way
    under_way: bool = False
    prompts: int | None = None  # reported by hooks, and not yet answered by a turn. None until they report one
    aside: bool = False  # the latest turn has had neither a prompt nor a tool, as with /compact, and so no number
    due: Reason | None = None  # a checkpoint is owed
    due_prompt: str = ""
    saved: int = 0  # checkpoints so far
    problem: str | None = None  # why the last one was not taken
    cut_off: bool = False  # the last one ended with the host or the machine
    half_rewound: str = ""  # how to finish or undo a rewind that was cut short, until the next turn or rewind


@frozen
class Meter:
    """Both by conversation."""

    counted: dict[str, Usage] = field(factory=dict)
    owed: dict[str, int] = field(factory=dict)  # how often a reading has come due since the last

    @property
    def total(self) -> Usage | None:
        return sum(self.counted.values(), Usage()) if self.counted else None


@frozen
class Side:
    """Makes a record a side terminal in its parent's checkout."""

    parent: str
    kind: SideKind
    lines: tuple[str, ...]  # shell commands, run in order until one fails; none for an interactive shell


@frozen
class Job:
    """What a session is for, if it is not the person's own."""

    # A companion holds a task's checkout in a further project, and a landing the train's scratch checkout.
    role: Literal["agent", "supervisor", "pr_reviewer", "companion", "landing"]
    task: str | None = None
    ticket: str | None = None  # names the last prompt that its task handed over
    shelved: bool = False  # its task is done with it, so it is off the home page while it does not run
    unlanded: bool = False  # its work is accepted, and the radar still follows it
    briefing: str = ""  # in place of its role's
    reminder: str = ""  # comes with every prompt
    read_only: bool = False
    also: tuple[Checkout, ...] = ()  # its companions'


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
    port: int = 0
    side: Side | None = None
    turn: Turn = Turn()
    remarks: tuple[str, ...] = ()  # on how it was made or brought back, until it is started again
    setup_failure: str = ""
    setup_skipped: bool = False
    removing: bool = False
    restoring: bool = False  # or being repaired
    discarded: bool = False  # it was removed with work in it
    kept_until: datetime | None = None
    job: Job | None = None
    meter: Meter = Meter()

    @property
    def task(self) -> str | None:
        return self.job.task if self.job else None

    @property
    def supervises(self) -> bool:
        return bool(self.job and self.job.role == "supervisor")

    @property
    def has_tools(self) -> bool:
        """iCode's own."""
        return bool(self.job and self.job.role not in ("companion", "landing"))

    @property
    def briefing(self) -> str | None:
        return (self.job.briefing or BRIEFINGS.get(self.job.role)) if self.job else None

    @property
    def read_only(self) -> bool:
        return self.supervises or bool(self.job and self.job.read_only)

    @property
    def also(self) -> tuple[Checkout, ...]:
        return self.job.also if self.job else ()

    @property
    def in_use(self) -> bool:
        """By a task that is still open."""
        return bool(self.job and self.job.task and not self.job.shelved)

    @property
    def shelved(self) -> bool:
        return bool(self.job and self.job.shelved) and not self.active

    @property
    def owes_setup(self) -> bool:
        """Its setup has not failed, but has yet to run."""
        return self.state == "setup_failed" and self.setup_failure == SETUP_NOT_BEGUN

    @property
    def never_started(self) -> bool:
        """A side terminal is saved before its start is, and a crash may come in between."""
        return self.state == "exited" and self.run == Run()

    @property
    def running(self) -> bool:
        return self.state in RUNNING

    @property
    def active(self) -> bool:
        """It runs, or is on its way there."""
        return self.state in ACTIVE

    @property
    def usable(self) -> bool:
        return self.state not in ("preparing", "removed") and not self.removing

    @property
    def interrupted(self) -> bool:
        return self.state == "exited" and self.run.interrupted and not self.side


def require_checkout(record: Record) -> None:
    if record.state == "preparing":
        raise IcodeError("SESSION_PREPARING", "The session's worktree is still being made.", "Try again shortly.")
    if record.state == "removed":
        raise IcodeError("SESSION_REMOVED", f"{record.id} was removed.", "Bring it back with `icode session restore`.")


def require_usable(record: Record) -> None:
    """For whatever starts a process in the checkout, or changes it."""
    require_checkout(record)
    if record.removing:
        raise IcodeError("SESSION_BUSY", f"{record.id} is being removed.", "Wait for that to end.")


def require_set_up(record: Record) -> None:
    require_usable(record)
    if record.state in AWAITING_SETUP:
        remedy = "Wait for it, retry it with `icode session setup`, or start anyway with its --skip."
        raise IcodeError("SESSION_PREPARING", f"The setup of {record.id} has not succeeded yet.", remedy)
