"""All that the core remembers of a task."""

from datetime import datetime
from typing import Literal

from attrs import Factory, evolve, frozen

from protocol.evidence import Gate, Predecessor, Pull, ReviewDraft, Verdict
from protocol.forge import Issue, PullRequest
from protocol.tasks import (
    Cause,
    Dispatch,
    Entrant,
    Judgment,
    Origin,
    Outcome,
    Recommendation,
    Stage,
    Status,
    Wait,
    Workflow,
)

HOLDING = ("dispatching", "running", "waiting")  # each of these holds a slot
OPEN = ("queued", *HOLDING)
FRESH = ("start", "retry")  # the causes that get a checkout of their own
AFRESH = ("plan", "replan", "rebase")  # and those that get a new conversation in the same one
_LEADING = ("waiting", "running", "dispatching", "queued", "completed", "failed", "cancelled")


@frozen
class Evidence:
    """The check of one checkout."""

    id: str
    session: str
    at: datetime
    state: Literal["due", "running", "passed", "failed", "unrun"] = "due"
    tree: str = ""
    terminal: str | None = None
    detail: str = ""
    stale: bool = False

    @property
    def pending(self) -> bool:
        return self.state in ("due", "running")

    @property
    def is_result(self) -> bool:
        return self.state in ("passed", "failed")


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
    lane: int = 0
    companions: tuple[str, ...] = ()  # one for each of the task's other projects
    back_to: Stage | None = None  # where the task goes once this has stopped, instead of being cancelled

    @property
    def open(self) -> bool:
        return self.status in OPEN

    @property
    def holds_slot(self) -> bool:
        return self.status in HOLDING

    @property
    def limited(self) -> bool:
        return self.holds_slot and self.waits_for == "limited" and not self.stopping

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
    attempts: tuple[AttemptRecord, ...] = ()  # only the last of a lane can be open
    checkouts: tuple[str, ...] = ()  # the sessions whose checkout is there
    plan: str | None = None
    doing: str = ""
    delete_request: str | None = None
    judgment: Judgment | None = None
    unlanded: bool = False
    dispatch: Dispatch | None = None
    recommendation: Recommendation | None = None
    entrants: tuple[Entrant, ...] = ()  # of a race in which none is picked yet. Each has a lane of attempts
    after: tuple[str, ...] = ()
    awaits: tuple[Predecessor, ...] = ()
    follows: str | None = None  # the branch into which they were merged
    also: tuple[str, ...] = ()
    branch: str | None = None
    publish: bool = True
    plan_state: Literal["open", "saved", "to_approve", "settled"] = "open"
    evidence: tuple[Evidence, ...] = ()
    gate: Gate | None = None
    before_rebase: dict[str, str] = Factory(dict)  # checkpoints by session, until the rebase is verified or undone
    resumes_in: Stage | None = None  # after an attempt that only resolves a rebase's conflicts
    verdict: Verdict | None = None
    reworks: dict[str, int] = Factory(dict)  # automatic ones by kind, since the person last spoke
    pulls: tuple[Pull, ...] = ()
    remote: str | None = None  # that has the pull request which it starts from
    issue: Issue | None = None
    reviewing: PullRequest | None = None
    newer_head: str | None = None  # which that has got since
    requested: bool = False  # GitHub lists that among the requests for the person's review
    draft: ReviewDraft | None = None
    landing: str | None = None
    returned: str = ""  # why the last train left it out
    bases: dict[str, str] = Factory(dict)  # the branch that each project's part was accepted for
    merged: dict[str, str] = Factory(dict)  # the branch that each project's part is in; empty if it has no work

    @property
    def racing(self) -> bool:
        return bool(self.entrants and self.attempts)

    @property
    def lanes(self) -> list["TaskRecord"]:
        """Of a race, each entrant as a task of its own."""
        return [self.lane(number) for number in range(len(self.entrants))] if self.racing else [self]

    def lane(self, number: int) -> "TaskRecord":
        attempts = tuple(each for each in self.attempts if each.lane == number)
        last = attempts[-1]
        stage: Stage = "review" if last.status == "completed" else "blocked" if last.block else "implementing"
        stage = self.stage if self.stage in ("done", "backlog") else stage
        return evolve(self, entrants=(), attempts=attempts, harness=last.harness, model=last.model, stage=stage)

    @property
    def attempt(self) -> AttemptRecord | None:
        """The latest; in a race, the latest of the lane that says most about the whole."""
        if self.racing:
            latest = {each.lane: each for each in self.attempts}.values()
            return min(latest, key=lambda each: (not each.stopping, _LEADING.index(each.status), not each.waits_for))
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
        return list(dict.fromkeys(filter(None, (id for it in self.attempts for id in (it.session, *it.companions)))))

    @property
    def session(self) -> str | None:
        return self.last_in_session.session if self.last_in_session else None

    @property
    def last_in_session(self) -> AttemptRecord | None:
        return next(
            (attempt for attempt in (self.attempt, *reversed(self.attempts)) if attempt and attempt.session), None
        )

    @property
    def parts(self) -> dict[str, str]:
        """The sessions that hold its work, by project."""
        last = self.last_in_session
        sessions = (last.session, *last.companions) if last and last.session else ()
        return dict(zip((self.project, *self.also), sessions, strict=False))

    @property
    def current(self) -> list[str]:
        """The sessions of all its parts and lanes."""
        return [session for lane in self.lanes for session in lane.parts.values()]

    @property
    def gated(self) -> bool:
        return self.workflow == "planned"

    @property
    def gating(self) -> bool:
        return bool(self.gate and self.gate.status == "running")

    @property
    def open_pulls(self) -> list[Pull]:
        return [pull for pull in self.pulls if pull.request.state == "open"]

    def pull_in(self, project: str) -> Pull | None:
        return next((pull for pull in self.pulls if pull.project == project), None)

    def evidence_of(self, session: str | None) -> Evidence | None:
        return next((each for each in self.evidence if each.session == session), None)

    def with_attempt(self, attempt: AttemptRecord) -> "TaskRecord":
        """In place of the latest."""
        return evolve(self, attempts=(*self.attempts[:-1], attempt))
