"""A checkout as git sees it: its areas, its history and its conflicts. `protocol.steps` has what changes it."""

from datetime import datetime
from typing import Literal

from attrs import frozen

from protocol.changes import ChangedFile
from protocol.messages import Request, Subscription

MAX_PAGE = 200  # commits
MAX_MESSAGE_BYTES = 100_000

# What a commit takes besides what is staged: nothing, the changes of tracked files, or untracked files too.
Taking = Literal["staged", "tracked", "everything"]


@frozen
class LoggedCommit:
    id: str
    parents: list[str]
    subject: str
    author: str
    at: datetime


@frozen
class Operation:
    """What git is in the middle of."""

    kind: Literal["merge", "rebase", "cherry-pick", "revert", "am"]
    ours: str  # in words: what is being built on
    theirs: str  # and what is being brought in
    progress: str = ""  # such as "2 of 5"


@frozen
class Upstream:
    name: str  # such as origin/fix
    ahead: int
    behind: int  # as of the last fetch


@frozen
class Status:
    branch: str | None  # None when HEAD is detached
    head: str | None
    upstream: Upstream | None  # None too if its branch is gone
    operation: Operation | None
    conflicts: list[ChangedFile]
    staged: list[ChangedFile]
    unstaged: list[ChangedFile]
    untracked: list[ChangedFile]
    unlisted: int  # how many more files there are than these lists hold
    commits: list[LoggedCommit]  # the newest of those since the base
    ahead_of_base: int
    behind_base: int


@frozen
class ReadStatus(Request[Status]):
    session: str


@frozen
class ReviewChanged:
    """The notes, the viewed marks or the last review."""


@frozen
class WatchStatus(Subscription[Status | ReviewChanged]):
    """The status now, and again whenever the checkout's files, index or refs were touched."""

    session: str


@frozen
class Page:
    of: str | None = None  # a branch or commit; by default HEAD
    since_base: bool = False
    skip: int = 0
    limit: int = 50


@frozen
class History:
    tip: str | None  # ask for later pages `of` this, so that new commits do not shift them
    commits: list[LoggedCommit]
    more: bool


@frozen
class ReadHistory(Request[History]):
    session: str
    page: Page = Page()


@frozen
class ReadMessage(Request[str]):
    """A commit's whole message."""

    session: str
    commit: str = "HEAD"


@frozen
class Conflict:
    path: str
    version: str  # of the three sides and of the file on disk
    cause: str  # a sentence
    has_ours: bool  # if not, taking that side deletes the file
    has_theirs: bool
    mergeable: bool  # the four texts are there. Otherwise it is one side or the other
    base: str = ""
    ours: str = ""
    theirs: str = ""
    result: str = ""  # the file on disk


@frozen
class ReadConflict(Request[Conflict]):
    """Gives NO_CONFLICT."""

    session: str
    path: str


@frozen
class Commit:
    commit: str
    branch: str | None
    subject: str
    output: str  # what git and the user's hooks printed
    replaced: str | None = None  # by an amendment; a soft reset to it undoes that


@frozen
class CommitSession(Request[Commit]):
    session: str
    message: str  # an amendment without one keeps the commit's own
    taking: Taking = "staged"
    amend: bool = False


@frozen
class Draft:
    message: str
    harness: str


@frozen
class DraftMessage(Request[Draft]):
    """Has an agent without tools describe what is staged, or if nothing is, all that is uncommitted."""

    session: str
    harness: str | None = None
