"""Answers the requests of protocol.checkout for the machine that it runs on."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path
from typing import Any

import trio

from hostd.checkout.changes import list_changes, read_patch
from hostd.checkout.commits import commit
from hostd.checkout.creation import create_checkout, undo_checkout
from hostd.checkout.discovery import find_repository
from hostd.checkout.file_diff import read_diff
from hostd.checkout.git import Git
from hostd.checkout.initialisation import init_repository
from hostd.checkout.layout import Folders, repository_folders, worktree_folders
from hostd.checkout.refs import read_branches, require_free_branch, resolve_base
from hostd.checkout.watching import Watch
from hostd.checkout.worktree import Worktree, locate
from hostd.machine.service import Machine
from protocol import checkout as requests
from protocol.changes import Changes, Commit, FileDiff, Patch
from protocol.checkout import Base, Checkout, GitFolders, Repository
from protocol.errors import IcodeError
from protocol.machine import Environment
from protocol.projects import Branches
from protocol.server import Emit, Handler, Handlers


class Checkouts:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._found: tuple[Environment, Git] | None = None
        # One writer for each git folder: git fails, and does not wait, when it meets another's lock.
        self._writers: defaultdict[Path, trio.Lock] = defaultdict(trio.Lock)
        self._initialising = trio.Lock()
        handlers: Handlers = {
            requests.FindRepository: self._find,
            requests.InitRepository: self._init,
            requests.ReadBranches: self._branches,
            requests.PlanCheckout: self._plan,
            requests.CreateCheckout: self._create,
            requests.UndoCheckout: self._undo,
            requests.LocateCheckout: self._locate,
            requests.FindMissing: self._find_missing,
            requests.CheckoutChanges: self._changes,
            requests.WatchCheckout: self._watch,
            requests.CheckoutDiff: self._diff,
            requests.CheckoutPatch: self._patch,
            requests.CommitCheckout: self._commit,
        }
        self.handlers: Handlers = {kind: _explaining_os_errors(handler) for kind, handler in handlers.items()}

    async def _find(self, request: requests.FindRepository) -> Repository:
        return await find_repository(await self._git(), request.path)

    async def _init(self, request: requests.InitRepository) -> Repository:
        async with self._initialising:
            return await init_repository(await self._git(), request.path)

    async def _branches(self, request: requests.ReadBranches) -> Branches:
        git, _ = await self._repository(request.repository)
        return await read_branches(git)

    async def _plan(self, request: requests.PlanCheckout) -> Base:
        git, folders = await self._repository(request.repository)
        base = await resolve_base(git, folders.own, request.base)
        await require_free_branch(git, request.branch)
        return base

    async def _create(self, request: requests.CreateCheckout) -> None:
        git, folders = await self._repository(request.checkout.repository)
        async with self._writers[folders.common]:
            await create_checkout(git, request.checkout)

    async def _undo(self, request: requests.UndoCheckout) -> bool:
        git, folders = await self._repository(request.checkout.repository)
        async with self._writers[folders.common]:
            return await undo_checkout(git, request.checkout)

    async def _locate(self, request: requests.LocateCheckout) -> GitFolders:
        folders = await locate(request.checkout)
        git, _ = await self._repository(request.checkout.repository)
        bare = await git.line("rev-parse", "--is-bare-repository") == "true"
        return GitFolders(str(folders.own), str(folders.common), bare)

    async def _find_missing(self, request: requests.FindMissing) -> list[str]:
        gone = (checkout.path for checkout in request.checkouts if not worktree_folders(checkout))
        return await trio.to_thread.run_sync(lambda: list(gone))

    async def _changes(self, request: requests.CheckoutChanges) -> Changes:
        async with self._worktree(request.checkout) as worktree:
            return await list_changes(worktree)

    async def _watch(self, request: requests.WatchCheckout, emit: Emit[Changes]) -> None:
        async with self._worktree(request.checkout) as worktree:
            with closing(Watch(worktree)) as watch:
                while True:
                    await watch.arm()
                    await emit(await list_changes(worktree))
                    await watch.touched()
                    await locate(request.checkout)

    async def _diff(self, request: requests.CheckoutDiff) -> FileDiff:
        async with self._worktree(request.checkout) as worktree:
            return await read_diff(worktree, request.path, request.old_path)

    async def _patch(self, request: requests.CheckoutPatch) -> Patch:
        async with self._worktree(request.checkout) as worktree:
            return await read_patch(worktree)

    async def _commit(self, request: requests.CommitCheckout) -> Commit:
        async with self._worktree(request.checkout) as worktree, self._writers[worktree.folders.own]:
            return await commit(worktree.git, worktree.folders.own, request.message, everything=request.everything)

    async def _git(self) -> Git:
        environment = await self._machine.environment()
        if self._found is None or self._found[0] is not environment:
            self._found = environment, await Git.find(environment)
        return self._found[1]

    async def _repository(self, path: str) -> tuple[Git, Folders]:
        return (await self._git()).at(Path(path)), await trio.to_thread.run_sync(repository_folders, path)

    @asynccontextmanager
    async def _worktree(self, checkout: Checkout) -> AsyncIterator[Worktree]:
        worktree = await Worktree.open(await self._git(), checkout)
        try:
            yield worktree
        except (IcodeError, OSError):
            await locate(checkout)  # if it went in the meantime, that is the cause to report
            raise


def _explaining_os_errors(handler: Handler) -> Handler:
    async def handle(*arguments: Any) -> Any:
        try:
            return await handler(*arguments)
        except OSError as error:
            raise IcodeError(
                "FILE_SYSTEM_ERROR",
                f"{error.filename or 'A file'}: {error.strerror}.",
                "Check the path, its permissions and the free space on its disk.",
            ) from None

    return handle
