"""Where repositories and worktrees keep their git folders. It reads small files, and starts no process."""

import os
from collections.abc import Callable
from functools import cache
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
    found = _linked(checkout, repository_folders)
    return Folders(*(Path(folder).resolve() for folder in found)) if found else None


def missing_worktrees(checkouts: list[Checkout]) -> list[str]:
    """The paths of those without `worktree_folders`. It is asked of all sessions at once, and often."""
    folders_of = cache(repository_folders)
    return [checkout.path for checkout in checkouts if not _linked(checkout, folders_of)]


def _linked(checkout: Checkout, folders_of: Callable[[str], Folders]) -> tuple[str, str] | None:
    """Its own git folder and the common one, unresolved: resolving costs more than all the rest."""
    try:
        own = _named(checkout.path, ".git", "gitdir: ")
        common, registered = _named(own, "commondir"), os.path.dirname(_named(own, "gitdir"))
        if os.path.samefile(registered, checkout.path) and folders_of(checkout.repository).common.samefile(common):
            return own, common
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


def repositories_in(modules: Path) -> list[Path]:
    """The git folders of submodules at or below this folder, nested ones too."""
    found = []
    for above, folders, files in os.walk(modules):
        if "HEAD" in files and "objects" in folders:
            found.append(Path(above))
            folders[:] = ["modules"] if "modules" in folders else []
    return found


def _git_folder(top: Path) -> Path:
    entry = top / ".git"
    if entry.is_file():
        return _follow(entry, "gitdir: ")
    return (entry if entry.is_dir() else top).resolve()


def _follow(pointer: Path, prefix: str = "") -> Path:
    return Path(_named(str(pointer.parent), pointer.name, prefix)).resolve()


def _named(folder: str, pointer: str, prefix: str = "") -> str:
    """The path that a file holds, which may be relative to the file's folder."""
    with open(os.path.join(folder, pointer), "rb", buffering=0) as file:
        return os.path.join(folder, os.fsdecode(file.read()).removeprefix(prefix).rstrip("\r\n"))
