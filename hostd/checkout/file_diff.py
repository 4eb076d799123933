"""One file at the base and now. Both sides are as git would store them, so line ends and filters cancel out."""

import os
import stat
from pathlib import Path, PurePosixPath

import trio
from attrs import frozen
from dulwich.objects import S_IFGITLINK, ObjectID
from dulwich.repo import Repo

from hostd.checkout.git import Git, records
from hostd.checkout.limits import MAX_REPLY, wire_size
from hostd.checkout.worktree import Worktree
from protocol.changes import MAX_FILE_BYTES, FileDiff
from protocol.errors import IcodeError

_KINDS = {0o100644: "a regular file", 0o100755: "an executable file", stat.S_IFLNK: "a symbolic link"}


@frozen
class Side:
    mode: int  # git's; 0 where the file does not exist
    content: bytes | None = b""  # None if it is too large to read


ABSENT = Side(0)
SUBMODULE = Side(S_IFGITLINK)
TOO_LARGE = Side(0o100644, None)


async def read_diff(worktree: Worktree, path: str, old_path: str | None) -> FileDiff:
    require_inside(path)
    require_inside(old_path or path)
    before = await stored(worktree.git, await worktree.base_commit(), old_path or path)
    return compare(path, before, await _current(worktree, path))


def compare(path: str, before: Side, after: Side) -> FileDiff:
    def omit(why: str) -> FileDiff:
        return FileDiff(path, "", "", omitted=why)

    if before == after == ABSENT:
        raise IcodeError(
            "FILE_NOT_FOUND", f"{path} is neither in the checkout nor in its base.", "List the changes again."
        )
    if SUBMODULE in (before, after):
        return omit("This is a submodule or a nested repository; its changes are inside it.")
    if before.content is None or after.content is None:
        return omit(f"This file is larger than {MAX_FILE_BYTES // 2**20} MiB.")
    if b"\0" in before.content or b"\0" in after.content:
        return omit("This is a binary file.")
    try:
        texts = before.content.decode(), after.content.decode()
    except UnicodeDecodeError:
        return omit("This file is not UTF-8 text.")
    if wire_size(*texts) > MAX_REPLY:
        return omit("This file is too large to show.")
    return FileDiff(path, *texts, note=_note(before.mode, after.mode))


def _note(before: int, after: int) -> str | None:
    if before and after and before != after:
        return f"It changed from {_KINDS[before]} to {_KINDS[after]}."
    if stat.S_IFLNK in (before, after):
        return "This is a symbolic link; the text is its target."
    return None


def require_inside(path: str) -> None:
    if {"", ".", "..", ".git"} & set(path.lower().split("/")) or "\0" in path:
        raise IcodeError(
            "BAD_PATH", f"{path!r} is not the path of a file in the checkout.", "Give it as the list of changes does."
        )


async def stored(git: Git, tree: str, path: str) -> Side:
    for record in records((await git.run("ls-tree", "-z", "--long", tree, "--", path)).output):
        mode, kind, blob, size = record.split("\t")[0].split()
        if kind == "commit":
            return SUBMODULE
        if kind == "blob":
            return TOO_LARGE if int(size) > MAX_FILE_BYTES else Side(int(mode, 8), await _read_blob(git, blob))
    return ABSENT


async def _read_blob(git: Git, blob: str) -> bytes | None:
    def with_dulwich() -> bytes:
        with Repo(git.folder) as repository:
            return repository.object_store[ObjectID(blob.encode())].as_raw_string()

    try:
        return await trio.to_thread.run_sync(with_dulwich)
    except Exception:  # dulwich has no one error for a repository that it cannot read
        return await _cat_blob(git, blob)


async def _cat_blob(git: Git, blob: str) -> bytes | None:
    finished = await git.run("cat-file", "blob", blob, limit=MAX_FILE_BYTES)
    return None if finished.truncated else finished.output


async def _current(worktree: Worktree, path: str) -> Side:
    if side := await trio.to_thread.run_sync(_judge_unread, worktree.path, PurePosixPath(path)):
        return side
    async with worktree.scratch() as git:
        await git.run("update-index", "--add", "--remove", "--replace", "--ignore-skip-worktree-entries", "--", path)
        for record in records((await git.run("ls-files", "--stage", "-z", "--", path)).output):
            entry, name = record.split("\t", 1)
            mode, blob, _ = entry.split()
            if name == path:
                return Side(int(mode, 8), await _cat_blob(git, blob))
    return ABSENT


def _judge_unread(top: Path, path: PurePosixPath) -> Side | None:
    """What is at the path, if git should not be asked to read it."""
    if any(os.path.islink(top / folder) for folder in path.parents[:-1]):
        return ABSENT
    try:
        found = (top / path).lstat()
    except (FileNotFoundError, NotADirectoryError):
        return None  # deleted, or outside a sparse checkout: the index knows which
    if stat.S_ISREG(found.st_mode) or stat.S_ISLNK(found.st_mode):
        return TOO_LARGE if found.st_size > MAX_FILE_BYTES else None
    return SUBMODULE if (top / path / ".git").exists() else ABSENT
