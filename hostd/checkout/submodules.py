"""Which submodules a checkout lacks. `git submodule update` moves any that it is given, and drops their commits."""

import os
import shlex
from pathlib import Path
from typing import Self

import trio
from attrs import Factory, define

from hostd.checkout.checkpoints.listing import list_index
from hostd.checkout.disk import is_folder
from hostd.checkout.layout import repositories_in
from hostd.checkout.parts import Part


@define
class Lacking:
    updates: list[str] = Factory(list)  # git's arguments, quoted for a shell
    blocked: list[str] = Factory(list)  # not checked out, and getting them would destroy something

    @classmethod
    async def of(cls, top: Part) -> Self:
        lacking = cls()
        await lacking._add(top)
        return lacking

    async def _add(self, part: Part) -> None:
        if not (names := await _names(part)):
            return
        listing = await list_index(part.git)
        cloned, missing = await part.submodules(listing.gitlinks), []
        present = {path: each for path, each in cloned.items() if await trio.Path(each.folders.own, "index").exists()}
        for path in sorted(listing.gitlinks & names.keys() - present.keys() - listing.flagged - listing.conflicted):
            kept, pinned = part.folders.own / "modules" / names[path], listing.entries[path].split()[1]
            empty = await trio.to_thread.run_sync(_has_no_files, part.path / path)
            if empty and not await _has_loose_commits(part, kept, pinned):
                missing.append(path)
            else:
                self.blocked.append(part.prefix + path)
        if missing:
            inside = ["-C", part.prefix] if part.prefix else []
            only = [] if set(missing) == listing.gitlinks else ["--", *(f":(literal){path}" for path in missing)]
            # Without force, git takes a clone whose checkout never happened for finished.
            update = "submodule", "update", "--init", "--recursive", "--force", "--progress"
            self.updates.append(shlex.join([*inside, *update, *only]))
        for path in sorted(present):
            await self._add(present[path])


async def _names(part: Part) -> dict[str, str]:
    """By path."""
    listed = await part.git.ask("config", "--file", ".gitmodules", "-z", "--get-regexp", r"^submodule\..*\.path$")
    settings = (setting.partition("\n") for setting in (listed or "").split("\0")[:-1])
    return {path: key.removeprefix("submodule.").removesuffix(".path") for key, _, path in settings}


def _has_no_files(folder: Path) -> bool:
    return not os.path.lexists(folder) or (is_folder(folder) and set(os.listdir(folder)) <= {".git"})


async def _has_loose_commits(part: Part, kept: Path, pinned: str) -> bool:
    """Git keeps the repository of a deinitialised submodule, where HEAD alone may hold commits."""
    loose = "rev-list", "-1", "--ignore-missing", "HEAD", "--not", "--branches", "--remotes", "--tags", pinned, "--"
    for folder in await trio.to_thread.run_sync(repositories_in, kept):
        if await part.git.in_git_folder(folder).line(*loose):
            return True
    return False
