"""Answers the requests that make a checkout ready to run."""

from pathlib import Path

import trio

from hostd.checkout import content
from hostd.checkout.access import Access
from hostd.checkout.copying import copy_ignored
from hostd.checkout.discovery import find_repository
from hostd.checkout.fetching import Fetcher
from hostd.checkout.parts import Part
from hostd.checkout.primary import Primary
from hostd.checkout.scripts import read_scripts
from hostd.checkout.settling import settle
from hostd.checkout.submodules import Lacking
from hostd.checkout.survey import survey
from protocol import checkout as requests
from protocol.checkout import Furnished, Survey
from protocol.errors import IcodeError
from protocol.phrases import first_few
from protocol.recipes import RECIPE_FILE, Script
from protocol.server import Handlers

NO_LFS = "Files in Git LFS are only pointers, since git has no LFS filter. Install git-lfs, and run `git lfs install`."
BLOCKED = (
    "The submodule {} is not checked out, and was left so: its folder has files, or its repository has commits that "
    "are on no branch. Save those, then run `git submodule update --init`."
)


class Furnishing:
    def __init__(self, access: Access) -> None:
        self._access = access
        fetcher = Fetcher(access)
        self.handlers: Handlers = {
            requests.ReadRecipeFile: self._recipe_file,
            requests.ReadScripts: self._scripts,
            requests.SurveyRepository: self._survey,
            requests.FetchBase: lambda request: fetcher.fetch(request.repository, request.base),
            requests.FurnishCheckout: self._furnish,
            requests.SettleCheckout: self._settle,
        }

    async def _recipe_file(self, request: requests.ReadRecipeFile) -> str:
        return await (await Primary.open(self._access, request.repository)).config(RECIPE_FILE)

    async def _scripts(self, request: requests.ReadScripts) -> list[Script]:
        primary = await Primary.open(self._access, request.repository)
        if request.worktree is None:
            return await read_scripts(primary, request.commands, None)
        found = await find_repository(await self._access.git(), request.worktree)
        if found.path != request.repository or not await trio.Path(request.worktree, ".git").exists():
            raise IcodeError(
                "WORKTREE_MISSING",
                f"{request.worktree} is not a worktree of {request.repository}.",
                "Give the path that `icode session show` prints.",
            )
        return await read_scripts(primary, request.commands, primary.git.at(Path(request.worktree)))

    async def _survey(self, request: requests.SurveyRepository) -> Survey:
        return await survey(await Primary.open(self._access, request.repository))

    async def _furnish(self, request: requests.FurnishCheckout) -> Furnished:
        primary = await Primary.open(self._access, request.checkout.repository)
        async with self._access.worktree(request.checkout) as worktree:
            copied, notices = await copy_ignored(primary, worktree, request.copy)
            commands = []
            if request.submodules and await trio.Path(worktree.path, ".gitmodules").exists():
                async with self._access.writers[worktree.folders.common]:
                    await content.register_submodules(worktree)
                lacking = await Lacking.of(Part.top(worktree))
                commands += await content.submodule_commands(primary, lacking.updates)
                if lacking.blocked:
                    notices.append(BLOCKED.format(first_few(lacking.blocked)))
                if await content.skips_lfs(worktree.git):
                    commands.append(content.LFS_PULL_IN_SUBMODULES)
            if await content.has_lfs_pointers(worktree):
                if await content.lfs_filter(worktree.git):
                    commands.append(content.LFS_PULL)
                else:
                    notices.append(NO_LFS)
        return Furnished(copied, commands, notices)

    async def _settle(self, request: requests.SettleCheckout) -> None:
        async with self._access.worktree(request.checkout) as worktree:
            await settle(worktree)
