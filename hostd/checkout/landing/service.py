"""Answers the requests of protocol.checkout_landing."""

import trio

from hostd.checkout.access import Access
from hostd.checkout.creation import remove_worktree
from hostd.checkout.landing import branch, remotes, work
from hostd.checkout.landing.coupling import couple
from hostd.checkout.primary import Primary
from hostd.checkout.refs import is_branch
from hostd.checkout.worktree import Worktree
from protocol import checkout_landing as requests
from protocol.changes import Patch
from protocol.checkout import Base
from protocol.server import Handlers

PROMPTS = ".icode/prompts"


class Landings:
    def __init__(self, access: Access) -> None:
        self._access = access
        self.handlers: Handlers = {
            requests.ReadPrompt: self._prompt,
            requests.DiffCheckouts: self._diff,
            requests.ReadWork: access.within(lambda worktree, _: work.read_work(worktree)),
            requests.FindMarkers: access.within(lambda worktree, _: work.find_markers(worktree)),
            requests.FindLostWork: access.within(lambda worktree, it: work.find_lost_work(worktree, it.before)),
            requests.CountPrivate: access.within(lambda worktree, _: work.count_private(worktree)),
            requests.ChooseBranch: access.within(lambda worktree, it: branch.choose_branch(worktree.git, it)),
            requests.Couple: access.within(lambda worktree, it: couple(worktree.git, it)),
            requests.DropScratch: self._drop,
            requests.MoveBranch: self._move,
            requests.FindBuiltUpon: self._built_upon,
            requests.ListRemotes: self._remotes,
            requests.PushCommit: access.within(self._push),
            requests.FetchNewestBase: access.within(self._fetch_base),
            requests.FetchPull: self._fetch_pull,
        }

    async def _prompt(self, request: requests.ReadPrompt) -> str:
        return await (await Primary.open(self._access, request.repository)).config(f"{PROMPTS}/{request.name}")

    async def _diff(self, request: requests.DiffCheckouts) -> Patch:
        async with self._access.worktree(request.first) as first, self._access.worktree(request.second) as second:
            return await work.diff_checkouts(first, second)

    async def _drop(self, request: requests.DropScratch) -> None:
        async with self._access.writing(request.checkout.repository) as (git, _):
            await remove_worktree(git, request.checkout)
            if await is_branch(git, request.checkout.branch):
                await git.run("branch", "--delete", "--force", request.checkout.branch)

    async def _move(self, request: requests.MoveBranch) -> requests.Moved:
        async with self._access.writing(request.repository) as (git, folders):
            with trio.CancelScope(shield=True):
                moved = await branch.move_branch(git, folders, request)
        return moved

    async def _built_upon(self, request: requests.FindBuiltUpon) -> list[str]:
        return await branch.find_built_upon((await self._access.repository(request.repository))[0], request)

    async def _remotes(self, request: requests.ListRemotes) -> list[requests.Remote]:
        return await remotes.list_remotes((await self._access.repository(request.repository))[0])

    async def _push(self, worktree: Worktree, request: requests.PushCommit) -> None:
        await remotes.push_commit(worktree.git, request)
        async with self._access.writers[worktree.folders.common]:
            await remotes.follow_pushed(worktree.git, request)

    async def _fetch_pull(self, request: requests.FetchPull) -> Base:
        async with self._access.writing(request.repository) as (git, _):
            return await remotes.fetch_pull(git, request)

    async def _fetch_base(self, worktree: Worktree, request: requests.FetchNewestBase) -> str:
        async with self._access.writers[worktree.folders.common]:
            return await remotes.fetch_newest_base(worktree.git, request.checkout)
