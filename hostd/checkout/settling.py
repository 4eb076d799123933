"""Refreshes a new worktree's index once.

Git cannot trust the timestamp of a file that was written in the same second as the index, and reads such files again
on every status until a later index is written. Our own reads take no lock, so they never write one.
"""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import trio

from hostd.checkout.worktree import Worktree

WAIT_SECONDS = 1.1


async def settle(worktree: Worktree) -> None:
    """On a copy, so that an agent at work meets our lock for an instant and not while every file is read."""
    await trio.sleep(WAIT_SECONDS)
    index = worktree.folders.own / "index"
    with tempfile.TemporaryDirectory(prefix="icode-", dir=index.parent) as folder:
        copy = Path(folder, "index")
        before = await trio.to_thread.run_sync(_version, index)
        await trio.to_thread.run_sync(shutil.copy2, index, copy)
        git = worktree.git.with_variables(GIT_INDEX_FILE=str(copy)).with_config("core.hooksPath=/dev/null")
        await git.ask("update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh")
        await trio.to_thread.run_sync(_replace_if_unchanged, index, before, copy)


def _version(index: Path) -> tuple[int, int]:
    status = index.stat()
    return status.st_ino, status.st_ctime_ns


def _replace_if_unchanged(index: Path, before: tuple[int, int], copy: Path) -> None:
    """Under git's own lock. Whoever holds that, or has written since, refreshes the index in our place."""
    lock = index.with_name("index.lock")
    with suppress(FileExistsError, PermissionError):  # on Windows, whoever reads the index keeps it in place
        lock.touch(exist_ok=False)
        try:
            if _version(index) == before:
                os.replace(copy, index)
        finally:
            lock.unlink()
