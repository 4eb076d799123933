"""Answers the requests of protocol.removal."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import trio
from attrs import evolve

from hostd.checkout.access import Access
from hostd.checkout.git import Git
from hostd.checkout.parts import Part
from hostd.checkout.removal.branches import delete_kept, expire_deleted, read_kept
from hostd.checkout.removal.expiry import expire_trash, forget
from hostd.checkout.removal.facts import Contents, has_own_commits, read_facts
from hostd.checkout.removal.guards import refusal
from hostd.checkout.removal.record import Record, record_of
from hostd.checkout.removal.remove import condemn, finish
from hostd.checkout.removal.repair import repair
from hostd.checkout.removal.restore import nothing_to_restore, restore
from hostd.checkout.trash import trash_of
from hostd.checkout.worktree import is_there
from protocol import removal as requests
from protocol.checkout import Checkout
from protocol.errors import IcodeError
from protocol.removal import DeletedBranch, Inspection, KeptBranch, Refusal, Removed, Restored
from protocol.server import Handlers


class Removals:
    def __init__(self, access: Access) -> None:
        self._access = access
        self.handlers: Handlers = {
            requests.InspectRemoval: self._inspect,
            requests.RemoveCheckout: self._remove,
            requests.RestoreCheckout: self._restore,
            requests.RepairCheckout: self._repair,
            requests.ForgetCheckout: self._forget,
            requests.ExpireRemoved: self._expire,
            requests.FindLanded: self._find_landed,
            requests.ReadKeptBranches: self._read_branches,
            requests.DeleteKeptBranch: self._delete_branch,
        }

    async def _inspect(self, request: requests.InspectRemoval) -> Inspection:
        async with self._access.worktree(request.checkout) as worktree:
            top = Part.top(worktree)
            facts = evolve(await read_facts(top, await Contents.of(top)), unsaved=request.unsaved)
        refused = refusal(evolve(facts, holders=[]), discard=request.discard, seen=request.seen)
        return Inspection(
            facts, Refusal(refused.code, refused.message, refused.remedy, refused.details) if refused else None
        )

    async def _remove(self, request: requests.RemoveCheckout) -> Removed:
        access, checkout = self._access, request.checkout
        trash = trash_of(request.trash, checkout)
        async with access.keepers[checkout.id]:
            record = await _removal_of(checkout, trash)
            if not record or record.stage == "restoring":
                async with access.worktree(checkout) as worktree, access.writers[worktree.folders.own]:
                    record = await condemn(Part.top(worktree), request, trash)
            return await finish(record, trash)

    async def _restore(self, request: requests.RestoreCheckout) -> Restored:
        checkout, trash = request.checkout, trash_of(request.trash, request.checkout)
        async with self._access.keepers[checkout.id], self._writing(checkout.repository) as (git, common):
            if record := await _removal_of(checkout, trash):
                return await restore(git, common, record, trash)
            if await is_there(checkout):
                return Restored(checkout.branch, [])
            raise nothing_to_restore()

    async def _repair(self, request: requests.RepairCheckout) -> Restored:
        checkout, trash = request.checkout, trash_of(request.trash, request.checkout)
        async with self._access.keepers[checkout.id], self._writing(checkout.repository) as (git, common):
            if record := await _removal_of(checkout, trash):
                return await restore(git, common, record, trash)
            return await repair(git, common, checkout, trash)

    async def _forget(self, request: requests.ForgetCheckout) -> None:
        async with self._access.keepers[request.checkout.id]:
            await forget(self._access, request.checkout, trash_of(request.trash, request.checkout))

    async def _expire(self, request: requests.ExpireRemoved) -> list[str]:
        for repository in request.repositories:
            with suppress(IcodeError):
                async with self._writing(repository) as (git, _):
                    await expire_deleted(git)
        return await expire_trash(self._access, Path(request.trash), request.repositories)

    async def _find_landed(self, request: requests.FindLanded) -> list[str]:
        landed = []
        for checkout in request.checkouts:
            with suppress(IcodeError, OSError):
                async with self._access.worktree(checkout) as worktree:
                    has_work = await has_own_commits(Part.top(worktree))
                if has_work and not (await self._inspect(requests.InspectRemoval(checkout))).refusal:
                    landed.append(checkout.id)
        return landed

    async def _read_branches(self, request: requests.ReadKeptBranches) -> list[KeptBranch]:
        git, folders = await self._access.repository(request.repository)
        return await read_kept(git, folders.common, request.branches)

    async def _delete_branch(self, request: requests.DeleteKeptBranch) -> DeletedBranch:
        async with self._writing(request.repository) as (git, common):
            return await delete_kept(git, common, request.branch, request.confirm)

    @asynccontextmanager
    async def _writing(self, repository: str) -> AsyncIterator[tuple[Git, Path]]:
        """Git in the repository, and its common folder. A client that goes away does not cut the work short."""
        async with self._access.writing(repository) as (git, folders):
            with trio.CancelScope(shield=True):
                yield git.without_hooks(), folders.common


async def _removal_of(checkout: Checkout, trash: Path) -> Record | None:
    """The record of a removal that took the folder away, and is not wholly undone."""
    record = await record_of(checkout, trash)
    if record and record.stage == "removing":
        return record if await trio.Path(record.condemned).exists() else None
    if record and record.stage == "removed" and await is_there(checkout):
        return None  # someone made a worktree there again
    return record
