"""What a checkout holds, as a gate and a train need to know it. It changes nothing."""

from functools import partial

import trio

from hostd.checkout.diffs.raw import UNIFIED, as_patch, diff
from hostd.checkout.diffs.reviewed import files_as_tree
from hostd.checkout.git import Git, records
from hostd.checkout.limits import MAX_REPLY, named
from hostd.checkout.operations import read_operation
from hostd.checkout.refs import ahead_and_behind, require_commit, resolve_commit
from hostd.checkout.status import read_status
from hostd.checkout.worktree import Worktree
from protocol.changes import Patch
from protocol.checkout_landing import Work


async def read_work(worktree: Worktree) -> Work:
    git, base = worktree.git, worktree.checkout.base.branch
    status, head = await read_status(git), await require_commit(git, "HEAD")
    operation = await read_operation(git, worktree.folders.own)
    stranded = {path.rstrip("/") for path in status.untracked if path.endswith("/")} | status.changed_inside
    tip = base and await resolve_commit(git, base)
    ahead, behind = await ahead_and_behind(git, tip or worktree.checkout.base.start_commit)
    return Work(
        head=head,
        branch=status.branch,
        uncommitted=len(status.changed - stranded),
        operation=operation.kind if operation else None,
        differs=await git.ask("diff-tree", "--quiet", await worktree.base_commit(), head, "--") is None,
        ahead=ahead,
        behind=behind,
        has_workflows=await trio.Path(worktree.path, ".github/workflows").is_dir(),
        has_submodules=await trio.Path(worktree.path, ".gitmodules").is_file(),
        stranded=named(stranded),
    )


async def find_markers(worktree: Worktree) -> list[str]:
    base = await worktree.base_commit()
    marked = "--name-only", "-z", "--diff-filter=d", "--pickaxe-regex", "-S^(<{7}|>{7}) ", base, "HEAD", "--"
    return named(records((await diff(worktree.git, *marked)).output))


async def changed_paths(git: Git, old: str, new: str, *options: str) -> set[str]:
    return set(await git.listing("diff-tree", "-r", "-z", "--name-only", "--no-renames", *options, old, new))


async def find_lost_work(worktree: Worktree, before: str) -> list[str]:
    """Where both sides have changed a file, the base's version is a fair resolution, unless nothing else is left."""
    git, base = worktree.git, await worktree.base_commit()
    changed = partial(changed_paths, git)
    fork = await git.ask("merge-base", before, base) or base
    wanted, left = await changed(fork, before) & await changed(base, before), await changed(base, "HEAD")
    moved = await git.listing("diff-tree", "-r", "-z", "--name-status", "-M", "--diff-filter=R", before, "HEAD")
    return named(wanted - left - await changed(fork, base) - set(moved[1::3]) if left else wanted)


async def count_private(worktree: Worktree) -> int:
    if not (worktree.checkout.base.branch or "").startswith("refs/heads/"):
        return 0
    return int(await worktree.git.line("rev-list", "--count", await worktree.base_commit(), "--not", "--remotes", "--"))


async def diff_checkouts(first: Worktree, second: Worktree) -> Patch:
    trees = await files_as_tree(first), await files_as_tree(second)
    finished = await diff(second.git, *UNIFIED, *trees, "--", limit=MAX_REPLY)
    return await trio.to_thread.run_sync(as_patch, finished.output, finished.truncated)
