"""Creates, moves, copies and deletes. Each change gives the one that undoes it. All of it blocks."""

import os
import re
import time
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path, PurePosixPath

from hostd.checkout.disk import copy, delete, is_folder, move, parents
from hostd.checkout.files.places import not_found, place, relative
from hostd.checkout.filesystem import differs_in_case_only
from hostd.checkout.trash import Bin
from protocol.errors import IcodeError
from protocol.files import Change, Changed, Deleted
from protocol.removal import KEPT_DAYS

MOST_DELETED = 200
_BIN = re.compile(r"deleted-[0-9a-f]+")


def apply(top: Path, change: Change, trash: Path) -> Changed:
    changed = _apply(top, change, trash)
    for folder in sorted(change.tidy, reverse=True):
        with suppress(OSError, IcodeError):
            place(top, folder, follow=False).rmdir()
    return changed


def deleted(trash: Path) -> list[Deleted]:
    bins = [Bin(folder) for folder in sorted(trash.glob("deleted-*"), reverse=True) if _BIN.fullmatch(folder.name)]
    return [
        Deleted(datetime.fromtimestamp(kept.inventory.stat().st_mtime, UTC), Change("restore", path, kept.folder.name))
        for kept in bins[:MOST_DELETED]
        for path in kept.paths()
    ]


def _apply(top: Path, change: Change, trash: Path) -> Changed:
    path = change.path
    if change.verb in ("create", "create_folder"):
        found, made = _vacancy(top, path)
        found.parent.mkdir(parents=True, exist_ok=True)
        if change.verb == "create":
            found.touch(exist_ok=False)
        else:
            found.mkdir()
        return Changed(f"Created {path}.", path, Change("delete", path, tidy=made))
    if change.verb == "restore":
        kept = Bin(trash / change.to)
        if not _BIN.fullmatch(change.to) or not (held := kept.paths()):
            raise IcodeError("NOTHING_TO_UNDO", f"{path} is not in the trash.", f"That keeps it for {KEPT_DAYS} days.")
        found, made = _vacancy(top, path)
        move(kept.files / held[0], found)
        delete(kept.folder)
        return Changed(f"Put back {path}.", path, Change("delete", path, tidy=made))

    source = _movable(top, path)
    if change.verb == "delete":
        kept = Bin(trash / f"deleted-{time.time_ns():x}")
        kept.put(Path(os.path.realpath(top)), [relative(top, source)])
        return Changed(f"Moved {path} to the trash.", None, Change("restore", path, kept.folder.name))
    to = change.to or (_free_name(source, path) if change.verb == "copy" else "")
    if change.verb == "move" and differs_in_case_only(source, found := place(top, to, follow=False)):
        source.rename(found)
        return Changed(f"Moved {path} to {to}.", to, Change("move", to, path))
    found, made = _vacancy(top, to)
    if found.is_relative_to(source):
        raise IcodeError("BAD_PATH", f"{path} cannot go inside itself.", "Choose another folder.")
    if change.verb == "copy":
        copy(source, found)
        return Changed(f"Copied {path} to {to}.", to, Change("delete", to, tidy=made))
    move(source, found)
    return Changed(f"Moved {path} to {to}.", to, Change("move", to, path, tidy=made))


def _vacancy(top: Path, path: str) -> tuple[Path, list[str]]:
    """A place where nothing is, and the folders that it still lacks."""
    found = place(top, path, follow=False)
    blocking = (above for above in parents(path) if os.path.lexists(top / above) and not (top / above).is_dir())
    if taken := path if os.path.lexists(found) else next(blocking, None):
        raise IcodeError("IN_THE_WAY", f"{taken} is there already.", "Choose another name, or move that away first.")
    return found, [above for above in parents(path) if not os.path.lexists(top / above)]


def _movable(top: Path, path: str) -> Path:
    found = place(top, path, follow=False)
    if not os.path.lexists(found):
        raise not_found(path)
    if is_folder(found) and any(".git" in folders or ".git" in files for _, folders, files in os.walk(found)):
        raise IcodeError("BAD_PATH", f"{path} holds a git repository of its own.", "Move or remove that with git.")
    return found


def _free_name(source: Path, path: str) -> str:
    named = PurePosixPath(path)
    stem, suffix = (named.name, "") if source.is_dir() else (named.stem, named.suffix)
    names = (f"{stem} copy{f' {number}' if number > 1 else ''}{suffix}" for number in count(1))
    return str(named.with_name(next(name for name in names if not os.path.lexists(source.with_name(name)))))
