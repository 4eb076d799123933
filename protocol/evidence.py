"""What is known about a task's work: its checks, its gates, its pull requests, and what is wrong with it."""

from datetime import datetime
from typing import Literal

from attrs import Factory, frozen

from protocol.checks import CheckState
from protocol.forge import Comment, PullRequest

GateStep = Literal["commit", "check", "publish", "ci", "review", "fetch", "rebase", "resolve", "verify"]
TroubleKind = Literal["check", "landing", "gate", "ci", "conflict", "comments"]

FROM_A_FORK = "It is from a fork: its review runs your setup and an agent on a stranger's code."


@frozen
class CheckResult:
    """Of one checkout."""

    session: str
    state: CheckState
    detail: str  # the end of its output if it failed, or why it has not run
    at: datetime


@frozen
class Gate:
    id: str
    kind: Literal["review", "rebase"]
    at: datetime
    status: Literal["running", "passed", "rejected", "failed"] = "running"
    step: GateStep = "commit"
    detail: str = ""  # its latest progress, or why it did not pass
    conflicted: bool = False  # a rebase has needed an agent


@frozen
class Finding:
    text: str
    path: str = ""
    line: int | None = None
    severity: Literal["blocking", "minor"] = "minor"


@frozen
class Verdict:
    """The review gate's. It holds only for these commits."""

    approved: bool
    summary: str
    findings: list[Finding]
    commits: dict[str, str]  # by project


@frozen
class Pull:
    """A task's pull request in one of its projects."""

    project: str
    request: PullRequest
    remote: str  # that has its base
    comments: list[Comment] = Factory(list)  # those that its agent has not been sent
    told: list[str] = Factory(list)  # names what it has been sent
    pushed: str | None = None  # the last head that was this task's own, which a push may therefore replace
    head_since: datetime | None = None  # when its head was first seen
    replaceable: bool = False  # it is closed, and the person has asked for another
    comments_read_at: datetime | None = None  # its `updated_at` then


@frozen
class Trouble:
    """Something that SendBack can hand to the agent."""

    kind: TroubleKind
    summary: str


@frozen
class ReviewDraft:
    """Of someone else's pull request. Only the person submits it."""

    approve: bool
    body: str


@frozen
class Predecessor:
    """A task that must be merged first."""

    id: str
    title: str
    stuck: str = ""  # why it will not be, unless the person acts
