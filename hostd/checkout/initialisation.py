"""Makes a folder a repository with a first commit, or leaves it as it was."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import trio

from hostd.checkout.commits import commit
from hostd.checkout.discovery import absolute_path, describe, find_primary
from hostd.checkout.git import Git
from hostd.checkout.layout import repository_folders
from hostd.checkout.refs import has_commits
from hostd.checkout.status import read_status
from protocol.checkout import Repository
from protocol.errors import IcodeError

MAX_FIRST_FILES = 10_000
MAX_FIRST_BYTES = 500 * 1024 * 1024


async def init_repository(git: Git, text: str) -> Repository:
    folder = await trio.to_thread.run_sync(absolute_path, text)
    if await trio.Path(folder).is_file():
        raise IcodeError("NOT_A_FOLDER", f"{folder} is a file.", "Give the folder that holds it.")
    existing = await find_primary(git, folder) if await trio.Path(folder).exists() else None
    git = git.at(existing or folder)
    if existing and await has_commits(git):
        return describe(existing)
    if (await trio.to_thread.run_sync(absolute_path, "~")).is_relative_to(git.folder):
        raise IcodeError(
            "FOLDER_TOO_BROAD",
            f"A first commit in {git.folder} would take in your whole home folder.",
            "Choose the folder of one project.",
        )
    await (_commit_everything(git) if existing else _create(git))
    return describe(git.folder)


async def _create(git: Git) -> None:
    git_folder = git.folder / ".git"
    candidates = [git_folder, *git_folder.parents]
    made = await trio.to_thread.run_sync(lambda: [path for path in candidates if not os.path.lexists(path)])
    try:
        await trio.Path(git.folder).mkdir(parents=True, exist_ok=True)
        await git.run("init", "--quiet")
        await _commit_everything(git)
    except BaseException:
        with trio.CancelScope(shield=True):
            await trio.to_thread.run_sync(_take_back, made)
        raise


def _take_back(made: list[Path]) -> None:
    """`made` is the git folder, then the new folders above it. Those go only if they are empty."""
    for git_folder in made[:1]:
        shutil.rmtree(git_folder, ignore_errors=True)
    for folder in made[1:]:
        with suppress(OSError):
            folder.rmdir()


async def _commit_everything(git: Git) -> None:
    files = (await read_status(git)).untracked
    if len(files) > MAX_FIRST_FILES or await trio.to_thread.run_sync(_size, git.folder, files) > MAX_FIRST_BYTES:
        raise IcodeError(
            "FOLDER_TOO_LARGE",
            f"A first commit in {git.folder} would take in more than {MAX_FIRST_FILES:,} files "
            f"or {MAX_FIRST_BYTES // 2**20} MiB.",
            "Add a .gitignore for dependencies and build output, or make the first commit yourself.",
        )
    folders = await trio.to_thread.run_sync(repository_folders, str(git.folder))
    await commit(git, folders.own, "Initial commit", "everything", allow_empty=True)


def _size(folder: Path, files: list[str]) -> int:
    return sum((folder / file).lstat().st_size for file in files)
