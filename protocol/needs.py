"""What waits for the person. It imports no other subject, since shell prompts and status bars run `icode needs`."""

from datetime import datetime
from typing import Literal

from attrs import frozen

from protocol.checks import CheckState
from protocol.messages import Request

MAX_NEEDS = 500

NeedKind = Literal[
    "permission",
    "question",
    "plan",
    "auth",
    "stalled",
    "blocked",  # a task's agent says so, has not saved its plan, sleeps, or has not got its message
    "interrupted",
    "limited",
    "failed",
    "setup_failed",
    "gate",  # a task has not passed one, or its pull request cannot be merged
    "landing",  # a train waits for the person's checkout
    "half_rewound",
    "worktree_missing",
    "review",
    "proposal",
]

# An agent that is stuck comes before one that has already stopped. Within a rank, the longest wait comes first.
NEED_RANK: dict[str, int] = {
    **dict.fromkeys(("permission", "question", "plan", "auth", "stalled", "blocked", "interrupted", "limited"), 0),
    **dict.fromkeys(("failed", "setup_failed", "gate", "landing", "half_rewound"), 1),
    "worktree_missing": 2,
    "review": 3,
    "proposal": 4,
}


@frozen
class Need:
    kind: NeedKind
    project: str
    session: str | None
    task: str | None
    title: str
    summary: str  # the real question, command or error
    since: datetime
    harness: str | None = (
        None  # whose usage limit holds up the queue; `task` is then one that waits for it, if any does
    )
    check: CheckState = "none"  # of the work to review


@frozen
class ListNeeds(Request[list[Need]]):
    """The most urgent first, and at most MAX_NEEDS."""
