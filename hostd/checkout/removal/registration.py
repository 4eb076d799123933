"""Finds and writes the files by which a repository and its worktree point to each other (gitrepository-layout(5)).

`git worktree add` cannot take over a folder that holds files, and `git worktree repair` and `prune` act on the
person's other worktrees too. All of this blocks.
"""

import os
from itertools import count
from pathlib import Path

from hostd.checkout.checkpoints.mirror import mirror_folder
from hostd.checkout.disk import write_whole
from hostd.checkout.layout import pointed_at, registered_path
from hostd.checkout.registrations import registrations
from protocol.checkout import Checkout


def find_registration(common: Path, checkout: Checkout) -> Path | None:
    """Ours, however damaged. Another worktree may have been given its name since."""
    path, candidates = Path(checkout.path).resolve(), registrations(common)
    for own in candidates:
        if registered_path(own) == path or mirror_folder(own, checkout).exists():
            return own
    named = pointed_at(path)
    return named if named in candidates and not (named / "gitdir").exists() else None


def working_folder(own: Path) -> Path | None:
    """The folder that this registration works with, if any."""
    path = registered_path(own)
    return path if path and pointed_at(path) == own else None


def free_registration(common: Path, name: str) -> Path:
    places = (common / "worktrees" / f"{name}{number or ''}" for number in count())
    return next(own for own in places if not os.path.lexists(own))


def link(own: Path, path: Path) -> None:
    for folder in (own, path):
        folder.mkdir(parents=True, exist_ok=True)
    write_whole(own / "gitdir", os.fsencode(f"{path.resolve().as_posix()}/.git\n"))
    write_whole(own / "commondir", b"../..\n")  # `git branch` dies of an empty one, in every worktree
    (path / ".git").unlink(missing_ok=True)  # Windows lets no hidden file be written afresh
    (path / ".git").write_bytes(os.fsencode(f"gitdir: {own.as_posix()}\n"))
