"""Keeps what a discard or a resolution takes away, so that it alone can be undone while the agent works on.

The files are moved to a bin of the trash, not copied, so a write that comes at the last moment is in there too.
"""

import json
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import trio
from attrs import Factory, asdict, define

from hostd.checkout.diffs.areas import disk_of
from hostd.checkout.diffs.versions import Disk, Identity
from hostd.checkout.disk import Prober, delete, is_folder, parents, prune_folders, write_whole
from hostd.checkout.limits import in_words, named
from hostd.checkout.steps.choosing import diff_changed, in_brief
from hostd.checkout.steps.index import FROM_STDIN, remove_entries, set_entries, write_index
from hostd.checkout.trash import Bin
from hostd.checkout.worktree import Worktree
from protocol.errors import IcodeError
from protocol.removal import KEPT_DAYS
from protocol.steps import Outcome

_PREFIX, _RECORD = "undo-", "undo.json"


@define
class Saved:
    """Stored as JSON, so it only ever gains optional fields."""

    left: dict[str, list[int | str]] = Factory(dict)  # the identity of what the step left at each path
    intents: list[str] = Factory(list)  # paths that were intents to add
    stages: list[str] = Factory(list)  # the index entries of a conflict
    head: str | None = None  # at which that conflict was


@asynccontextmanager
async def set_aside(worktree: Worktree, trash: Path, seen: dict[str, Identity], saved: Saved) -> AsyncIterator[str]:
    """Clears the paths for the block to write, and gives the name of the bin. If the block fails, all is put back."""
    kept, top, paths = Bin(trash / f"{_PREFIX}{time.time_ns():x}"), worktree.path, sorted(seen)

    def record() -> None:
        write_whole(kept.folder / _RECORD, json.dumps(asdict(saved)).encode())

    def take() -> list[str]:
        disk = Prober(top)
        files = [path for path in paths if disk.stat(path) and not disk.is_folder(path)]
        kept.put(top, [])
        saved.left = {path: list(Identity()) for path in paths}
        record()
        kept.put(top, files)
        moved = Disk(kept.files, worktree.checkout.base.start_commit)
        return [path for path in paths if moved.look(path).identity != seen[path]]

    def finish() -> None:
        prune_folders(top, paths)
        disk = disk_of(worktree)
        saved.left = {path: list(disk.look(path).identity) for path in paths}
        record()

    def give_back() -> None:
        kept.put_back(top, kept.paths())
        if not kept.paths():
            delete(kept.folder)

    with trio.CancelScope(shield=True):
        try:
            if changed := await trio.to_thread.run_sync(take):
                raise diff_changed(changed)
            yield kept.folder.name
        except (IcodeError, OSError):
            await trio.to_thread.run_sync(give_back)
            raise
        await trio.to_thread.run_sync(finish)


async def write_file(top: Path, path: str, content: bytes, like: Path) -> None:
    """At a path that was cleared, with the permissions of the file `like`, if that is one."""

    def write() -> None:
        require_room(top, [path])
        (top / path).parent.mkdir(parents=True, exist_ok=True)
        with (top / path).open("xb") as file:
            try:
                file.write(content)
                file.flush()
            except OSError:
                (top / path).unlink()
                raise
        if like.is_file():
            (top / path).chmod(like.stat().st_mode)

    await trio.to_thread.run_sync(write)


def require_room(top: Path, paths: list[str]) -> None:
    disk = Prober(top)
    above = {folder for path in paths for folder in parents(path) if disk.stat(folder) and not disk.is_folder(folder)}
    if taken := named(above | set(filter(disk.stat, paths))):
        raise IcodeError("IN_THE_WAY", f"{in_words(taken)} is in the way.", "Move it, or discard it first.")


async def put_back(worktree: Worktree, trash: Path, name: str | None) -> Outcome:
    kept, saved = await trio.to_thread.run_sync(_find, trash, name)
    git, top, paths = worktree.git, worktree.path, sorted(saved.left)

    def clear() -> None:
        disk, prober = disk_of(worktree), Prober(top)
        changed = {path for path in paths if list(disk.look(path).identity) != saved.left[path]}
        for path in kept.paths():
            changed |= {above for above in parents(path) if prober.stat(above) and not prober.is_folder(above)} - set(
                paths
            )
            if prober.is_folder(path):
                inside = (os.path.relpath(file, top) for file in (top / path).rglob("*") if not is_folder(file))
                changed |= set(inside) - set(paths)
        if changed:
            message = f"{in_words(named(changed))} changed since, and undoing would overwrite that."
            raise IcodeError("CHANGED_SINCE", message, f"The earlier files are in {kept.files}.")
        for path in paths:
            if saved.left[path][0]:
                (top / path).unlink()
        prune_folders(top, paths)
        kept.put_back(top, kept.paths())

    if saved.stages and await git.line("rev-parse", "HEAD") != saved.head:
        raise IcodeError("CHANGED_SINCE", "That conflict is over: HEAD has moved.", f"Its file is in {kept.files}.")
    with trio.CancelScope(shield=True):
        await trio.to_thread.run_sync(clear)
        if saved.stages:
            await remove_entries(git, paths)
            await set_entries(git, saved.stages)
        await write_index(git, "add", "--intent-to-add", "--force", *FROM_STDIN, records=saved.intents)
        await trio.Path(kept.folder, _RECORD).unlink()
    return Outcome(f"Put back {in_brief(paths)}.")


def _find(trash: Path, name: str | None) -> tuple[Bin, Saved]:
    records = sorted(trash.glob(f"{_PREFIX}*/{_RECORD}"), reverse=True)
    if not (found := next((record for record in records if name in (None, record.parent.name)), None)):
        raise IcodeError("NOTHING_TO_UNDO", "There is no such discard to undo.", f"One is kept for {KEPT_DAYS} days.")
    return Bin(found.parent), Saved(**json.loads(found.read_bytes()))
