"""Where repositories and worktrees keep their git folders. It reads small files, and starts no process."""

import os
from pathlib import Path

from attrs import frozen

from protocol.checkout import Checkout
from protocol.errors import IcodeError


@frozen
class Folders:
    own: Path  # HEAD, the index, and the state of a merge or rebase
    common: Path  # objects, refs and config


def repository_folders(repository: str) -> Folders:
    try:
        own = _git_folder(Path(repository))
        if (own / "HEAD").exists():
            return Folders(own, _follow(own / "commondir") if (own / "commondir").exists() else own)
    except (OSError, ValueError):
        pass
    raise IcodeError(
        "REPOSITORY_MISSING",
        f"There is no git repository at {repository} any more.",
        "Move it back, or say where it is with `icode project set PROJECT path PATH`, then repair its sessions.",
    )


def worktree_folders(checkout: Checkout) -> Folders | None:
    """None unless the folder and the repository each point to the other."""
    path = Path(checkout.path)
    try:
        own = _follow(path / ".git", "gitdir: ")
        common = _follow(own / "commondir")
        registered = _follow(own / "gitdir").parent
        if registered.samefile(path) and common.samefile(repository_folders(checkout.repository).common):
            return Folders(own, common)
    except (OSError, ValueError, IcodeError):
        pass
    return None


def registered_path(own: Path) -> Path | None:
    """The worktree that a registration names, whether or not it is there."""
    try:
        return _follow(own / "gitdir").parent
    except (OSError, ValueError):
        return None


def pointed_at(top: Path) -> Path | None:
    """The git folder that a folder's `.git` file names, whether or not it is there."""
    try:
        return _follow(top / ".git", "gitdir: ")
    except (OSError, ValueError):
        return None


def _git_folder(top: Path) -> Path:
    entry = top / ".git"
    if entry.is_file():
        return _follow(entry, "gitdir: ")
    return (entry if entry.is_dir() else top).resolve()


def _follow(pointer: Path, prefix: str = "") -> Path:
    """The path that a file holds, which may be relative to the file's folder."""
    target = os.fsdecode(pointer.read_bytes()).removeprefix(prefix).rstrip("\r\n")
    return (pointer.parent / target).resolve()
