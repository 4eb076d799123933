"""All that the core remembers of a task."""

from datetime import datetime

from attrs import evolve, frozen

from protocol.tasks import Cause, Dispatch, Judgment, Origin, Outcome, Recommendation, Stage, Status, Wait, Workflow

HOLDING = ("dispatching", "running", "waiting")  # each of these holds a slot
OPEN = ("queued", *HOLDING)
FRESH = ("start", "retry")  # the causes that get a checkout of their own


@frozen
class Block:
    reason: str
    turn: int  # in which the agent declared it; the next one lifts it


@frozen
class AttemptRecord:
    id: str
    cause: Cause
    harness: str
    model: str | None
    prompt: str
    created_at: datetime
    status: Status = "queued"
    session: str | None = None  # chosen at dispatch, so that a crash cannot lead to a second one
    resumed: int = 0  # times it was told to go on after a limit
    waits_for: Wait | None = None
    note: str = ""
    resets_at: datetime | None = None  # of the limit that it waits for
    met_limit: bool = False  # and only the person has told it to go on since
    block: Block | None = None
    stopping: bool = False  # it is cancelled once its processes have ended
    failed_setup: bool = False
    summary: str = ""
    turn: int = 0  # the last of its session that it accounts for
    started_at: datetime | None = None
    ended_at: datetime | None = None
    sender: str = "person"  # of the prompt

    @property
    def open(self) -> bool:
        return self.status in OPEN

    @property
    def holds_slot(self) -> bool:
        return self.status in HOLDING

    @property
    def unmade(self) -> bool:
        """Its session may not be there yet."""
        return self.status == "dispatching" and self.cause in FRESH

    @property
    def ticket(self) -> str | None:
        """Names the prompt that its session must have been handed. What the person typed needs no handing over."""
        return None if self.cause == "typed" and not self.resumed else f"{self.id}/{self.resumed}"


@frozen
class TaskRecord:
    id: str
    project: str
    title: str
    instruction: str
    origin: Origin
    source: str | None
    harness: str
    model: str | None
    base: str | None
    workflow: Workflow
    since: datetime
    filed_at: datetime  # History archives it a week after this
    created_at: datetime
    stage: Stage = "backlog"
    outcome: Outcome | None = None
    proposed: bool = False
    archived: bool = False
    attempts: tuple[AttemptRecord, ...] = ()  # only the last can be open
    checkouts: tuple[str, ...] = ()  # the sessions whose checkout is there
    plan: str | None = None
    doing: str = ""
    delete_request: str | None = None
    judgment: Judgment | None = None
    unlanded: bool = False
    dispatch: Dispatch | None = None
    recommendation: Recommendation | None = None

    @property
    def attempt(self) -> AttemptRecord | None:
        return self.attempts[-1] if self.attempts else None

    @property
    def open_attempt(self) -> AttemptRecord | None:
        return self.attempt if self.attempt and self.attempt.open else None

    @property
    def holder(self) -> AttemptRecord | None:
        """The attempt that holds a slot."""
        return self.attempt if self.attempt and self.attempt.holds_slot else None

    @property
    def sessions(self) -> list[str]:
        return list(dict.fromkeys(attempt.session for attempt in self.attempts if attempt.session))

    @property
    def session(self) -> str | None:
        return next((attempt.session for attempt in reversed(self.attempts) if attempt.session), None)

    @property
    def last_in_session(self) -> AttemptRecord | None:
        return next((attempt for attempt in reversed(self.attempts) if attempt.session), None)

    def with_attempt(self, attempt: AttemptRecord) -> "TaskRecord":
        """In place of the latest."""
        return evolve(self, attempts=(*self.attempts[:-1], attempt))
