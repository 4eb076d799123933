"""What the core asks of a target in order to compare, publish and land work. A `branch` is a local one's name."""

from typing import Literal

from attrs import Factory, frozen

from protocol.changes import Patch
from protocol.checkout import Base, Checkout
from protocol.forge import Method
from protocol.messages import Request


@frozen
class ReadPrompt(Request[str]):
    """The project's own template of that name in .icode/prompts; empty if it has none."""

    repository: str
    name: str


@frozen
class DiffCheckouts(Request[Patch]):
    first: Checkout
    second: Checkout


@frozen
class Work:
    head: str
    branch: str | None
    uncommitted: int  # files
    operation: str | None  # that git is in the middle of
    differs: bool  # HEAD's files, from those of the merge base
    ahead: int  # of its base branch, in commits
    behind: int
    has_workflows: bool  # of GitHub Actions
    has_submodules: bool
    stranded: list[str]  # nested repositories and edited submodules, which no commit here can take


@frozen
class ReadWork(Request[Work]):
    checkout: Checkout


@frozen
class FindMarkers(Request[list[str]]):
    """The files to which the checkout's commits add conflict markers."""

    checkout: Checkout


@frozen
class FindLostWork(Request[list[str]]):
    """The files whose changes in the commit `before` a rebase has dropped, though the base lacks them."""

    checkout: Checkout
    before: str


@frozen
class CountPrivate(Request[int]):
    """The commits of its local base branch that the checkout has, and no remote has."""

    checkout: Checkout


@frozen
class ChooseBranch(Request[str]):
    """The branch that the checkout's work lands on. Gives NO_BASE_BRANCH or BRANCH_NOT_FOUND."""

    checkout: Checkout
    onto: str | None = None


@frozen
class Coupled:
    commit: str | None  # the new HEAD; None if it does not go on
    conflicts: list[str] = Factory(list)
    refusal: str = ""  # git's words, if it names no file


@frozen
class Earlier:
    """A checkout's last landing. After a squash or a rebase, git cannot tell what that has taken."""

    commit: str  # the checkout's
    result: str  # the branch's


@frozen
class Couple(Request[Coupled]):
    """Adds a commit's work to a scratch checkout. After conflicts that is as it was."""

    checkout: Checkout
    commit: str
    method: Method
    title: str
    earlier: Earlier | None = None


@frozen
class DropScratch(Request[None]):
    """Deletes a train's checkout and its branch, with all that is in them."""

    checkout: Checkout


@frozen
class Moved:
    result: Literal["moved", "ready", "overtaken", "waits"]  # a dry one that could move is ready
    why: str = ""


@frozen
class MoveBranch(Request[Moved]):
    """By compare-and-swap, with the files of the worktree that has it checked out. It may be repeated."""

    repository: str
    branch: str
    before: str
    after: str
    back: bool = False  # from `after` to `before`
    dry: bool = False


@frozen
class FindBuiltUpon(Request[list[str]]):
    """The other branches, remote ones too, that hold any of the commits that a landing made."""

    repository: str
    before: str
    after: str
    own: list[str]  # the commits that it was made from
    besides: list[str]


@frozen
class Remote:
    name: str
    url: str  # as configured
    pushes: bool  # it is the one that branches are pushed to


@frozen
class ListRemotes(Request[list[Remote]]):
    repository: str


@frozen
class PushCommit(Request[None]):
    """Gives PUSH_REJECTED unless it only adds commits, or replaces `replacing` and loses none that it began with."""

    checkout: Checkout
    remote: str
    branch: str
    commit: str
    replacing: str | None = None


@frozen
class FetchPull(Request[Base]):
    """Fetches a pull request and its base branch. `head` must be among its commits."""

    repository: str
    remote: str
    number: int
    head: str
    base: str


@frozen
class FetchNewestBase(Request[str]):
    """Fetches its base branch, or that one's upstream. Gives the upstream if it is ahead, and otherwise the base."""

    checkout: Checkout
