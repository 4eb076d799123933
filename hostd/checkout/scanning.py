"""Finds the repositories one level below a folder. It reads small files, and starts no process."""

import os
from itertools import islice
from pathlib import Path

from hostd.checkout.discovery import absolute_path, describe, primary_by_dulwich
from hostd.checkout.layout import pointed_at, repository_folders
from protocol.checkout import Repository, Scan
from protocol.errors import IcodeError
from protocol.phrases import first_few

MAX_ENTRIES = 10_000
MAX_REPOSITORIES = 1000


def scan_folder(text: str) -> Scan:
    base = absolute_path(text)
    names = _names(base)
    found: dict[Path, Repository] = {}
    unreadable = []
    for name in sorted(names[:MAX_ENTRIES]):
        try:
            if primary := _primary(base / name):
                str(primary).encode()  # a path that is not UTF-8 cannot be stored
                found[primary] = describe(primary)
        except (OSError, UnicodeError):
            unreadable.append(os.fsencode(name).decode(errors="backslashreplace"))
        if len(found) > MAX_REPOSITORIES:
            break
    warnings = {
        f"Skipped, as unreadable: {first_few(unreadable)}.": bool(unreadable),
        f"Only {MAX_ENTRIES:,} of its entries were looked at.": len(names) > MAX_ENTRIES,
        f"Only the first {MAX_REPOSITORIES:,} repositories are listed.": len(found) > MAX_REPOSITORIES,
    }
    return Scan(str(base), list(found.values())[:MAX_REPOSITORIES], [text for text, holds in warnings.items() if holds])


def missing_repositories(paths: list[str]) -> list[str]:
    return [path for path in paths if not _is_repository(path)]


def _is_repository(path: str) -> bool:
    try:
        return os.path.isdir(repository_folders(path).common / "objects")
    except IcodeError:
        return False


def _names(base: Path) -> list[str]:
    try:
        with os.scandir(base) as entries:
            return [entry.name for entry in islice(entries, MAX_ENTRIES + 1) if entry.name != ".git"]
    except FileNotFoundError:
        raise IcodeError("PATH_NOT_FOUND", f"{base} does not exist.", "Check the path.") from None
    except NotADirectoryError:
        raise IcodeError("PATH_NOT_FOUND", f"{base} is not a folder.", "Name one that holds repositories.") from None


def _primary(folder: Path) -> Path | None:
    """What adding the folder would register, if it is itself the top of a repository or of a worktree."""
    if not folder.is_dir():
        return None
    if not _is_repository(str(folder)):
        if not os.access(folder, os.X_OK) or os.path.lexists(folder / ".git"):
            raise OSError(f"{folder} is closed, or a damaged repository")
        return None
    folder = folder.resolve()
    try:
        return primary_by_dulwich(folder)
    except Exception:  # a format that it cannot read; git is not asked, since nobody has trusted this repository
        folders = repository_folders(str(folder))
        if folders.own != folders.common:
            return folders.common.parent if folders.common.name == ".git" else folders.common
        return folders.common if pointed_at(folder) and folders.common.name == ".bare" else folder
