"""Holds the LFS content that checkpoints need, since `git lfs prune` heeds neither their refs nor an index.

Each object is a hard link, icode-lfs/NUMBER/ID in the part's own git folder, under the newest checkpoint that needs it.
So it costs no space while the store has it, and goes to the trash and back with a removed checkout.
"""

import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Self

import trio
from attrs import frozen

from hostd.checkout.checkpoints.listing import GITLINK
from hostd.checkout.checkpoints.snapshot import Snapshot
from hostd.checkout.content import MAX_POINTER
from hostd.checkout.disk import delete, move
from hostd.checkout.git import MAX_LISTING, as_lines
from hostd.checkout.parts import Part

_SMALL_BLOBS = (
    *("rev-list", "--objects", "--no-object-names", "--ignore-missing", "--missing=allow-any"),
    *("--filter=object:type=blob", f"--filter=blob:limit={MAX_POINTER}", "--filter-provided-objects", "--stdin"),
)
_POINTER = re.compile(rb"^blob (\w+)\nversion https://git-lfs.*\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})$", re.MULTILINE)


@frozen
class LfsStore:
    part: Part
    objects: Path

    @classmethod
    async def of(cls, part: Part) -> Self | None:
        """None if the repository has no LFS."""
        storage = part.folders.common / (await part.git.ask("config", "lfs.storage") or "lfs")
        return cls(part, storage / "objects") if await trio.Path(storage).exists() else None

    async def hold(self, snapshot: Snapshot, number: int) -> None:
        """The content of what is staged, and of the commits that neither the base nor a remote has."""
        base, head = self.part.worktree.checkout.base, snapshot.head.commit
        bases = [] if self.part.prefix else [f"^{commit}" for commit in (base.start_commit, base.branch) if commit]
        stages = (conflict.split()[1] for conflict in snapshot.index.conflicts if not conflict.startswith(GITLINK))
        staged = await self._pointers([snapshot.index.tree, *stages, *([f"^{head}^{{tree}}"] if head else [])])
        committed = await self._pointers([*snapshot.commits, *bases], "--not", "--remotes")
        await trio.to_thread.run_sync(self._hold, {*staged.values(), *committed.values()}, number)

    async def lacking(self, blobs: Iterable[str]) -> set[str]:
        """Those that are pointers to content which is not in the store."""
        pointers = await self._pointers(blobs)
        return await trio.to_thread.run_sync(
            lambda: {blob for blob, content in pointers.items() if not self._place(content).exists()}
        )

    def refill(self) -> None:
        """Gives the store what was pruned. It blocks."""
        for held in _folder(self.part).glob("*/" + "?" * 64):
            if not self._place(held.name).exists():
                _link(held, self._place(held.name))

    async def _pointers(self, revisions: Iterable[str], *options: str) -> dict[str, str]:
        """The content's id for each blob that these reach and that is a pointer."""
        git, stdin = self.part.git, as_lines(revisions)
        if not (blobs := (await git.run(*_SMALL_BLOBS, *options, stdin=stdin, limit=MAX_LISTING)).output):
            return {}
        read = await git.run("cat-file", "--batch=blob %(objectname)", stdin=blobs, limit=MAX_LISTING)
        found = await trio.to_thread.run_sync(_POINTER.findall, read.output)
        return {blob.decode(): content.decode() for blob, content in found}

    def _place(self, content: str) -> Path:
        return self.objects / content[:2] / content[2:4] / content

    def _hold(self, contents: set[str], number: int) -> None:
        held = {path.name: path for path in _folder(self.part).glob("*/*")}
        for content in contents:
            place = _folder(self.part) / str(number) / content
            if content not in held:
                if self._place(content).exists():
                    _link(self._place(content), place)
            elif held[content] != place:
                move(held[content], place)


def release_lfs(part: Part, before: int) -> None:
    """Lets go of what only checkpoints with a lower number need. It blocks."""
    for folder in _folder(part).glob("[0-9]*"):
        if int(folder.name) < before:
            delete(folder)


def _folder(part: Part) -> Path:
    return part.folders.own / "icode-lfs"


def _link(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, destination)
    except OSError:  # another disk, or one without hard links
        partial = destination.with_suffix(".partial")
        shutil.copyfile(source, partial)
        partial.replace(destination)
