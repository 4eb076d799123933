"""Judging a task's work, and noticing when that has changed or landed."""

from contextlib import suppress
from datetime import datetime
from functools import partial

from attrs import evolve

from actors.sessions.commands import Sync
from actors.sessions.delivery import checked_text
from actors.sessions.roster import Roster
from actors.targets.service import Targets
from actors.tasks import evidence, moves, progress, races, transitions
from actors.tasks.book import Book
from actors.tasks.prompts import base_of
from actors.tasks.races import Move
from actors.tasks.record import TaskRecord
from actors.tasks.runner import until_shelved
from actors.tasks.view import task_view
from protocol import gates, removal, tasks
from protocol.checkout_review import KeepReviewed
from protocol.checkpoints import ReadTree
from protocol.errors import IcodeError
from protocol.radar import WatchTouches
from protocol.tasks import MAX_PAGE, Task


class Review:
    def __init__(self, book: Book, targets: Targets, roster: Roster) -> None:
        self._book = book
        self._targets = targets
        self._roster = roster

    async def tree(self, request: tasks.ReadTaskTree) -> str:
        return await self._tree(await self._book.find(request.task), None)

    async def show(self, request: tasks.ShowTask) -> Task:
        return task_view(await self.compare(await self._book.find(request.task)))

    async def compare(self, task: TaskRecord) -> TaskRecord:
        """Asks git whether its checks and its acceptance still hold."""
        trees = {}
        for actor in filter(None, map(self._roster.get, evidence.vouched_for(task))):
            with suppress(IcodeError):  # as while it is being removed
                trees[actor.record.id] = await self._targets.call(ReadTree(actor.record.checkout))
        return await self._book.change(task.id, partial(evidence.compared, trees=trees, seen=task)) if trees else task

    async def watch(self, id: str, session: str) -> None:
        """The duty for a checkout that something vouches for."""

        async def look(_: object) -> None:
            if (await self.compare(await self._book.load(id))).unlanded:
                await self.check_landed(tasks.CheckLanded([id]))

        actor = self._roster.find(session)
        watch = WatchTouches(actor.record.checkout, actor.target.trials)
        await actor.target.persist(partial(actor.target.subscribe, watch, look))

    async def pick(self, request: gates.PickAttempt) -> Task:
        return await self._judge(await self._book.find(request.task), partial(races.pick, attempt=request.attempt))

    async def accept(self, request: tasks.AcceptTask) -> Task:
        task = await self._book.find(request.task)
        transitions.require(task := await self.compare(task) if task.outcome else task, "accept")
        tree, unlanded = await self._tree(task, request.tree), not await self._has_landed(task)
        checkouts = {project: self._roster.find(id).record.checkout for project, id in task.parts.items()}
        bases = {project: base_of(checkout) for project, checkout in checkouts.items() if checkout.base.branch}
        return await self._judge(
            task, lambda task, now: evolve(moves.accept(task, now, tree=tree, unlanded=unlanded), bases=bases)
        )

    async def reject(self, request: tasks.RejectTask) -> Task:
        task, reason, tree = await self._book.find(request.task), checked_text(request.reason).strip(), None
        transitions.require(task, "reject")
        if request.rework and not reason:
            raise IcodeError("BAD_VALUE", "Rework needs a reason, which is what the agent is told.")
        try:
            tree = await self._tree(task, request.tree)
        except IcodeError as error:
            if error.code not in ("WORKTREE_MISSING", "NO_CHECKOUT"):
                raise
        if tree and (actor := self._roster.get(task.session)):
            with suppress(IcodeError):  # first, since rework begins at once
                await self._targets.call(KeepReviewed(actor.record.checkout))
        return await self._judge(task, partial(moves.reject, tree=tree, reason=reason, rework=request.rework))

    async def check_landed(self, request: tasks.CheckLanded) -> list[str]:
        if len(request.tasks) > MAX_PAGE:
            raise IcodeError("BAD_VALUE", f"Ask about at most {MAX_PAGE} tasks at once.")
        landed = []
        for id in request.tasks:
            task = await self._book.find(id)
            if task.unlanded and await self._has_landed(task):
                task = await self._book.apply(task.id, lambda now, _: evolve(now, unlanded=False))
            landed += [task.id] if task.outcome == "accepted" and not task.unlanded else []  # its watch may be first
        return landed

    async def _judge(self, seen: TaskRecord, move: Move) -> Task:
        """Only if no other attempt has begun since the tree was read."""
        actor = self._roster.get(seen.session)
        if actor:
            await actor.mailbox.ask(Sync())

        def judge(task: TaskRecord, now: datetime) -> TaskRecord:
            task = races.in_lanes(partial(progress.observed, session=actor.record))(task, now) if actor else task
            if len(task.attempts) != len(seen.attempts):
                raise IcodeError("TREE_CHANGED", f"{task.id} has had another attempt meanwhile.", "Look at it again.")
            return move(task, now)

        task = await self._book.apply(seen.id, judge)
        if actor and task.outcome:
            await until_shelved(actor)
        return task_view(task)

    async def _tree(self, task: TaskRecord, expected: str | None) -> str:
        actors = [self._roster.get(session) for session in task.parts.values() if session in task.checkouts]
        if task.session not in task.checkouts or not all(actors):
            raise IcodeError("NO_CHECKOUT", f"{task.id} has no checkout.")
        tree = evidence.whole_tree([await self._targets.call(ReadTree(it.record.checkout)) for it in actors if it])
        if expected not in (None, tree):
            message = f"The files of {task.id} have changed since they were reviewed."
            raise IcodeError("TREE_CHANGED", message, "Look at its changes again.", tree=tree)
        return tree

    async def _has_landed(self, task: TaskRecord) -> bool:
        """False where git cannot tell. Work that was discarded with its checkout never lands."""
        return all([await self._is_in_its_base(session) for session in task.parts.values()])

    async def _is_in_its_base(self, session: str) -> bool:
        if (actor := self._roster.get(session)) is None:
            return False
        checkout = actor.record.checkout
        with suppress(IcodeError):
            if actor.record.state != "removed":
                facts = (await self._targets.call(removal.InspectRemoval(checkout))).facts
                return not (facts.dirty_count or facts.unmerged)
            made = removal.MadeBranch(checkout.branch, checkout.base)
            (branch,) = await actor.target.call(removal.ReadKeptBranches(checkout.repository, [made]))
            return branch.merged and not actor.record.discarded
        return False
