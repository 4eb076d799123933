"""Tasks and their attempts. A `task` argument is an id or a unique start of one.

A request that the task's state does not allow gives BAD_STATE, and says why.
"""

from datetime import datetime
from typing import Literal, Self

from attrs import Factory, frozen

from protocol.checks import CheckState
from protocol.evidence import CheckResult, Gate, Predecessor, Pull, ReviewDraft, Trouble, Verdict
from protocol.forge import Issue, PullRequest
from protocol.messages import Request, Subscription
from protocol.sessions import Session

Workflow = Literal["quick", "planned"]
Stage = Literal["backlog", "planning", "implementing", "blocked", "review", "merge_queue", "done"]
Outcome = Literal["accepted", "rejected", "merged", "cancelled", "reviewed"]
Origin = Literal["person", "mira", "supervisor", "agent", "schedule", "github"]
Status = Literal["queued", "dispatching", "running", "waiting", "completed", "failed", "cancelled"]
# What an attempt is for: "continue" is a retry in the same checkout, "typed" a prompt typed into its terminal,
# "plan" the plan's implementation, and "fix" what a check, a gate, a landing or a pull request has sent back.
Cause = Literal["start", "retry", "continue", "rework", "reply", "typed", "plan", "replan", "fix", "rebase"]
# What an attempt waits for. After an interrupt it is still running, though nothing happens until the next prompt.
Wait = Literal["dialog", "blocked", "limited", "plan", "message", "asleep", "interrupted"]
Group = Literal["review", "failed", "under_way", "queued", "proposed", "backlog", "finished"]  # as lists order them
Shelf = Literal["open", "history", "archived"]
# A row of the transition table. One that is "held" has an idle agent, and no gate has let it into Review.
Situation = Literal[
    "proposed", "backlog", "queued", "starting", "under_way", "stopping", "plan_ready", "gating", "held", "failed",
    "raced", "review", "drafted", "landing", "merging", "accepted", "closed", "dropped",
]  # fmt: skip
Action = Literal[
    "start", "approve", "decline", "edit", "move", "send", "cancel", "retry", "continue", "accept", "reject", "archive",
    "restore", "clean", "check", "pick", "prune", "land", "plan", "restage", "gate", "rebase", "publish", "merge",
    "send_back", "submit",
]  # fmt: skip

MAX_RIVALS = 8
MAX_PROJECTS = 8
MAX_PREDECESSORS = 20
MAX_PAGE = 200


@frozen
class Attempt:
    id: str
    status: Status
    session: str | None  # None until its checkout is made. One that was cleaned long ago is no longer found
    cause: Cause
    harness: str
    prompt: str  # what it was told, if that is not the task's instruction
    summary: str  # the agent's last message, or why it failed
    waits_for: Wait | None
    note: str  # a sentence on `waits_for`, such as the dialog's question
    created_at: datetime
    started_at: datetime | None
    ended_at: datetime | None
    model: str | None = None
    lane: int = 0  # which of a race's entrants it belongs to
    check: CheckState = "none"  # of its checkout
    companions: list[str] = Factory(list)  # the sessions that hold its checkouts in the task's other projects


@frozen
class Entrant:
    harness: str
    model: str | None = None

    @classmethod
    def named(cls, word: str, usual_model: str | None = None) -> Self:
        """As the person writes one: HARNESS, or HARNESS:MODEL."""
        harness, _, model = word.partition(":")
        return cls(harness, model or usual_model or None)


@frozen
class Judgment:
    verdict: Literal["accepted", "rejected"]
    tree: str | None  # see ReadTaskTree; None for a rejection of work whose worktree was gone
    reason: str
    at: datetime
    stale: bool = False  # the files are no longer those


@frozen
class Recommendation:
    """Mira's, which binds nobody. It goes with the next attempt."""

    verdict: Literal["accept", "rework", "reject"]
    reason: str


@frozen
class Dispatch:
    """What the auto-dispatch policy made of a task of Mira's."""

    automatic: bool
    reason: str
    flag: str = ""  # why the diff of one that started by itself deserves a closer look


@frozen
class Task:
    """In a list, its long texts are cut short."""

    id: str
    project: str
    title: str
    instruction: str
    origin: Origin
    source: str | None  # the schedule or the turn of Mira's that made it, or the session that proposed it
    harness: str
    model: str | None
    base: str | None  # as it was asked for; by default the project's
    workflow: Workflow
    stage: Stage
    outcome: Outcome | None
    proposed: bool
    archived: bool
    plan: str | None
    check: CheckState
    status: Status | None  # of the latest attempt
    attempts: list[Attempt]  # oldest first
    session: str | None  # of the latest attempt that has one
    summary: str  # of the latest attempt
    doing: str  # what the agent says that it is at
    delete_request: str | None  # why its agent wants it dropped; approving cancels the task
    judgment: Judgment | None
    unlanded: bool  # accepted, and its work was not in its base when CheckLanded last looked
    group: Group
    actions: list[Action]  # those allowed now
    since: datetime  # when the stage or the status last changed
    created_at: datetime
    dispatch: Dispatch | None = None
    recommendation: Recommendation | None = None
    situation: Situation = "backlog"
    checks: list[CheckResult] = Factory(list)
    entrants: list[Entrant] = Factory(list)  # of its race, until one is picked
    after: list[str] = Factory(list)
    awaits: list[Predecessor] = Factory(list)  # those of them that are not merged yet
    also: list[str] = Factory(list)  # its other projects
    branch: str | None = None  # as it was asked for
    publish: bool = True  # its review gate may push and open pull requests
    gate: Gate | None = None  # the latest
    verdict: Verdict | None = None
    pulls: list[Pull] = Factory(list)
    troubles: list[Trouble] = Factory(list)
    issue: Issue | None = None
    reviewing: PullRequest | None = None
    draft: ReviewDraft | None = None
    landing: str | None = None  # the train that it is in


