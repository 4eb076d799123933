"""Answers the requests of protocol.checkout_review that change a checkout, each under the locks that it needs."""

from attrs import evolve

from hostd.checkout.access import Access
from hostd.checkout.commits import commit
from hostd.checkout.diffs.history import since_base
from hostd.checkout.fetching import RemoteBranch
from hostd.checkout.steps import moves, remotes
from hostd.checkout.steps.conflicts import read_conflict, resolve
from hostd.checkout.steps.files import on_files
from hostd.checkout.steps.partial import on_lines
from hostd.checkout.steps.saving import put_back
from hostd.checkout.trash import trash_of
from hostd.checkout.worktree import Worktree
from protocol import checkout_review as requests
from protocol.errors import IcodeError
from protocol.server import Handlers
from protocol.source_control import Commit
from protocol.steps import Fetch, Move, OnFiles, OnLines, Outcome, Pull, Push, PutBack, Resolve, Strategy, Update


class SourceControl:
    def __init__(self, access: Access) -> None:
        self._access = access
        self.handlers: Handlers = {
            requests.CheckoutConflict: access.within(lambda worktree, it: read_conflict(worktree, it.path)),
            requests.CommitCheckout: access.within(self._commit),
            requests.FetchForMove: access.within(self._fetch_for),
            requests.CheckoutStep: access.within(self._step),
        }

    async def _commit(self, worktree: Worktree, request: requests.CommitCheckout) -> Commit:
        async with self._access.writers[worktree.folders.own]:
            if request.amend and not (await since_base(worktree))[0]:
                message = "The last commit is the base's, not this session's."
                raise IcodeError("NOTHING_TO_AMEND", message, "Make a new commit instead.")
            own = worktree.folders.own
            return await commit(worktree.git, own, request.message, request.taking, amend=request.amend)

    async def _step(self, worktree: Worktree, request: requests.CheckoutStep) -> Outcome:
        step, git, trash = request.step, worktree.git, trash_of(request.trash, worktree.checkout)
        match step:
            case Push():
                return await remotes.push(git, step)
            case Fetch():
                return await self._fetch_both(worktree)
            case Pull(sync=True):
                return await self._sync(worktree, request.strategy)
            case OnFiles() | OnLines() | Resolve() | PutBack():
                async with self._access.writers[worktree.folders.own]:
                    if isinstance(step, OnFiles):
                        return await on_files(worktree, step, trash)
                    if isinstance(step, OnLines):
                        return await on_lines(worktree, step, trash)
                    if isinstance(step, Resolve):
                        return await resolve(worktree, step, trash)
                    return await put_back(worktree, trash, step.saved)
        return await self._move(worktree, step, request.strategy)

    async def _sync(self, worktree: Worktree, strategy: Strategy) -> Outcome:
        if not (await remotes.read_tracking(worktree.git)).upstream:
            return await remotes.push(worktree.git, Push())
        pulled = await self._move(worktree, Pull(), strategy)
        if pulled.conflicts:
            return evolve(pulled, summary=f"{pulled.summary} Nothing was pushed.")
        pushed = await remotes.push(worktree.git, Push())
        return Outcome(f"{pulled.summary} {pushed.summary}", f"{pulled.output}\n{pushed.output}".strip())

    async def _move(self, worktree: Worktree, step: Move, strategy: Strategy) -> Outcome:
        plan = await moves.plan(worktree, step, strategy)
        if isinstance(plan, Outcome):
            return plan
        async with self._access.keepers[worktree.checkout.id], self._access.writers[worktree.folders.own]:
            return await moves.make(worktree, plan, await moves.save(worktree, plan))

    async def _fetch_for(self, worktree: Worktree, request: requests.FetchForMove) -> None:
        if isinstance(request.move, Pull):
            await self._fetch(worktree, (await remotes.read_tracking(worktree.git)).upstream)
        elif isinstance(request.move, Update):
            await self._fetch(worktree, await remotes.base_branch(worktree))

    async def _fetch_both(self, worktree: Worktree) -> Outcome:
        upstream, base = (await remotes.read_tracking(worktree.git)).upstream, await remotes.base_branch(worktree)
        said = []
        for branch in filter(None, dict.fromkeys([upstream, base])):
            try:
                await self._fetch(worktree, branch)
                said.append(f"Fetched {remotes.short(branch.ours)}.")
            except IcodeError as error:
                if error.code != "REMOTE_BRANCH_GONE":
                    raise
                said.append(error.message)
        return Outcome(" ".join(said) or "Neither the branch nor its base is on a remote.")

    async def _fetch(self, worktree: Worktree, branch: RemoteBranch | None) -> None:
        async with self._access.writers[worktree.folders.common]:  # a fetch fails on a worktree that is half made
            try:
                await remotes.fetch(worktree.git, branch)
            except IcodeError as error:
                # Or the branch would still show as published. The base's last tip stays, to measure changes from.
                if branch and error.code == "REMOTE_BRANCH_GONE" and branch.ours != worktree.checkout.base.branch:
                    await worktree.git.run("update-ref", "-d", branch.ours)
                raise
