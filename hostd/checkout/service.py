"""Answers the requests of protocol.checkout for the machine that it runs on."""

from typing import Any

import trio

from hostd.checkout.access import Access
from hostd.checkout.advancing import advance
from hostd.checkout.checkpoints.service import Checkpoints
from hostd.checkout.creation import create_checkout, undo_checkout
from hostd.checkout.diffs.service import Diffs
from hostd.checkout.discovery import find_repository
from hostd.checkout.files.service import Files
from hostd.checkout.furnishing import Furnishing
from hostd.checkout.initialisation import init_repository
from hostd.checkout.landing.service import Landings
from hostd.checkout.layout import missing_worktrees
from hostd.checkout.radar.service import Radar
from hostd.checkout.refs import read_branches, require_free_branch, resolve_base
from hostd.checkout.removal.service import Removals
from hostd.checkout.scanning import missing_repositories, scan_folder
from hostd.checkout.steps.service import SourceControl
from hostd.checkout.worktree import locate
from hostd.machine.service import Machine
from protocol import checkout as requests
from protocol.checkout import Base, GitFolders, Repository
from protocol.errors import IcodeError, for_want_of_room
from protocol.projects import Branches
from protocol.server import Handler, Handlers


class Checkouts:
    def __init__(self, machine: Machine) -> None:
        self._access = Access(machine)
        self._initialising = trio.Lock()
        handlers: Handlers = {
            **Furnishing(self._access).handlers,
            requests.FindRepository: self._find,
            requests.ScanFolder: self._scan,
            requests.FindMissingRepositories: self._find_missing_repositories,
            requests.InitRepository: self._init,
            requests.ReadBranches: self._branches,
            requests.PlanCheckout: self._plan,
            requests.CreateCheckout: self._create,
            requests.UndoCheckout: self._undo,
            requests.AdvanceCheckout: self._advance,
            requests.LocateCheckout: self._locate,
            requests.FindMissing: self._find_missing,
            **Diffs(self._access).handlers,
            **Landings(self._access).handlers,
            **Files(self._access).handlers,
            **SourceControl(self._access).handlers,
            **Checkpoints(self._access).handlers,
            **Removals(self._access).handlers,
            **Radar(self._access).handlers,
        }
        self.handlers: Handlers = {kind: _explaining_os_errors(handler) for kind, handler in handlers.items()}

    async def _find(self, request: requests.FindRepository) -> Repository:
        return await find_repository(await self._access.git(), request.path)

    async def _scan(self, request: requests.ScanFolder) -> requests.Scan:
        return await trio.to_thread.run_sync(scan_folder, request.path, abandon_on_cancel=True)

    async def _find_missing_repositories(self, request: requests.FindMissingRepositories) -> list[str]:
        return await trio.to_thread.run_sync(missing_repositories, request.paths, abandon_on_cancel=True)

    async def _init(self, request: requests.InitRepository) -> Repository:
        async with self._initialising:
            return await init_repository(await self._access.git(), request.path)

    async def _branches(self, request: requests.ReadBranches) -> Branches:
        git, _ = await self._access.repository(request.repository)
        return await read_branches(git)

    async def _plan(self, request: requests.PlanCheckout) -> Base:
        git, folders = await self._access.repository(request.repository)
        base = await resolve_base(git, folders.own, request.base)
        await require_free_branch(git, request.branch)
        return base

    async def _create(self, request: requests.CreateCheckout) -> None:
        async with self._access.writing(request.checkout.repository) as (git, _):
            await create_checkout(git, request.checkout)

    async def _undo(self, request: requests.UndoCheckout) -> bool:
        async with self._access.writing(request.checkout.repository) as (git, _):
            return await undo_checkout(git, request.checkout)

    async def _advance(self, request: requests.AdvanceCheckout) -> requests.Advanced:
        async with self._access.worktree(request.checkout) as worktree, self._access.writers[worktree.folders.own]:
            return await advance(worktree.git, request.checkout)

    async def _locate(self, request: requests.LocateCheckout) -> GitFolders:
        folders = await locate(request.checkout)
        git, _ = await self._access.repository(request.checkout.repository)
        bare = await git.line("rev-parse", "--is-bare-repository") == "true"
        return GitFolders(str(folders.own), str(folders.common), bare)

    async def _find_missing(self, request: requests.FindMissing) -> list[str]:
        return await trio.to_thread.run_sync(missing_worktrees, request.checkouts)


def _explaining_os_errors(handler: Handler) -> Handler:
    async def handle(*arguments: Any) -> Any:
        try:
            return await handler(*arguments)
        except OSError as error:
            raise for_want_of_room(error) or IcodeError(
                "FILE_SYSTEM_ERROR",
                f"{error.filename or 'A file'}: {error.strerror or error}.",
                "Check the path, its permissions and the free space on its disk.",
            ) from None

    return handle
