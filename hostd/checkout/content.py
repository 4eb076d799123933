"""What a new checkout still lacks: submodules and LFS files. Both need the network, so they run in a terminal."""

import re
from pathlib import Path

import trio

from hostd.checkout.git import Git, records
from hostd.checkout.primary import Primary
from hostd.checkout.worktree import Worktree

LFS_PULL = "git lfs pull"
LFS_PULL_IN_SUBMODULES = f"git submodule foreach --recursive {LFS_PULL}"
MAX_POINTER = 1024  # bytes

LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_REMOTE_URL = re.compile(r"(?!file://)[^/]+:")  # a scheme, or scp's host:path


async def register_submodules(worktree: Worktree) -> None:
    """The one step that writes the shared config, so the caller holds the repository's write lock."""
    await worktree.git.run_with_hooks("submodule", "--quiet", "init")  # a failure shows again in the terminal


async def submodule_commands(primary: Primary, updates: list[str]) -> list[str]:
    allow = " -c protocol.file.allow=always" if updates and await _clones_from_folders(primary) else ""
    return [f"git{allow} {update}" for update in updates]


async def has_lfs_pointers(worktree: Worktree) -> bool:
    listed = await worktree.git.run_with_hooks("ls-files", "-z", "--", ":(attr:filter=lfs)")  # not a literal pathspec
    return await trio.to_thread.run_sync(any, (is_pointer(worktree.path / path) for path in records(listed.output)))


async def lfs_filter(git: Git) -> str | None:
    """Without one, `git lfs pull` leaves the pointers as they are."""
    return await git.ask("config", "--get-regexp", r"^filter\.lfs\.(process|smudge)$")


async def skips_lfs(git: Git) -> bool:
    """Whether the person has told the filter to leave pointers."""
    by_variable = git.variables.get("GIT_LFS_SKIP_SMUDGE", "").lower() in ("1", "true", "on", "yes", "t")
    return (command := await lfs_filter(git)) is not None and (by_variable or "--skip" in command)


async def _clones_from_folders(primary: Primary) -> bool:
    """Git refuses a submodule whose URL is a local path. A person who has cloned one here has allowed that."""
    if primary.bare or await primary.git.ask("config", "protocol.file.allow") == "never":
        return False
    cloned = await primary.git.run_with_hooks(
        "submodule", "--quiet", "foreach", "--recursive", "git config remote.origin.url || :"
    )
    return not all(map(_REMOTE_URL.match, cloned.output.decode(errors="replace").splitlines()))


def is_pointer(path: Path) -> bool:
    return path.is_file() and path.stat().st_size < MAX_POINTER and path.read_bytes().startswith(LFS_POINTER)
