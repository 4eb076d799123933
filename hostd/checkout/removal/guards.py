"""Whether a checkout may be removed, given the facts."""

from collections.abc import Collection

from hostd.checkout.checkpoints.rewind import too_large_to_save
from hostd.checkout.inner_worktrees import worktree_nested
from protocol.errors import IcodeError
from protocol.messages import to_json
from protocol.phrases import first_few
from protocol.removal import Holder, RemovalFacts

_OR_DISCARD = "or discard the checkout, which saves all of it first."


def refusal(facts: RemovalFacts, *, discard: bool = False, seen: Collection[str] = ()) -> IcodeError | None:
    if facts.locked:
        return IcodeError(
            "WORKTREE_LOCKED", "The worktree is locked.", "Run `git worktree unlock` on it, if it may go."
        )
    if facts.worktrees:
        return worktree_nested(facts.worktrees)
    if not discard and (work := _dirty(facts) or _unmerged(facts)):
        return work
    if not set(facts.too_large).issubset(seen):
        return too_large_to_save(facts.too_large)
    return worktree_held(facts.holders) if facts.holders else None


def worktree_held(holders: list[Holder]) -> IcodeError:
    names = first_few([f"{holder.name} (pid {holder.pid})" for holder in holders])
    message = f"The checkout is the working directory of {names}."
    return IcodeError("WORKTREE_HELD", message, "End that, or have it leave the folder.", holders=to_json(holders))


def commits_in_words(count: int) -> str:
    return f"{count:,} commit{'' if count == 1 else 's'}"


def _dirty(facts: RemovalFacts) -> IcodeError | None:
    if facts.dirty_count:
        message, remedy = (
            f"There are uncommitted changes in {first_few(facts.dirty, facts.dirty_count)}.",
            "Commit them",
        )
    elif facts.unsaved:
        message, remedy = f"The editor has unsaved text for {first_few(facts.unsaved)}.", "Save and commit or revert it"
    elif facts.operation:
        message, remedy = f"The checkout is in the middle of {facts.operation}.", "Finish or abort that"
    else:
        return None
    details = {"files": facts.dirty, "count": facts.dirty_count, "unsaved": facts.unsaved}
    return IcodeError("WORKTREE_DIRTY", message, f"{remedy}, {_OR_DISCARD}", **details)


def _unmerged(facts: RemovalFacts) -> IcodeError | None:
    found = [f"The checkout has {commits_in_words(facts.unmerged)} that its base lacks."] if facts.unmerged else []
    found += (
        f"The submodule {name} has {commits_in_words(count)} that none of its remotes has."
        for name, count in facts.submodule_commits.items()
    )
    if not found:
        return None
    return IcodeError(
        "BRANCH_UNMERGED",
        " ".join(found),
        f"{'Merge' if facts.unmerged else 'Push'} that work, {_OR_DISCARD}",
        commits=facts.unmerged + sum(facts.submodule_commits.values()),
        submodules=facts.submodule_commits,
    )
