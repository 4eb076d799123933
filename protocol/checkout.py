"""Git work that the core asks of a target. Paths are the target's own."""

from attrs import frozen

from protocol.changes import Changes, Commit, FileDiff, Patch
from protocol.messages import Request, Subscription
from protocol.projects import Branches


@frozen
class Repository:
    path: str  # the primary checkout, or the git folder of a bare repository; symlinks resolved
    name: str


@frozen
class FindRepository(Request[Repository]):
    """From any path inside it, or inside one of its linked worktrees. Gives PATH_NOT_FOUND or NOT_A_REPOSITORY."""

    path: str


@frozen
class InitRepository(Request[Repository]):
    """Makes the folder a repository whose first commit holds its files. One that has a commit is left as it is."""

    path: str


@frozen
class ReadBranches(Request[Branches]):
    repository: str


@frozen
class Base:
    start_commit: str
    branch: str | None  # a full ref; None for a tag, a commit or a detached HEAD


@frozen
class PlanCheckout(Request[Base]):
    """Resolves the base (HEAD by default) and checks that `branch` can be made. It changes nothing.

    Gives NO_COMMITS, REPOSITORY_BUSY, BASE_NOT_FOUND, BAD_BRANCH_NAME or BRANCH_EXISTS.
    """

    repository: str
    branch: str
    base: str | None = None


@frozen
class Checkout:
    id: str
    repository: str
    path: str
    branch: str
    base: Base


@frozen
class CreateCheckout(Request[None]):
    """Makes the branch and its worktree, or leaves nothing behind."""

    checkout: Checkout


@frozen
class UndoCheckout(Request[bool]):
    """Takes back a creation, finished or not, in which nothing has run. False if it held work and so was kept."""

    checkout: Checkout


@frozen
class GitFolders:
    own: str  # the worktree's own git folder
    common: str
    bare: bool  # the repository has no primary checkout


@frozen
class LocateCheckout(Request[GitFolders]):
    """Like every request on a checkout, it gives WORKTREE_MISSING unless the path is that repository's worktree."""

    checkout: Checkout


@frozen
class FindMissing(Request[list[str]]):
    """The paths of the checkouts that are gone. It starts no process."""

    checkouts: list[Checkout]


@frozen
class CheckoutChanges(Request[Changes]):
    checkout: Checkout


@frozen
class WatchCheckout(Subscription[Changes]):
    checkout: Checkout


@frozen
class CheckoutDiff(Request[FileDiff]):
    checkout: Checkout
    path: str
    old_path: str | None = None


@frozen
class CheckoutPatch(Request[Patch]):
    checkout: Checkout


@frozen
class CommitCheckout(Request[Commit]):
    checkout: Checkout
    message: str
    everything: bool = False
