"""Removing checkouts and bringing them back, and the branches that they leave. The core asks these of a target.

`trash` is the profile's trash folder. Every request but ForgetCheckout, FindLanded and ExpireRemoved can give
REPOSITORY_MISSING. Lists of paths in results and in errors' details are cut at MAX_NAMED.
"""

from datetime import datetime
from typing import Any

from attrs import Factory, frozen

from protocol.checkout import Base, Checkout
from protocol.checkpoints import Checkpoint
from protocol.errors import IcodeError
from protocol.messages import Request

MAX_NAMED = 1000
KEPT_DAYS = 30  # how long a removed checkout, the trash and a deleted branch's tip can be brought back


@frozen
class Holder:
    """A process whose working directory is in the checkout."""

    pid: int
    name: str


@frozen
class RemovalFacts:
    """Paths are relative to the checkout, and include those in submodules."""

    dirty: list[str]  # staged, changed, conflicted or untracked
    dirty_count: int
    operation: str | None  # what git is in the middle of, such as "a rebase"
    unmerged: int  # commits of HEAD or of the checkout's branch that the base lacks
    submodule_commits: dict[str, int]  # by submodule, the commits that none of its remotes has
    to_trash: list[str]  # ignored files and nested repositories
    rebuildable: list[str]  # ignored, and deleted for good
    too_large: list[str]  # dirty files that no checkpoint can hold
    holders: list[Holder]  # the core's own processes too, while they run
    locked: bool  # by `git worktree lock`
    worktrees: list[str] = Factory(list)  # other worktrees of the repository that lie inside
    unsaved: list[str] = Factory(list)  # files with an unsaved text in the editor


@frozen
class Refusal:
    code: str
    message: str
    remedy: str
    details: dict[str, Any] = Factory(dict)

    def as_error(self) -> IcodeError:
        return IcodeError(self.code, self.message, self.remedy, **self.details)


@frozen
class Inspection:
    facts: RemovalFacts
    refusal: Refusal | None  # what the removal would say once no process held the folder


@frozen
class InspectRemoval(Request[Inspection]):
    """What a removal would meet now. It changes nothing. Gives WORKTREE_MISSING or TOO_MANY_FILES."""

    checkout: Checkout
    discard: bool = False
    seen: list[str] = Factory(list)
    unsaved: list[str] = Factory(list)  # which only the core knows


@frozen
class Removed:
    checkpoint: Checkpoint
    trashed: list[str]
    trash: str  # the folder that holds them
    kept_until: datetime
    branch: str | None = None  # that holds the work: the checkout's own if it exists, else the one that HEAD was on


@frozen
class RemoveCheckout(Request[Removed]):
    """Looks afresh, takes a checkpoint, fills the trash, and deletes the folder and its registration. The branch stays.

    Refusals, which leave the checkout as it was, with their details:
    WORKTREE_MISSING; WORKTREE_LOCKED; WORKTREE_NESTED (`worktrees`); WORKTREE_DIRTY (`files`, `count`) and
    BRANCH_UNMERGED (`commits`, `submodules`), which `discard` overrides; FILE_TOO_LARGE (`files`), which passing those
    as `seen` overrides; WORKTREE_HELD (`holders`); WORKTREE_CHANGED (`files`, written to meanwhile); TOO_MANY_FILES;
    CHECKPOINT_FAILED.

    After REMOVAL_INCOMPLETE or a crash, ask again: it goes on where it stopped. A finished one gives its result again.
    """

    checkout: Checkout
    trash: str
    discard: bool = False
    seen: list[str] = Factory(list)


@frozen
class Restored:
    branch: str  # the checkout's branch from now on, which the core must store: a new one if the old one had moved
    notes: list[str]  # sentences for the person, on whatever is not as it was


@frozen
class RestoreCheckout(Request[Restored]):
    """Brings back a removed or discarded checkout at its path, with what was in it. It overwrites nothing.

    Gives NOTHING_TO_RESTORE (expired or forgotten) or PATH_TAKEN. After a failure or a crash, ask again.
    """

    checkout: Checkout
    trash: str


@frozen
class RepairCheckout(Request[Restored]):
    """The answer to WORKTREE_MISSING. A folder that is there is registered again, and none of its files is touched.

    One that is gone is made anew from the last checkpoint, or from the branch if that has moved on since.
    Gives PATH_TAKEN if the path holds a file or another repository, or WORKTREE_MOVED (`path`).
    """

    checkout: Checkout
    trash: str


@frozen
class ForgetCheckout(Request[None]):
    """Drops the checkout's checkpoints, and its registration unless that still works. It never refuses.

    Its folder and branch stay, and so does its trash until that expires.
    """

    checkout: Checkout
    trash: str


@frozen
class ExpireRemoved(Request[list[str]]):
    """Deletes what has been kept for over KEPT_DAYS: trash, removed checkouts' checkpoints, deleted branches' tips.

    It gives the ids of the checkouts that can no longer be restored. What it cannot delete waits for the next call.
    """

    trash: str
    repositories: list[str]  # where to look for deleted branches' tips, and for checkpoints whose repository moved


@frozen
class FindLanded(Request[list[str]]):
    """The ids of the checkouts that are clean, have commits of their own, and are merged. It skips what it cannot read.

    RemoveCheckout still looks afresh.
    """

    checkouts: list[Checkout]


@frozen
class MadeBranch:
    name: str
    base: Base


@frozen
class KeptBranch:
    name: str
    exists: bool
    merged: bool  # by the rule of removal; False if it does not exist
    unmerged: int  # commits that the base lacks
    tip: str | None
    committed_at: datetime | None
    checked_out: str | None  # the worktree that is on it, or is rebasing or bisecting it


@frozen
class ReadKeptBranches(Request[list[KeptBranch]]):
    """In the order given."""

    repository: str
    branches: list[MadeBranch]


@frozen
class DeletedBranch:
    name: str
    tip: str  # `git branch NAME TIP` brings it back
    kept_until: datetime


@frozen
class DeleteKeptBranch(Request[DeletedBranch]):
    """Gives BRANCH_NOT_FOUND, BRANCH_CHECKED_OUT (`path`), or BRANCH_UNMERGED (`commits`).

    An unmerged branch is deleted if `confirm` is its exact name.
    """

    repository: str
    branch: MadeBranch
    confirm: str | None = None
