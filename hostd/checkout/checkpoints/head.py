"""Saves HEAD with the branches that belong to a part, and puts them back."""

from hostd.checkout.checkpoints.snapshot import Head
from hostd.checkout.parts import Part
from hostd.checkout.refs import resolve_commit
from hostd.checkout.registrations import branches_in_use

_WHY = "-m", "icode: back to a checkpoint"


async def read_head(part: Part) -> Head:
    branch = await part.git.ask("symbolic-ref", "--quiet", "HEAD")
    commit = await resolve_commit(part.git, "HEAD")
    tips = {branch: commit} if branch and commit else {}
    own = f"refs/heads/{part.worktree.checkout.branch}"
    if not part.prefix and own != branch and (tip := await resolve_commit(part.git, own)):
        tips[own] = tip
    return Head(commit, branch, tips)


async def restore_head(part: Part, saved: Head, undo: Head | None) -> list[str]:
    """Moves only a branch whose tip `undo` holds and that no other worktree uses. Gives notes on the others."""
    git, notes = part.git, []
    in_use = {} if part.prefix else await branches_in_use(git, part.folders.common, besides=part.path)
    left_alone = {ref: f"is checked out in {path}" for ref, path in in_use.items()}
    for ref, tip in saved.tips.items():
        present = await resolve_commit(git, ref)
        if present == tip or ref in in_use:
            continue
        if present is None or (undo and undo.tips.get(ref) == present):
            await git.run("update-ref", *_WHY, ref, tip, present or "")
        else:
            left_alone[ref] = "has moved since"
    if saved.branch and (saved.branch not in left_alone or not saved.commit):
        await git.run("symbolic-ref", *_WHY, "HEAD", saved.branch)
    elif saved.commit:
        await git.run("update-ref", *_WHY, "--no-deref", "HEAD", saved.commit)
    for ref in sorted(saved.tips.keys() & left_alone):
        outcome = ", and HEAD is detached" if ref == saved.branch else ""
        where = f" of {part.prefix.rstrip('/')}" if part.prefix else ""
        notes.append(f"The branch {ref.removeprefix('refs/heads/')}{where} {left_alone[ref]}, so it stays{outcome}.")
    return notes
