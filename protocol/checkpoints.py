"""Checkpoints of a checkout, which the core asks of a target. Git and the trash folder are their only store.

Every request here can give WORKTREE_MISSING. One that names a checkpoint takes any unique start of its id, and gives
CHECKPOINT_NOT_FOUND or CHECKPOINT_AMBIGUOUS.
"""

from datetime import datetime
from typing import Literal

from attrs import Factory, frozen

from protocol.checkout import Checkout
from protocol.messages import Request

# After the first four, each names the step that the checkpoint was taken before.
Reason = Literal[
    "start", "turn", "manual", "moved", "discard", "reset", "rebase", "merge", "cherry-pick", "revert", "abort", "skip",
    "rewind", "removal", "repair",
]  # fmt: skip


@frozen
class Checkpoint:
    id: str
    created_at: datetime
    reason: Reason
    prompt: str | None  # a long one is cut
    head: str | None  # None on a branch that has no commit yet
    branch: str | None  # None when HEAD is detached
    too_large: list[str] = Factory(list)  # files that it does not hold


@frozen
class TakeCheckpoint(Request[Checkpoint]):
    """Saves HEAD, the index, the files that are not ignored and a merge or rebase under way, in submodules too.

    It is safe while an agent works, and drops the checkpoints that are past retention.
    Gives TOO_MANY_FILES or CHECKPOINT_FAILED.
    """

    checkout: Checkout
    reason: Reason
    prompt: str | None = None


@frozen
class ReadTree(Request[str]):
    """Names the files that a checkpoint would hold: git's id of their tree, or with submodules a hash of all trees."""

    checkout: Checkout


@frozen
class ReadCheckpoints(Request[list[Checkpoint]]):
    """Oldest first. It needs only the repository, so it also answers for a missing or removed checkout."""

    checkout: Checkout


@frozen
class Rewound:
    to: Checkpoint
    undo: Checkpoint  # taken just before; rewinding to it undoes this rewind, and brings back what was trashed
    trashed: list[str]  # what was in the way and no checkpoint holds
    notes: list[str]  # sentences for the person, on whatever is not as it was


@frozen
class RewindCheckout(Request[Rewound]):
    """Restores files, index, HEAD, branch and a merge or rebase under way. The caller sees that no agent is working.

    Refusals, which change nothing: TOO_MANY_FILES, CHECKPOINT_FAILED, CHECKOUT_BUSY (git's index lock is held),
    WORKTREE_NESTED (`worktrees`, which lie in the way), and FILE_TOO_LARGE, whose detail `files` the person must see;
    pass them as `seen` and they go to the trash.
    REWIND_FAILED means that it stopped half way, and its detail `undo` is the checkpoint from before.
    """

    checkout: Checkout
    checkpoint: str
    trash: str  # the profile's trash folder
    seen: list[str] = Factory(list)


@frozen
class SettleRewind(Request[str | None]):
    """At start-up, for a checkout whose rewind was under way. It clears the index locks that a dead iCode left.

    If a rewind was cut short, it gives a sentence for the person, once, that names the checkpoints which finish and
    undo it. It changes none of the checkout's files.
    """

    checkout: Checkout
    trash: str
