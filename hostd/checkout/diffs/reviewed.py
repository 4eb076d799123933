"""The files as they were at the person's last review: a tree, kept beside the checkpoints."""

import stat

import trio

from hostd.checkout.checkpoints import retention
from hostd.checkout.checkpoints.store import reviewed_ref
from hostd.checkout.disk import Prober
from hostd.checkout.scratch import AS_ON_DISK, private_index, update_paths
from hostd.checkout.status import read_status
from hostd.checkout.worktree import Worktree
from protocol.changes import MAX_FILES, Scope


async def keep_reviewed(worktree: Worktree) -> None:
    await worktree.git.without_hooks().run("update-ref", reviewed_ref(worktree.checkout), await files_as_tree(worktree))


async def files_as_tree(worktree: Worktree) -> str:
    """What is too large for a checkpoint is left out, and so stays to be reviewed."""
    async with private_index(worktree.git.without_hooks(), worktree.folders.own) as (git, _):
        status = await read_status(git)
        paths = {*status.unstaged, *status.conflicted, *status.untracked[:MAX_FILES]}

        def measure() -> dict[str, int]:
            disk = Prober(worktree.path)
            found = ((path, disk.stat(path)) for path in paths if not path.endswith("/"))
            return {
                path: it.st_size
                for path, it in found
                if it and (not stat.S_ISDIR(it.st_mode) or disk.stat(f"{path}/.git"))
            }

        sizes = await trio.to_thread.run_sync(measure)
        await update_paths(git, (status.unstaged - sizes.keys()) | status.conflicted, "--force-remove")
        await update_paths(git, sorted(sizes.keys() - retention.too_large(sizes)), *AS_ON_DISK)
        return await git.line("write-tree", "--missing-ok")


async def start_of(worktree: Worktree, scope: Scope) -> str:
    """The commit or tree that the scopes `base` and `review` compare the files with."""
    if scope.kind == "review" and (
        tree := await worktree.git.ask("rev-parse", "-q", "--verify", reviewed_ref(worktree.checkout))
    ):
        return tree
    return await worktree.base_commit()
