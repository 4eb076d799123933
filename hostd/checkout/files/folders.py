"""What is in one folder."""

import os
import re
from itertools import accumulate
from pathlib import Path

import trio
from attrs import evolve

from hostd.checkout.disk import folders_of
from hostd.checkout.files.places import folder_place, not_found, place, relative
from hostd.checkout.git import Git, as_records, records
from hostd.checkout.limits import MAX_REPLY, wire_size
from hostd.checkout.worktree import Worktree
from protocol.errors import IcodeError
from protocol.files import MAX_ENTRIES, Entry, Folder

_NUMBER = re.compile(r"([0-9]+)")
_AROUND_A_NAME = 64  # bytes of an entry's JSON


async def list_folder(worktree: Worktree, path: str) -> Folder:
    return await with_ignored(worktree, await trio.to_thread.run_sync(scan, worktree.path, path))


def scan(top: Path, path: str) -> Folder:
    """Without git's word on what is ignored. It blocks."""
    try:
        with os.scandir(folder_place(top, path)) as listed:
            entries = [_entry(top, path, each) for each in listed if each.name.lower() != ".git"]
    except FileNotFoundError:
        raise not_found(path) from None
    entries.sort(key=_order)
    sizes = accumulate(wire_size(entry.name) + _AROUND_A_NAME for entry in entries[:MAX_ENTRIES])
    count = sum(size <= MAX_REPLY for size in sizes)
    return Folder(path, entries[:count], len(entries) - count)


async def with_ignored(worktree: Worktree, folder: Folder) -> Folder:
    top = worktree.path
    name = await trio.to_thread.run_sync(lambda: relative(top, folder_place(top, folder.path)))
    paths = {f"./{name}/{entry.name}": entry for entry in folder.entries}
    ignored = await _ignored(worktree.git, name, list(paths))
    return evolve(folder, entries=[evolve(entry, ignored=path in ignored) for path, entry in paths.items()])


async def _ignored(git: Git, folder: str, paths: list[str]) -> set[str]:
    """With the index, check-ignore would go through all of it for each path. It takes no literal pathspecs."""
    matched = await git.run_with_hooks("check-ignore", "--no-index", "-z", "--stdin", stdin=as_records(paths))
    if not (ignored := records(matched.output)):
        return set()
    tracked = await git.listing("ls-files", "-z", "--cached", "--ignored", "--exclude-standard", "--", folder)
    exempt = {*tracked, *folders_of(tracked)}
    return {path for path in ignored if path.removeprefix("./").removeprefix("./") not in exempt}


def _entry(top: Path, folder: str, found: os.DirEntry[str]) -> Entry:
    if not found.is_symlink():
        return Entry(found.name, found.is_dir())
    try:
        return Entry(found.name, place(top, f"{folder}/{found.name}".lstrip("/")).is_dir(), link=True)
    except (IcodeError, OSError):
        return Entry(found.name, folder=False, link=True)


def _order(entry: Entry) -> tuple[object, ...]:
    """So that file2 comes before file10."""
    parts = _NUMBER.split(entry.name.casefold())
    return not entry.folder, [int(part) if at % 2 else part for at, part in enumerate(parts)], entry.name
