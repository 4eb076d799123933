"""Makes a commit of a checkout as it is on the disk, from a copy of its index."""

import stat
from pathlib import Path

import trio
from attrs import frozen

from hostd.checkout.disk import Prober
from hostd.checkout.radar.trials import Trials
from hostd.checkout.refs import resolve_commit
from hostd.checkout.scratch import AS_ON_DISK, private_index, update_paths
from hostd.checkout.status import Status, read_status
from hostd.checkout.worktree import Worktree
from protocol.errors import IcodeError
from protocol.phrases import first_few

# Git reads these again for each snapshot.
MAX_UNTRACKED = 2000  # the shallowest
MAX_BYTES = 32 * 2**20  # of uncommitted files, the smallest first


@frozen
class Snapshot:
    commit: str  # HEAD itself if nothing is uncommitted
    head: str
    merging: tuple[str, ...]  # its further parents
    tip: str  # of the base branch, or the start commit if there is none
    base: str | None  # that branch
    left_out: str | None  # in a sentence


async def take_snapshot(worktree: Worktree, trials: Trials) -> Snapshot:
    async with private_index(trials.diverted(worktree.git), worktree.folders.own) as (git, _):
        status = await read_status(git, inside_submodules=False)
        if status.conflicted:
            raise IcodeError("UNRESOLVED", f"It has unresolved conflicts in {first_few(sorted(status.conflicted))}.")
        if not status.head:
            raise IcodeError("NO_COMMITS", "It is on a branch that has no commit.")
        paths, left_out = await trio.to_thread.run_sync(_within_limits, worktree.path, status)
        # What a merge under way has brought in is not this checkout's work.
        merging = await _merge_heads(worktree.folders.own)
        commit = status.head
        if paths or status.staged or status.deleted or merging:
            await update_paths(git, status.deleted, "--force-remove")
            await update_paths(git, paths, *AS_ON_DISK)
            commit = await trials.commit(await git.line("write-tree", "--missing-ok"), status.head, *merging)
    base = worktree.checkout.base
    tip = base.branch and await resolve_commit(trials.git, base.branch)
    remark = (
        f"Too many or too large files are uncommitted, so it leaves out {first_few(left_out)}." if left_out else None
    )
    return Snapshot(commit, status.head, merging, tip or base.start_commit, base.branch if tip else None, remark)


def _within_limits(top: Path, status: Status) -> tuple[set[str], list[str]]:
    """The files to read from the disk, and those left out."""
    untracked = sorted((path for path in status.untracked if not path.endswith("/")), key=lambda path: path.count("/"))
    disk, sizes = Prober(top), {}
    for path in (*(status.unstaged - status.deleted), *untracked[:MAX_UNTRACKED]):
        found = disk.stat(path)
        sizes[path] = found.st_size if found and stat.S_ISREG(found.st_mode) else 0
    chosen, room = set(), MAX_BYTES
    for path in sorted(sizes, key=lambda path: (sizes[path], path)):
        if (room := room - sizes[path]) >= 0:
            chosen.add(path)
    return chosen, [*sorted(sizes.keys() - chosen), *untracked[MAX_UNTRACKED:]]


async def _merge_heads(own: Path) -> tuple[str, ...]:
    try:
        return tuple((await trio.Path(own, "MERGE_HEAD").read_text(errors="replace")).split())
    except FileNotFoundError:
        return ()
