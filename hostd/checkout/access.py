"""How every request reaches git: with the user's environment, in a place that was just proved to be there."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import trio

from hostd.checkout.git import Git
from hostd.checkout.layout import Folders, repository_folders
from hostd.checkout.worktree import Worktree, locate
from hostd.machine.service import Machine
from protocol.checkout import Checkout
from protocol.errors import IcodeError
from protocol.machine import Environment
from protocol.server import Handler


class Access:
    def __init__(self, machine: Machine) -> None:
        # One writer for each git folder: git fails, and does not wait, when it meets another's lock.
        self.writers: defaultdict[Path, trio.Lock] = defaultdict(trio.Lock)
        # One checkpoint, rewind or removal at a time, by checkout id. It is taken before any writer's lock.
        self.keepers: defaultdict[str, trio.Lock] = defaultdict(trio.Lock)
        self._machine = machine
        self._found: tuple[Environment, Git] | None = None

    async def git(self) -> Git:
        environment = await self._machine.environment()
        if self._found is None or self._found[0] is not environment:
            self._found = environment, await Git.find(environment)
        return self._found[1]

    async def repository(self, path: str) -> tuple[Git, Folders]:
        return (await self.git()).at(Path(path)), await trio.to_thread.run_sync(repository_folders, path)

    @asynccontextmanager
    async def writing(self, repository: str) -> AsyncIterator[tuple[Git, Folders]]:
        """`repository`, as its one writer."""
        git, folders = await self.repository(repository)
        async with self.writers[folders.common]:
            yield git, folders

    @asynccontextmanager
    async def keeping(self, checkout: Checkout) -> AsyncIterator[Worktree]:
        """`worktree`, as its one keeper."""
        async with self.keepers[checkout.id], self.worktree(checkout) as worktree:
            yield worktree

    def within(self, handle: Handler) -> Handler:
        """A handler that gets the worktree of its request's checkout as well."""

        async def handler(request: Any, *emit: Any) -> Any:
            async with self.worktree(request.checkout) as worktree:
                return await handle(worktree, request, *emit)

        return handler

    @asynccontextmanager
    async def worktree(self, checkout: Checkout) -> AsyncIterator[Worktree]:
        worktree = await Worktree.open(await self.git(), checkout)
        try:
            yield worktree
        except (IcodeError, OSError):
            await locate(checkout)  # if it went in the meantime, that is the cause to report
            raise