@frozen
class NewTask(Request[Task]):
    project: str
    instruction: str
    title: str | None = None  # by default the instruction's first line
    harness: str | None = None  # by default the `tasks.harness` setting, or else that of a new session
    model: str | None = None
    base: str | None = None
    workflow: Workflow = "quick"
    backlog: bool = False
    rivals: list[Entrant] = Factory(list)  # they race the harness above
    after: list[str] = Factory(list)
    also: list[str] = Factory(list)
    branch: str | None = None
    publish: bool = True
    issue: int | None = None  # these two give the instruction, or add to it
    pull: int | None = None
    quick_start: bool = False  # planned, with no instruction: its agent asks


@frozen
class Selection:
    shelf: Shelf = "open"
    project: str | None = None
    groups: list[Group] = Factory(list)  # by default all
    search: str = ""  # words that its title, instruction or summary all hold, in any case
    source: str | None = None
    offset: int = 0
    limit: int = 100  # at most MAX_PAGE
    stages: list[Stage] = Factory(list)  # by default all
    best_first: bool = False  # first those whose title is the search, then those that hold its words earliest


@frozen
class TaskPage:
    """Open tasks come by group, and the queued in the queue's order; the others newest first."""

    tasks: list[Task]  # fewer than the limit if they have very many attempts
    total: int


@frozen
class ListTasks(Request[TaskPage]):
    selection: Selection = Selection()


@frozen
class WatchTasks(Subscription[TaskPage]):
    selection: Selection = Selection()


@frozen
class ShowTask(Request[Task]):
    task: str


@frozen
class TaskDetail:
    task: Task
    sessions: list[Session]  # of its attempts, oldest first. The overview leaves out those of finished tasks
    refusals: dict[str, str]  # why each other action is not allowed now


@frozen
class WatchTask(Subscription[TaskDetail]):
    task: str


@frozen
class EditTask(Request[Task]):
    """None leaves a field as it is. `title` and `publish` can always change; the rest only before it starts."""

    task: str
    title: str | None = None
    instruction: str | None = None
    harness: str | None = None
    model: str | None = None  # empty for the harness's own choice
    base: str | None = None  # empty for the project's
    publish: bool | None = None


@frozen
class StartTask(Request[Task]):
    """From the backlog into the queue. One that waits for other tasks goes ahead without them."""

    task: str


@frozen
class ApproveTask(Request[Task]):
    """Queues a proposal, has a plan implemented, or grants an agent's request to drop its task."""

    task: str
    backlog: bool = False


@frozen
class DeclineTask(Request[Task]):
    task: str


@frozen
class CancelTask(Request[Task]):
    """Answers once its processes have ended. Its worktree stays."""

    task: str
    close_pulls: bool = False


@frozen
class RetryTask(Request[Task]):
    task: str
    same_checkout: bool = False  # and the same conversation, where the harness can resume it
    harness: str | None = None  # these three only in a fresh checkout
    model: str | None = None
    base: str | None = None  # empty for the project's


@frozen
class SendToTask(Request[Task]):
    """A message for the attempt under way, or else the prompt of a new one, which goes to the front of the queue."""

    task: str
    text: str
    sender: Literal["person", "mira"] = "person"
    session: str | None = None  # in a race, only that entrant gets it


@frozen
class ReadTaskTree(Request[str]):
    """Names the files in the task's checkout, byte for byte, uncommitted and untracked ones included."""

    task: str


@frozen
class AcceptTask(Request[Task]):
    task: str
    tree: str | None = None  # the one that was reviewed; if it has changed since, TREE_CHANGED


@frozen
class RejectTask(Request[Task]):
    task: str
    reason: str = ""
    rework: bool = False  # the reason goes back to the agent
    tree: str | None = None


@frozen
class ArchiveTask(Request[Task]):
    task: str


@frozen
class RestoreTask(Request[Task]):
    task: str


@frozen
class ArchiveFinished(Request[list[str]]):
    """Gives the ids, for RestoreTasks."""

    project: str | None = None


@frozen
class RestoreTasks(Request[None]):
    tasks: list[str]


@frozen
class CleanTask(Request[Task]):
    """Removes a finished task's checkouts as RemoveSession does, with its refusals, which gain the detail `session`."""

    task: str
    stop: bool = False
    discard: bool = False
    teardown: bool = True
    seen: list[str] = Factory(list)
    others: bool = False  # only those of the attempts that were not picked or were retried; the task may be open


@frozen
class CheckLanded(Request[list[str]]):
    """Asks git about those of at most MAX_PAGE tasks that are `unlanded`, and gives the ones that no longer are."""

    tasks: list[str]
