"""A checkout that was just proved to be there, with git aimed at it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Self

import trio
from attrs import frozen

from hostd.checkout.git import Git
from hostd.checkout.layout import Folders, repository_folders, worktree_folders
from hostd.checkout.scratch import borrow_objects, private_index
from protocol.checkout import Checkout
from protocol.errors import IcodeError


@frozen
class Worktree:
    checkout: Checkout
    folders: Folders
    git: Git

    @classmethod
    async def open(cls, git: Git, checkout: Checkout) -> Self:
        return cls(checkout, await locate(checkout), git.at(Path(checkout.path)))

    @property
    def path(self) -> Path:
        return self.git.folder

    async def base_commit(self) -> str:
        """The current merge base, so that work which came from the base branch is not counted as the checkout's."""
        base = self.checkout.base
        with suppress(IcodeError):  # the base branch was deleted, or HEAD has no commit
            if base.branch and (merge_base := await self.git.ask("merge-base", base.branch, "HEAD")):
                return merge_base
        return base.start_commit

    @asynccontextmanager
    async def scratch(self) -> AsyncIterator[Git]:
        """Git on a copy of the index, whose new objects are thrown away too. The agent never meets our lock."""
        async with private_index(self.git, self.folders.own) as (git, index):
            objects = index.with_name("objects")
            await trio.to_thread.run_sync(borrow_objects, objects, self.folders.common)
            yield git.with_variables(GIT_OBJECT_DIRECTORY=str(objects)).with_config("core.hooksPath=/dev/null")


async def is_there(checkout: Checkout) -> bool:
    folders = await trio.to_thread.run_sync(worktree_folders, checkout)
    return folders is not None


async def locate(checkout: Checkout) -> Folders:
    if folders := await trio.to_thread.run_sync(worktree_folders, checkout):
        return folders
    await trio.to_thread.run_sync(repository_folders, checkout.repository)  # if that is gone, it is the cause
    raise IcodeError(
        "WORKTREE_MISSING",
        f"{checkout.path} is gone, or is no longer a worktree of {checkout.repository}.",
        f"Move it back, or repair or forget its session. Its commits are on the branch {checkout.branch}.",
    )
