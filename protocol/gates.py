"""What takes a task's work further: checks, races, stages, gates and pull requests."""

from typing import Literal

from attrs import Factory, frozen

from protocol.changes import Patch
from protocol.evidence import TroubleKind
from protocol.forge import Method
from protocol.messages import Request
from protocol.sessions import Usage
from protocol.tasks import Attempt, Stage, Task


@frozen
class CheckTask(Request[Task]):
    """Runs the project's check in each of its checkouts. Gives NO_COMMAND or NOT_APPROVED."""

    task: str
    wait: bool = True


@frozen
class Flag:
    kind: Literal["deleted_test", "skipped_test", "ci", "check", "protected", "unread"]
    path: str
    reason: str


@frozen
class ListFlags(Request[list[Flag]]):
    """What deserves a second look in a session's changes."""

    session: str


@frozen
class Drift:
    session: str
    uncommitted: int  # files
    ahead: int  # of its base branch, in commits
    behind: int


@frozen
class ReadDrift(Request[list[Drift]]):
    """Of at most MAX_PAGE sessions. One that git cannot read is left out."""

    sessions: list[str]


@frozen
class Contender:
    attempt: Attempt  # the latest in its checkout
    picked: bool
    seconds: float  # that its attempts took
    files: int | None  # None without a checkout
    added: int
    removed: int
    usage: Usage | None


@frozen
class CompareAttempts(Request[list[Contender]]):
    task: str


@frozen
class DiffAttempts(Request[Patch]):
    """From the files of one attempt's checkout to those of another's."""

    task: str
    first: str
    second: str


@frozen
class PickAttempt(Request[Task]):
    """`attempt` is its id, a unique start of that, or its number in the race."""

    task: str
    attempt: str


@frozen
class SetPlan(Request[Task]):
    task: str
    plan: str
    replaces: str | None = None  # the text that was edited; if the plan is another by now, PLAN_CHANGED


@frozen
class MoveToStage(Request[Task]):
    """Back, which stops its agent and cancels its gate, or on by one stage. Only MergeTask reaches `done`."""

    task: str
    stage: Stage


@frozen
class RunGate(Request[Task]):
    """Answers once the gate has begun, or with `wait` once it has ended."""

    task: str
    kind: Literal["review", "rebase"] = "review"
    wait: bool = False


@frozen
class SendBack(Request[Task]):
    """Hands its troubles to its agent; by default all of them."""

    task: str
    kinds: list[TroubleKind] = Factory(list)


@frozen
class PublishTask(Request[Task]):
    """Commits what is uncommitted, pushes, and opens a pull request where there is none."""

    task: str


@frozen
class MergeTask(Request[Task]):
    """Its pull requests, or else by the landing train. With `watch` it merges nothing, and waits for another to."""

    task: str
    method: Method | None = None  # by default the `landing.method` setting
    watch: bool = False
    heads: list[str] | None = None  # of its open pull requests, as the person saw them; otherwise TREE_CHANGED


@frozen
class SubmitReview(Request[Task]):
    """None leaves that part of the draft as it is."""

    task: str
    approve: bool | None = None
    body: str | None = None
