"""The merge gate, which is the person's alone."""

from datetime import UTC, datetime, timedelta
from functools import partial

import trio
from attrs import evolve, frozen

from actors.gates.pulls import Pulls
from actors.gates.returns import Returns
from actors.gates.reviewing import GRACE_WITH_WORKFLOWS
from actors.github.gh import GitHub
from actors.landing.boarding import Boarding
from actors.landing.service import Station
from actors.tasks import stages, transitions
from actors.tasks.book import Book
from actors.tasks.record import TaskRecord
from actors.tasks.view import task_view
from actors.tasks.work import Works, require_reviewed
from protocol.checkout_landing import Work
from protocol.errors import IcodeError
from protocol.evidence import Pull
from protocol.forge import PullRequest
from protocol.gates import MergeTask
from protocol.landing import Order, Preview
from protocol.tasks import Task

PAUSES = (1, 2, 4)  # while GitHub works out whether it conflicts


@frozen
class Merging:
    book: Book
    works: Works
    pulls: Pulls
    returns: Returns
    github: GitHub
    boarding: Boarding
    station: Station

    async def merge(self, request: MergeTask) -> Task:
        """Nothing is merged until every part has passed the live check."""
        task = await self.book.find(request.task)
        transitions.require(task, "merge")
        task = await self.pulls.refresh(task)
        if task.outcome == "merged":
            return task_view(task)
        if request.watch:
            return task_view(await self.book.apply(task.id, _watched))
        task, local = await self._inspect(task)
        if request.heads is not None and request.heads != [pull.request.head for pull in task.open_pulls]:
            raise IcodeError("TREE_CHANGED", f"{task.id} has other commits by now.", "Look at it again.")
        preview = await self.boarding.of(
            await self.boarding.parts_of(task, local), Order([task.id], method=request.method)
        )
        if local:
            await self._land(task, preview)
        for pull in task.open_pulls:
            wanted = pull.request
            await self.pulls.take(
                task, await self.github.merge(wanted.repository, wanted.number, preview.method, wanted.head)
            )
        task = await self.book.apply(task.id, partial(stages.merged, into={}))
        return task_view(
            await self.book.apply(task.id, _watched) if task.open_pulls and not task.open_attempt else task
        )

    async def _inspect(self, task: TaskRecord) -> tuple[TaskRecord, list[str]]:
        """Gives it as GitHub has it now, and the projects in which it lands locally."""
        for pause in PAUSES:
            if any(pull.request.mergeable == "unknown" for pull in task.open_pulls):
                await trio.sleep(pause)
                task = await self.pulls.refresh(task)
        local = []
        for project, session in task.parts.items():
            work, pull = await self.works.settled(session), task.pull_in(project)
            if pull and pull.request.state != "merged":
                _require_same(task, pull.request, work)
                require_reviewed(task, project, work)
                if pull.request.mergeable == "conflicts":
                    await self._turn_back(task, pull.request)
                _require_green(pull, work)
            elif pull and project not in task.merged:
                message = f"#{pull.request.number} was merged, and its checkout has work besides."
                code = "WORKTREE_DIRTY" if work.uncommitted else "UNPUSHED_COMMITS"
                raise IcodeError(code, message, f"Discard that, or else: {_again(task)}")
            elif project not in task.merged or work.uncommitted or (work.differs and not task.merged[project]):
                local += [] if pull else [project]
        return task, local

    async def _turn_back(self, task: TaskRecord, request: PullRequest) -> None:
        await self.book.apply(task.id, stages.untold)
        await self.returns.send(await self.book.load(task.id), ["conflict"])
        raise IcodeError("MERGE_CONFLICT", f"#{request.number} conflicts with {request.base}.", BACK)

    async def _land(self, task: TaskRecord, preview: Preview) -> None:
        landing = await self.station.until((await self.station.send_off(preview)).id, "waiting")
        if landing.state == "waiting":
            remedy = "The train goes on by itself once that is out of the way."
            raise IcodeError("LANDING_WAITS", landing.detail, remedy, landing=landing.id)
        if any(car.conflicts for car in landing.cars):
            await self.returns.send(await self.book.load(task.id), ["landing"])
            raise IcodeError("MERGE_CONFLICT", landing.returned[0].reason, BACK)
        if not landing.landed:
            why = landing.returned[0].reason if landing.returned else landing.detail or "The landing was cancelled."
            raise IcodeError("NOT_LANDED", why, landing=landing.id)


BACK = "It has gone back to its agent."


def _watched(task: TaskRecord, now: datetime) -> TaskRecord:
    transitions.require(task, "merge")
    if not task.open_pulls:
        raise IcodeError("NO_PULL_REQUEST", f"{task.id} has no open pull request to watch.", "Publish it first.")
    return evolve(stages.untold(task, now), stage="merge_queue", outcome=None, unlanded=False)


def _again(task: TaskRecord) -> str:
    return f"Run `icode task {'gate' if task.gated else 'publish'} {task.id}`."


def _require_same(task: TaskRecord, request: PullRequest, work: Work) -> None:
    again = _again(task)
    if request.state == "closed":
        raise IcodeError("PULL_REQUEST_CLOSED", f"#{request.number} was closed without merging.", again)
    if work.uncommitted:
        message = f"Its checkout has modified or untracked files ({work.uncommitted:,}), which #{request.number} lacks."
        raise IcodeError("WORKTREE_DIRTY", message, f"Discard them, or else: {again}")
    if work.head != request.head:
        message = f"Its checkout is at {work.head[:10]}, and #{request.number} at {request.head[:10]}."
        raise IcodeError("UNPUSHED_COMMITS", message, f"Pull what others have pushed. {again}")


def _require_green(pull: Pull, work: Work) -> None:
    request, early = pull.request, datetime.now(UTC) - timedelta(seconds=GRACE_WITH_WORKFLOWS)
    if request.ci == "none" and work.has_workflows and pull.head_since and pull.head_since > early:
        remedy = "GitHub lists them late. Try again in two minutes."
        raise IcodeError("CI_PENDING", f"#{request.number} has no checks so far.", remedy)
    if request.ci in ("failed", "pending"):
        names = ", ".join(check.name for check in request.checks if check.state == request.ci)
        code, state = ("CI_FAILING", "has failed") if request.ci == "failed" else ("CI_PENDING", "is still running")
        raise IcodeError(code, f"CI {state} on #{request.number}: {names}.")
    if request.mergeable == "unknown":
        message = f"GitHub has not worked out yet whether #{request.number} conflicts."
        raise IcodeError("MERGEABLE_UNKNOWN", message, "Try again in a moment.", retryable=True)
