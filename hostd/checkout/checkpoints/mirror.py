"""Saves a part's files byte for byte.

Git converts line ends and runs filters, so even a file that it calls clean may differ from its blob. The mirror is a
small git folder of ours that shares the part's objects and files, and whose attributes turn all conversion off. Its
index lasts from one checkpoint to the next, so only files that changed are read. It is a cache: any part may be lost.
"""

import json
import os
import stat
import time
from pathlib import Path
from typing import Self

import trio
from attrs import Factory, asdict, define, frozen

from hostd.checkout.checkpoints import retention
from hostd.checkout.checkpoints.lfs import LfsStore
from hostd.checkout.checkpoints.listing import Listing
from hostd.checkout.checkpoints.snapshot import Files
from hostd.checkout.content import is_pointer
from hostd.checkout.disk import Prober, delete
from hostd.checkout.filesystem import changed_at
from hostd.checkout.git import Git, as_records, refusal
from hostd.checkout.parts import Part
from hostd.checkout.scratch import AS_ON_DISK, set_entries, update_paths
from hostd.checkout.status import read_status
from hostd.checkout.trash import safe_id
from protocol.checkout import Checkout

_ATTRIBUTES = "* -text -crlf -eol -filter -ident !working-tree-encoding\n"
_CONFIG = """\
[core]
repositoryFormatVersion = 1
protectNTFS = false
protectHFS = false
[index]
version = 4
[extensions]
objectFormat = {}
"""
# Git compares times in whole seconds, so it can miss a second change to a file that was this new.
_RECENT_NS = 2 * 10**9


def mirror_folder(own: Path, checkout: Checkout) -> Path:
    return own / f"icode-{safe_id(checkout)}"


def usual_permissions(executable: bool, umask: int) -> int:
    return (0o777 if executable else 0o666) & ~umask


@define
class Memory:
    """What goes with the mirror's index."""

    umask: int
    paths: list[str] = Factory(list)
    permissions: dict[str, int] = Factory(dict)
    recent: dict[str, int] = Factory(dict)  # each one's ctime


@define
class Survey:
    """What has to happen to the mirror's index."""

    fresh: dict[str, os.stat_result] = Factory(dict)  # to be read
    stale: set[str] = Factory(set)  # to be dropped first
    paths: set[str] = Factory(set)  # all that is there to save
    nested: list[str] = Factory(list)


