"""Keeps what a discard or a resolution takes away, so that it alone can be undone while the agent works on.

The files are moved to a bin of the trash, not copied, so a write that comes at the last moment is in there too.
"""

import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Literal

import trio
from attrs import Factory, asdict, define

from hostd.checkout.diffs.areas import disk_of
from hostd.checkout.diffs.versions import Disk, Identity
from hostd.checkout.disk import Prober, delete, is_folder, prune_folders, write_whole
from hostd.checkout.limits import named
from hostd.checkout.operations import read_operation
from hostd.checkout.steps.choosing import diff_changed, in_brief
from hostd.checkout.steps.index import FROM_STDIN, set_entries, write_index
from hostd.checkout.trash import Bin
from hostd.checkout.worktree import Worktree
from protocol.errors import IcodeError
from protocol.phrases import first_few
from protocol.removal import KEPT_DAYS
from protocol.steps import Outcome

_PREFIX, _RECORD = "undo-", "undo.json"


@define
class Saved:
    """Stored as JSON, so it only ever gains optional fields."""

    step: Literal["discard", "resolution", "undo"]
    left: dict[str, list[int | str]] = Factory(dict)  # the identity of what the step left at each path
    intents: list[str] = Factory(list)  # paths that were intents to add
    stages: list[str] = Factory(list)  # the index entries of a conflict
    occasion: str | None = None  # of that conflict


@asynccontextmanager
async def set_aside(worktree: Worktree, trash: Path, seen: dict[str, Identity], saved: Saved) -> AsyncIterator[str]:
    """Clears the paths for the block to write, and gives the name of the bin. If the block fails, all is put back."""
    kept, top, paths = Bin(trash / f"{_PREFIX}{time.time_ns():x}"), worktree.path, sorted(seen)

    def record() -> None:
        write_whole(kept.folder / _RECORD, json.dumps(asdict(saved)).encode())

    def files_there() -> list[str]:
        disk = Prober(top)
        return [path for path in paths if disk.stat(path) and not disk.is_folder(path)]

    def take() -> list[str]:
        kept.put(top, [])
        saved.left = {path: list(Identity()) for path in paths}
        record()
        kept.put(top, files_there())
        moved = Disk(kept.files, worktree.checkout.base.start_commit)
        return [path for path in paths if moved.look(path).identity != seen[path]]

    def finish() -> None:
        prune_folders(top, paths)
        disk = disk_of(worktree)
        saved.left = {path: list(disk.look(path).identity) for path in paths}
        record()

    def give_back(cleared: bool) -> None:
        if cleared and (written := files_there()):  # by the block, most likely, but it is not deleted on a guess
            Bin.new(trash).put(top, written)
            prune_folders(top, written)
        kept.put_back(top, kept.paths())
        if not kept.paths():
            delete(kept.folder)

    with trio.CancelScope(shield=True):
        cleared = False
        try:
            if changed := await trio.to_thread.run_sync(take):
                raise diff_changed(changed)
            cleared = True
            yield kept.folder.name
        except (IcodeError, OSError):
            await trio.to_thread.run_sync(give_back, cleared)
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
    if taken := named(Prober(top).in_the_way_of(paths)):
        raise IcodeError("IN_THE_WAY", f"{first_few(taken)} is in the way.", "Move it, or discard it first.")


async def occasion_of(worktree: Worktree) -> str:
    """Tells one conflict from a later one in the same file."""
    operation = await read_operation(worktree.git, worktree.folders.own)
    return f"{await worktree.git.line('rev-parse', 'HEAD')} {operation.kind if operation else ''}"


async def put_back(worktree: Worktree, trash: Path, name: str | None) -> Outcome:
    """What it replaces is set aside in turn, since a resolution may have been typed by hand."""
    kept, saved = await trio.to_thread.run_sync(_find, trash, name)
    git, top, paths = worktree.git, worktree.path, sorted(saved.left)
    if saved.stages and await occasion_of(worktree) != saved.occasion:
        raise IcodeError("CHANGED_SINCE", "That conflict is over.", f"Its file is in {kept.files}.")
    seen = await trio.to_thread.run_sync(_require_unchanged, worktree, kept, saved)
    async with set_aside(worktree, trash, seen, Saved("undo")) as replaced:
        if saved.stages:
            await set_entries(
                git, [*(f"0 {'0' * len(worktree.checkout.base.start_commit)}\t{it}" for it in paths), *saved.stages]
            )
        await trio.to_thread.run_sync(prune_folders, top, paths)
        await trio.to_thread.run_sync(kept.put_back, top, await trio.to_thread.run_sync(kept.paths))
    await trio.Path(kept.folder, _RECORD).unlink()
    await write_index(git, "add", "--intent-to-add", "--force", *FROM_STDIN, records=saved.intents)
    return Outcome(f"Put back {in_brief(paths)}.", saved=replaced if saved.step == "resolution" else None)


def _require_unchanged(worktree: Worktree, kept: Bin, saved: Saved) -> dict[str, Identity]:
    top, disk, prober = worktree.path, disk_of(worktree), Prober(worktree.path)
    seen = {path: disk.look(path).identity for path in saved.left}
    returning = kept.paths()
    in_the_way = prober.no_folders_above(returning)
    for path in filter(prober.is_folder, returning):
        in_the_way |= {file.relative_to(top).as_posix() for file in (top / path).rglob("*") if not is_folder(file)}
    if changed := {path for path in seen if list(seen[path]) != saved.left[path]} | (in_the_way - seen.keys()):
        message = f"{first_few(named(changed))} changed since, and undoing would overwrite that."
        raise IcodeError("CHANGED_SINCE", message, f"The earlier files are in {kept.files}.")
    return seen


def _find(trash: Path, name: str | None) -> tuple[Bin, Saved]:
    for record in sorted(trash.glob(f"{_PREFIX}*/{_RECORD}"), reverse=True):
        if name in (None, record.parent.name):
            saved = Saved(**json.loads(record.read_bytes()))
            if name or saved.step == "discard":
                return Bin(record.parent), saved
    raise IcodeError("NOTHING_TO_UNDO", "There is no such discard to undo.", f"One is kept for {KEPT_DAYS} days.")
