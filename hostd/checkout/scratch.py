"""Indexes and object stores of our own. Git changes nothing of the person's in them, and no agent meets its lock."""

import os
import shutil
import sys
import tempfile
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import trio

from hostd.checkout.git import SECONDS, Git, as_records
from hostd.machine.commands import run_command

AS_ON_DISK = "--add", "--remove", "--replace"  # for update-index


@asynccontextmanager
async def private_index(git: Git, own: Path) -> AsyncIterator[tuple[Git, Path]]:
    """Git on a copy of the index in the git folder `own`, and where that copy is."""

    def copy() -> None:
        with suppress(FileNotFoundError):
            shutil.copy2(own / "index", index)  # git needs its mtime to tell which entries it can trust

    with tempfile.TemporaryDirectory(prefix="icode-") as folder:
        index = Path(folder, "index")
        await trio.to_thread.run_sync(copy)
        settings = "core.splitIndex=false", "core.ignoreStat=false", "core.safecrlf=false"
        yield git.with_variables(GIT_INDEX_FILE=str(index)).with_config(*settings), index


async def swap_index(index: Path, version: str, new: Path | None) -> None:
    """Unless a git is at work on it, or has been since `version`. If it fails, the index stays as it is."""
    command = [
        sys.executable,
        "-P",
        "-m",
        "hostd.checkout.index_swap",
        str(index),
        version,
        *([str(new)] if new else []),
    ]
    with trio.CancelScope(shield=True):
        await run_command(command, os.environ, seconds=SECONDS)


def borrow_objects(store: Path, common: Path) -> None:
    """Makes an empty store through which git reads the repository's objects. It blocks."""
    (store / "info").mkdir(parents=True)
    (store / "info" / "alternates").write_bytes(bytes(common / "objects"))


async def update_paths(git: Git, paths: Iterable[str], *options: str) -> None:
    if stdin := as_records(paths):
        await git.run("update-index", *options, "-z", "--stdin", stdin=stdin)


async def set_entries(git: Git, entries: Iterable[str]) -> None:
    if stdin := as_records(entries):
        await git.run("update-index", "-z", "--index-info", stdin=stdin)
