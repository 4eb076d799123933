"""Git work that the core asks of a target. Paths are the target's own."""

from attrs import frozen

from protocol.messages import Request
from protocol.projects import Branches
from protocol.recipes import Script
from protocol.targets import LOCAL


@frozen
class Repository:
    path: str  # the primary checkout, or the git folder of a bare repository; symlinks resolved
    name: str


@frozen
class FindRepository(Request[Repository]):
    """From any path inside it, or inside one of its linked worktrees. Gives PATH_NOT_FOUND or NOT_A_REPOSITORY."""

    path: str


@frozen
class Scan:
    path: str  # symlinks resolved
    repositories: list[Repository]  # each once, however many links and worktrees lead to it
    warnings: list[str]


@frozen
class ScanFolder(Request[Scan]):
    """The repositories one level down. It starts no process."""

    path: str


@frozen
class FindMissingRepositories(Request[list[str]]):
    """The paths at which there is no repository. It starts no process."""

    paths: list[str]


@frozen
class InitRepository(Request[Repository]):
    """Makes the folder a repository whose first commit holds its files. One that has a commit is left as it is."""

    path: str


@frozen
class ReadBranches(Request[Branches]):
    repository: str


@frozen
class ReadRecipeFile(Request[str]):
    """The text of .icode.toml in the primary checkout, or at HEAD of a bare repository; empty if there is none.

    Gives BAD_CONFIG for one that cannot be read.
    """

    repository: str


@frozen
class ReadScripts(Request[list[Script]]):
    """The scripts that these shell commands name: the repository's, and those that differ in `worktree`."""

    repository: str
    commands: list[str]
    worktree: str | None = None


@frozen
class Survey:
    files: list[str]  # the names in the top folder
    package_scripts: list[str]  # the names of package.json's scripts
    make_targets: list[str]
    env_files: list[str]  # the paths of the ignored ones that .worktreeinclude does not cover


@frozen
class SurveyRepository(Request[Survey]):
    """What a recipe can be suggested from."""

    repository: str


@frozen
class FetchBase(Request[str | None]):
    """Before PlanCheckout: fetches `base` if it is a remote branch, and otherwise does nothing.

    A fetch that fails gives a notice for the person, and the last known commit stands. With none, BASE_NOT_FOUND.
    """

    repository: str
    base: str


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
    target: str = LOCAL


@frozen
class CreateCheckout(Request[None]):
    """Makes the branch and its worktree, or leaves nothing behind."""

    checkout: Checkout


@frozen
class Furnished:
    copied: int  # how many files
    commands: list[str]  # lines for any shell, to run in this order in the checkout before setup; mostly none
    notices: list[str]  # for the person: what was left out, and why


@frozen
class FurnishCheckout(Request[Furnished]):
    """After CreateCheckout: copies ignored files from the primary checkout, and says how to get submodules and LFS.

    It never overwrites a file, so it may be repeated. The arguments are the recipe's.
    """

    checkout: Checkout
    copy: list[str]
    submodules: bool = True


@frozen
class SettleCheckout(Request[None]):
    """Refreshes a new checkout's index, so that each later status need not read its files again.

    It first waits a second or so, so ask in the background, once. An agent may already be at work there.
    """

    checkout: Checkout


@frozen
class Advanced:
    commit: str  # its HEAD
    problem: str | None  # why that may be behind its base


@frozen
class AdvanceCheckout(Request[Advanced]):
    """Fast-forwards it to its base branch, if it has neither changes nor commits of its own."""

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