@frozen
class Mirror:
    part: Part
    folder: Path
    git: Git

    @classmethod
    async def open(cls, part: Part) -> Self:
        folder = mirror_folder(part.folders.own, part.worktree.checkout)
        git = part.git.with_variables(
            GIT_DIR=str(folder),
            GIT_WORK_TREE=str(part.path),
            GIT_OBJECT_DIRECTORY=str(part.folders.common / "objects"),
            GIT_CONFIG_GLOBAL="/dev/null",
            GIT_CONFIG_NOSYSTEM="1",
        )
        mirror = cls(part, folder, git)
        if not await trio.Path(folder, "memory.json").exists():
            await trio.to_thread.run_sync(mirror._start, await part.git.line("rev-parse", "--show-object-format"))
        return mirror

    def _start(self, object_format: str) -> None:
        delete(self.folder)
        for name in ("refs", "info"):
            (self.folder / name).mkdir(parents=True)
        (self.folder / "info/attributes").write_text(_ATTRIBUTES)
        (self.folder / "config").write_text(_CONFIG.format(object_format))
        (self.folder / "HEAD").write_text("ref: refs/heads/none\n")
        self._remember(Memory(umask=~(self.folder / "refs").stat().st_mode & 0o777))

    def _remember(self, memory: Memory) -> None:
        (self.folder / "memory.json").write_text(json.dumps(asdict(memory, recurse=False)))

    def _recall(self) -> Memory:
        """It is taken away while the index changes, so that after a failure the mirror starts afresh."""
        file = self.folder / "memory.json"
        content = file.read_bytes()
        file.unlink()
        return Memory(**json.loads(content))

    async def touched(self) -> list[str]:
        return await self.git.listing("diff-files", "--name-only", "-z")

    async def save(self, listing: Listing, touched: list[str], submodules: set[str]) -> Files:
        memory = await trio.to_thread.run_sync(self._recall)
        first = not memory.paths
        survey = await trio.to_thread.run_sync(_survey, self.part.path, listing, touched, submodules, memory)
        as_indexed = await self._as_indexed(listing, survey.fresh)
        # The first time, git has nearly all tracked files already.
        sizes = {
            path: found.st_size
            for path, found in survey.fresh.items()
            if path not in as_indexed
            and (not first or path not in listing.entries or found.st_size > retention.MAX_FILE_BYTES)
        }
        too_large = retention.too_large(sizes)

        await update_paths(self.git, survey.stale | too_large, "--force-remove")
        await set_entries(self.git, (f"{listing.entries[path]}\t{path}" for path in as_indexed))
        await self._read(sorted(survey.fresh.keys() - as_indexed - too_large))
        tree = await self.git.line("write-tree")

        memory.paths = list(survey.paths - too_large)
        await trio.to_thread.run_sync(self._remember, memory)
        new_bytes = sum(size for path, size in sizes.items() if path not in too_large)
        return Files(
            tree, memory.umask, memory.permissions, sorted(as_indexed), sorted(too_large), survey.nested, new_bytes
        )

    async def _as_indexed(self, listing: Listing, fresh: dict[str, os.stat_result]) -> set[str]:
        """Large and LFS files that match the index need no second copy."""
        git, tracked = self.part.git, fresh.keys() & listing.entries.keys()
        bulky = {path for path in tracked if fresh[path].st_size > retention.MAX_FILE_BYTES}
        if tracked and (lfs := await LfsStore.of(self.part)):
            answers = await git.listing("check-attr", "-z", "--stdin", "filter", stdin=as_records(tracked))
            in_lfs = {path for path, value in zip(answers[::3], answers[2::3], strict=True) if value == "lfs"}
            blobs = {path: listing.entries[path].split()[1] for path in in_lfs}
            lacking = await lfs.lacking(blobs.values())  # the file may be the only copy
            bulky -= in_lfs
            bulky |= await trio.to_thread.run_sync(
                lambda: {path for path in in_lfs if blobs[path] not in lacking and not is_pointer(git.folder / path)}
            )
        if bulky:
            bulky -= (await read_status(git)).unstaged | listing.conflicted | listing.flagged
        return bulky

    async def _read(self, paths: list[str]) -> None:
        if paths:
            update = "update-index", *AS_ON_DISK, "-z", "--stdin"
            finished = await self.git.run(*update, stdin=as_records(paths))
            if "Ignoring path" in finished.errors:  # such as .GIT/x; git says so and succeeds
                raise refusal("GIT_FAILED", "Git cannot store a file of that name", finished)


def _survey(top: Path, listing: Listing, touched: list[str], submodules: set[str], memory: Memory) -> Survey:
    """Also brings the permissions and times in `memory` up to date."""
    disk, recent_since = Prober(top), time.time_ns() - _RECENT_NS
    known, recent = set(memory.paths), memory.recent
    survey = Survey(paths={*listing.entries, *listing.untracked} - submodules, nested=list(listing.nested))
    suspects = (survey.paths - known).union(touched)
    memory.recent = {}
    for path in sorted(suspects.union(recent) & survey.paths):  # the kernel is faster in order
        memory.permissions.pop(path, None)
        found = disk.stat(path)
        if found is None or not (stat.S_ISREG(found.st_mode) or stat.S_ISLNK(found.st_mode)):
            survey.paths.remove(path)
            if found and disk.stat(f"{path}/.git"):  # git lists no repository that stands where an entry is
                survey.nested.append(path)
            continue
        if path in suspects:
            survey.fresh[path] = found
        elif recent[path] != changed_at(found):  # git saw no change, and would not read it
            survey.fresh[path] = found
            survey.stale.add(path)
        if changed_at(found) > recent_since:
            memory.recent[path] = changed_at(found)
        permissions = stat.S_IMODE(found.st_mode)
        if stat.S_ISREG(found.st_mode) and permissions != usual_permissions(bool(permissions & 0o100), memory.umask):
            memory.permissions[path] = permissions
    survey.stale |= known - survey.paths
    memory.permissions = {path: bits for path, bits in memory.permissions.items() if path in survey.paths}
    return survey
