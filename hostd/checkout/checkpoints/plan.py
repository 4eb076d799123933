"""Works out what taking a part back to a snapshot will write, delete and push aside. It changes nothing."""

import os
from collections.abc import Iterator
from pathlib import Path

import trio
from attrs import frozen

from hostd.checkout.checkpoints.index import read_tree
from hostd.checkout.checkpoints.mirror import usual_permissions
from hostd.checkout.checkpoints.snapshot import Snapshot
from hostd.checkout.disk import Prober, folders_of, parents
from hostd.checkout.parts import Part


@frozen
class File:
    entry: str  # "MODE ID 0"
    permissions: int | None  # None for a symbolic link
    as_indexed: bool


@frozen
class Plan:
    write: dict[str, File]
    delete: set[str]  # the undo checkpoint holds these, like the next
    delete_unless_ignored: set[str]  # what the restored rules ignore may have been there all along
    obstacles: set[str]  # in the way, and in no checkpoint
    repositories: set[str]  # that were not there then


async def make_plan(part: Part, now: Snapshot | None, then: Snapshot, returning: set[str]) -> Plan:
    """`now` is None where nothing on the disk is saved. `returning` will come back from the trash."""
    have = await _files(part, now) if now else {}
    want = await _files(part, then)
    tracked: set[str] = set()
    for index in (snapshot.index for snapshot in (now, then) if snapshot):
        conflicted = (conflict.partition("\t")[2] for conflict in index.conflicts)
        tracked.update(await read_tree(part.git, index.tree), index.intents_to_add, conflicted)
    repositories = {*now.files.nested, *now.submodules} if now else set()

    def decide() -> Plan:
        write = {path: file for path, file in want.items() if have.get(path) != file}
        # A submodule needs its folder, but leaves what is in it to a plan of its own.
        folders = folders_of(write) | folders_of(then.submodules) | (then.submodules.keys() - repositories)
        obstacles = set(_obstacles(part.path, set(write), folders, set(have), repositories))
        surplus = have.keys() - want.keys() - (set(then.files.too_large) - returning)
        claimed = write.keys() | returning
        needed = folders | claimed | folders_of(returning)
        delete = {
            path for path in surplus if path in tracked or path in needed or not claimed.isdisjoint(parents(path))
        }
        new = repositories - {*then.files.nested, *then.submodules}
        return Plan(write, delete, surplus - delete, obstacles, new)

    return await trio.to_thread.run_sync(decide)


async def _files(part: Part, snapshot: Snapshot) -> dict[str, File]:
    files, as_indexed = snapshot.files, set(snapshot.files.as_indexed)
    entries = await read_tree(part.git, files.tree)

    def describe(path: str, entry: str) -> File:
        usual = usual_permissions(entry.startswith("100755"), files.umask)
        return File(
            entry, None if entry.startswith("120000") else files.permissions.get(path, usual), path in as_indexed
        )

    return await trio.to_thread.run_sync(lambda: {path: describe(path, entry) for path, entry in entries.items()})


def _obstacles(top: Path, files: set[str], folders: set[str], saved: set[str], repositories: set[str]) -> Iterator[str]:
    """What stands where these files and folders must go, and is not saved."""
    disk, saved_folders = Prober(top), folders_of(saved)

    def unsaved(path: str) -> Iterator[str]:
        if path in saved_folders and disk.is_folder(path):
            for name in os.listdir(top / path):
                yield from unsaved(f"{path}/{name}")
        elif path not in saved and disk.stat(path):
            yield path

    for path in folders:
        if path in repositories or not disk.is_folder(path):
            yield from unsaved(path)
    for path in files:
        if repositories.isdisjoint(parents(path)):
            yield from unsaved(path)
