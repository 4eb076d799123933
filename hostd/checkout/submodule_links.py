"""Writes the files by which a submodule's folder and its repository point to each other."""

import os
from pathlib import Path

import trio

from hostd.checkout.git import Git


async def link_submodule(git: Git, folder: Path, git_folder: Path) -> None:
    """Each names the other by a relative path, which is another if the repository has moved."""

    def link() -> str | None:
        if not git_folder.is_dir() or os.path.lexists(folder / ".git"):
            return None
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ".git").write_bytes(os.fsencode(f"gitdir: {_way(folder.resolve(), git_folder)}\n"))
        return _way(git_folder, folder.resolve())

    if way_back := await trio.to_thread.run_sync(link):
        for config in ("config", "config.worktree"):  # a sparse submodule has it in the second
            file = "--file", str(git_folder / config)
            if await git.ask("config", *file, "core.worktree") not in (None, way_back):
                await git.run("config", *file, "core.worktree", way_back)


def _way(start: Path, end: Path) -> str:
    return Path(os.path.relpath(end, start)).as_posix()
