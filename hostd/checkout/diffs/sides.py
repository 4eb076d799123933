"""The two sides of one file's diff. Both are as git would store them, so line ends and filters cancel out."""

import os
import stat
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import PurePosixPath

import trio
from attrs import frozen
from dulwich.objects import ObjectID
from dulwich.repo import Repo

from hostd.checkout.diffs.areas import disk_of
from hostd.checkout.diffs.reviewed import start_of
from hostd.checkout.diffs.trees import span_of
from hostd.checkout.diffs.versions import SUBMODULE, Identity, version_of
from hostd.checkout.disk import Prober
from hostd.checkout.filesystem import WINDOWS, windows_can_name
from hostd.checkout.git import Git, records
from hostd.checkout.refs import resolve_commit, tree_of
from hostd.checkout.scratch import AS_ON_DISK
from hostd.checkout.worktree import Worktree
from protocol.changes import MAX_READ_BYTES, Subject
from protocol.errors import IcodeError


@frozen
class Blob:
    mode: int = 0  # git's; 0 where there is no file
    id: str = ""  # empty too for a file that is too large to store; a submodule's commit
    size: int = 0

    @property
    def identity(self) -> Identity:
        return Identity(self.mode, self.id)


ABSENT = Blob()
TOO_LARGE = Blob(0o100644, "", MAX_READ_BYTES + 1)


@frozen
class Pair:
    git: Git  # it has both blobs
    before: Blob
    after: Blob
    version: str


@asynccontextmanager
async def open_pair(worktree: Worktree, subject: Subject) -> AsyncIterator[Pair]:
    git, scope, path, old_path = worktree.git, subject.scope, subject.path, subject.old_path or subject.path
    require_inside(path)
    require_inside(old_path)
    if scope.kind in ("turn", "commit"):
        part = [part for part in (await span_of(worktree, scope)).parts if path.startswith(part.prefix)][-1]
        before = await in_tree(part.git, part.before, old_path.removeprefix(part.prefix))
        after = await in_tree(part.git, part.after, path.removeprefix(part.prefix))
        version = version_of(path, before.identity, after.identity)
        yield Pair(part.git, before, TOO_LARGE if path.removeprefix(part.prefix) in part.unsaved else after, version)
    elif scope.kind == "staged":
        before = await in_tree(git, await tree_of(git, await resolve_commit(git, "HEAD")), old_path)
        after = await _staged(git, path)
        yield Pair(git, before, after, version_of(path, before.identity, after.identity))
    else:
        if scope.kind == "unstaged":
            before = await _staged(git, path)
        else:
            before = await in_tree(git, await start_of(worktree, scope), old_path)
        # First, so that a write in between makes the version older than the text, and a selection on it is refused.
        seen = await trio.to_thread.run_sync(disk_of(worktree).look, path)
        async with worktree.scratch() as scratch:
            after = await _on_disk(scratch, path, seen.identity)
            yield Pair(scratch, before, after, version_of(path, before.identity, seen.identity))


def require_inside(path: str) -> None:
    if {"", ".", "..", ".git"} & set(path.lower().split("/")) or "\0" in path:
        remedy = "Give it from the checkout's top folder, without .. and outside .git."
        raise IcodeError("BAD_PATH", f"{path!r} is not the path of a file in the checkout.", remedy)
    if WINDOWS and not windows_can_name(path):
        remedy = 'Put / between folders, and avoid \\ : * ? " < > |, a final dot or space, and names such as NUL.'
        raise IcodeError("BAD_PATH", f"No file on Windows can be named {path!r}.", remedy)


async def in_tree(git: Git, tree: str, path: str) -> Blob:
    for record in records((await git.run("ls-tree", "-z", "--long", tree, "--", path)).output):
        mode, kind, id, size = record.split("\t")[0].split()
        if kind != "tree":
            return Blob(int(mode, 8), id, int(size) if size.isdigit() else 0)
    return ABSENT


async def in_index(git: Git, path: str) -> dict[int, Blob]:
    """By stage: 0, or in a conflict 1 for the base, 2 for ours and 3 for theirs."""
    found = {}
    for record in records((await git.run("ls-files", "--stage", "-z", "--", path)).output):
        entry, name = record.split("\t", 1)
        mode, id, stage = entry.split()
        if name == path:
            size = 0 if int(mode, 8) == SUBMODULE else int(await git.line("cat-file", "-s", id))
            found[int(stage)] = Blob(int(mode, 8), id, size)
    return found


async def content(git: Git, blob: Blob) -> bytes:
    def with_dulwich() -> bytes:
        with Repo(git.folder) as repository:
            return repository.object_store[ObjectID(blob.id.encode())].as_raw_string()

    if not blob.size:
        return b""
    try:
        return await trio.to_thread.run_sync(with_dulwich)
    except Exception:  # dulwich has no one error for a repository that it cannot read, and it sees no scratch object
        return (await git.run("cat-file", "blob", blob.id, limit=blob.size)).output


async def _staged(git: Git, path: str) -> Blob:
    stages = await in_index(git, path)
    blob = stages.get(0) or stages.get(2) or ABSENT
    intents = "diff-files", "--ita-invisible-in-index", "--no-renames", "--diff-filter=A", "--name-only", "--", path
    return ABSENT if blob.mode and not blob.size and await git.line(*intents) else blob


async def _on_disk(scratch: Git, path: str, seen: Identity) -> Blob:
    top = scratch.folder

    def judge_unread() -> Blob | None:
        if any(os.path.islink(top / folder) for folder in PurePosixPath(path).parents[:-1]):
            return ABSENT
        if (found := Prober(top).stat(path)) is None:
            return None  # deleted, or outside a sparse checkout: the index knows which
        if stat.S_ISREG(found.st_mode) or stat.S_ISLNK(found.st_mode):
            return Blob(seen.mode, "", found.st_size) if found.st_size > MAX_READ_BYTES else None
        return ABSENT

    if seen.mode == SUBMODULE:
        return Blob(SUBMODULE, await resolve_commit(scratch.at(top / path).in_own_repository(), "HEAD") or "")
    if blob := await trio.to_thread.run_sync(judge_unread):
        return blob
    await scratch.run("update-index", *AS_ON_DISK, "--ignore-skip-worktree-entries", "--", path)
    return (await in_index(scratch, path)).get(0, ABSENT)
