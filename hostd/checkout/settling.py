"""Refreshes a new worktree's index once.

Git cannot trust the timestamp of a file that was written in the same second as the index, and reads such files again
on every status until a later index is written. Our own reads take no lock, so they never write one.
"""

import shutil
import tempfile
from pathlib import Path

import trio

from hostd.checkout.index_swap import index_version
from hostd.checkout.scratch import swap_index
from hostd.checkout.worktree import Worktree

WAIT_SECONDS = 1.1


async def settle(worktree: Worktree) -> None:
    """On a copy, so that an agent at work meets our lock for an instant and not while every file is read."""
    await trio.sleep(WAIT_SECONDS)
    index = worktree.folders.own / "index"
    with tempfile.TemporaryDirectory(prefix="icode-", dir=index.parent) as folder:
        copy = Path(folder, "index")
        before = await trio.to_thread.run_sync(index_version, index)
        await trio.to_thread.run_sync(shutil.copy2, index, copy)
        git = worktree.git.with_variables(GIT_INDEX_FILE=str(copy)).with_config("core.hooksPath=/dev/null")
        await git.ask("update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh")
        await swap_index(index, before, copy)
