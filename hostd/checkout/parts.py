"""A checkout is made of parts, each a repository of its own: the top one, and the submodules that are checked out."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Self

import trio
from attrs import evolve, frozen

from hostd.checkout.disk import Prober
from hostd.checkout.git import Git
from hostd.checkout.layout import Folders, repository_folders
from hostd.checkout.worktree import Worktree
from protocol.errors import IcodeError


@frozen
class Part:
    worktree: Worktree
    git: Git  # it runs none of the user's hooks
    folders: Folders
    prefix: str = ""  # from the checkout's top folder, with a slash at the end

    @classmethod
    def top(cls, worktree: Worktree) -> Self:
        return cls(worktree, worktree.git.without_hooks(), worktree.folders)

    @property
    def path(self) -> Path:
        return self.git.folder

    async def submodules(self, paths: Iterable[str]) -> dict[str, Self]:
        """Those of the paths that hold a repository which lives and dies with this checkout."""

        def find() -> dict[str, Self]:
            disk = Prober(self.path)
            return {path: part for path in paths if disk.stat(f"{path}/.git") and (part := self._submodule(path))}

        return await trio.to_thread.run_sync(find)

    def _submodule(self, path: str) -> Self | None:
        try:
            folders = repository_folders(os.fspath(self.path / path))
        except IcodeError:
            return None
        homes = self.worktree.folders.own, self.worktree.path.resolve()
        if folders.own != folders.common or not any(map(folders.own.is_relative_to, homes)):
            return None  # such as a worktree that an agent made in here, and then staged
        return evolve(self, git=self.git.at(self.path / path), folders=folders, prefix=f"{self.prefix}{path}/")
