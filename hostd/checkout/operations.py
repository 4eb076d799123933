"""What git is in the middle of."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

import trio

from hostd.checkout.git import Git
from hostd.checkout.refs import UNDER_WAY, has_marker, resolve_commit
from protocol.source_control import Operation

_PICKING: dict[str, Literal["merge", "cherry-pick", "revert"]] = {
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


async def read_operation(git: Git, own: Path) -> Operation | None:
    """`own` is the checkout's own git folder."""
    signs = (name for name in (*UNDER_WAY, "reftable") if (own / name).exists())
    present = await trio.to_thread.run_sync(lambda: set(signs))
    if not present:
        return None
    if "rebase-merge" in present:
        return await _rebase(git, own / "rebase-merge", "msgnum", "end")
    if "rebase-apply" in present and not await has_marker(git, own, "rebase-apply/applying"):
        return await _rebase(git, own / "rebase-apply", "next", "last")
    ours = (await git.ask("symbolic-ref", "--quiet", "--short", "HEAD")) or "HEAD"
    if "rebase-apply" in present:
        return Operation("am", ours, "the patch")
    for marker, kind in _PICKING.items():
        if await has_marker(git, own, marker):
            theirs = await _name(git, marker, by_branch=kind == "merge", message=await read_state(own, "MERGE_MSG"))
            return Operation(kind, ours, f"without {theirs}" if kind == "revert" else theirs)
    if "sequencer" in present:  # between two commits of a series
        reverts = (await read_state(own, "sequencer/todo")).startswith("revert")
        return Operation("revert" if reverts else "cherry-pick", ours, "the next commit")
    return None


async def _rebase(git: Git, folder: Path, step: str, steps: str) -> Operation:
    onto = await _name(git, await read_state(folder, "onto") or "HEAD", by_branch=True)
    progress = f"{await read_state(folder, step)} of {await read_state(folder, steps)}"
    return Operation("rebase", onto, await _name(git, "REBASE_HEAD"), progress if progress[0].isdigit() else "")


async def _name(git: Git, revision: str, *, by_branch: bool = False, message: str = "") -> str:
    """Of several branches there, the one that a merge's `message` names."""
    if not (commit := await resolve_commit(git, revision)):
        return "the next commit"
    tips = "for-each-ref", "--format=%(refname:lstrip=2)", "--points-at", commit, "refs/heads", "refs/remotes"
    if by_branch and (branches := (await git.line(*tips)).splitlines()):
        # Every session that has no commit yet has its branch at the tip of its base.
        return min(branches, key=lambda name: (f"'{name}'" not in message, name.startswith("icode/")))
    subject = await git.run("rev-list", "-1", "--no-commit-header", "--encoding=UTF-8", "--format=%s", commit, "--")
    return f"{commit[:7]} {subject.output.decode(errors='replace').strip()[:100]}"


async def read_state(folder: Path, *names: str) -> str:
    """The text of the first of these files that is there. The operation may have moved on."""
    for name in names:
        with suppress(FileNotFoundError):
            return (await trio.Path(folder, name).read_text(errors="replace")).strip()
    return ""
