"""A task's pull requests: pushing and opening them, and keeping what is known of them current."""

from contextlib import suppress
from datetime import datetime
from functools import partial

from attrs import evolve

from actors.gates import hearing
from actors.gates.forges import Forge, Forges
from actors.github.gh import GitHub
from actors.sessions.commands import Amend
from actors.sessions.roster import Roster
from actors.targets.service import Targets
from actors.tasks import stages, transitions
from actors.tasks.book import Book
from actors.tasks.record import TaskRecord
from actors.tasks.view import task_view
from actors.tasks.work import Works, on_base
from actors.toolkit.pulse import Pulse
from actors.toolkit.text import shorten
from protocol.checkout import Checkout, FetchBase
from protocol.checkout_landing import CountPrivate, PushCommit, ReadWork, Work
from protocol.errors import IcodeError
from protocol.evidence import Pull
from protocol.forge import PullRequest
from protocol.gates import PublishTask
from protocol.removal import InspectRemoval
from protocol.tasks import Task

MAX_BODY = 60_000  # GitHub takes 65,536 characters


class Pulls:
    def __init__(
        self, book: Book, targets: Targets, roster: Roster, works: Works, forges: Forges, github: GitHub
    ) -> None:
        self.opened = Pulse()
        self._ended: dict[tuple[str, int], datetime] = {}  # when each was last seen closed or merged
        self._book = book
        self._targets = targets
        self._roster = roster
        self._works = works
        self._forges = forges
        self._github = github

    async def publish(self, request: PublishTask) -> Task:
        task = await self._book.find(request.task)
        transitions.require(task, "publish")
        if not any([await self._forges.of(project) for project in task.parts]):
            await self._forges.require(task.project)
        works = {project: await self._works.committed(id, task.title) for project, id in task.parts.items()}
        if not any(work.differs for work in works.values()):
            raise IcodeError("NO_DIFF", f"{task.id} has changed nothing.")
        await self._book.apply(task.id, lambda task, _: evolve(stages.to_publish_anew(task), publish=True))
        return task_view(await self.push(task.id, works))

    async def push(self, id: str, works: dict[str, Work]) -> TaskRecord:
        """Each part that has work and is on GitHub then has a pull request with that commit."""
        task = await self.refresh(await self._book.load(id))
        for project, work in works.items():
            pull = task.pull_in(project)
            is_merged = pull and pull.request.state == "merged" and pull.request.head == work.head
            if work.differs and not is_merged and (forge := await self._forges.of(project)):
                await self._push(task, forge, work)
        return await self._book.apply(
            id, partial(stages.without_work, projects=[p for p in works if not works[p].differs])
        )

    async def refresh(self, task: TaskRecord) -> TaskRecord:
        for pull in task.pulls if task.outcome != "merged" else ():
            known = pull.request
            task = await self.take(
                task, known if known.state == "merged" else await self._github.pull(known.repository, known.number)
            )
        return task

    async def take(self, task: TaskRecord, request: PullRequest) -> TaskRecord:
        self.note(request)
        if request.state != "merged":
            return await self._book.apply(task.id, partial(hearing.heard, request=request))
        pulls = hearing.heard(task, request.asked_at, request=request).pulls
        whole = [it.project for it in pulls if it.request.state == "merged" and await self._has_all(task, it)]
        return await self._book.apply(
            task.id, lambda task, now: hearing.settled(hearing.heard(task, now, request=request), now, whole=whole)
        )

    async def _has_all(self, task: TaskRecord, pull: Pull) -> bool:
        """Whether a merged one has all the work of its checkout."""
        if not (actor := self._roster.get(task.parts.get(pull.project))):
            return True
        await self._fetch(actor.record.checkout, pull.remote, pull.request.base)
        if not actor.record.usable or actor.missing:
            return True
        work = await self._works.ask(actor.record.id, ReadWork)
        if work.uncommitted or work.head in (pull.request.head, pull.pushed):
            return not work.uncommitted
        return not (await self._works.ask(actor.record.id, InspectRemoval)).facts.unmerged

    async def _fetch(self, checkout: Checkout, remote: str, base: str) -> None:
        with suppress(IcodeError):
            await self._targets.of(checkout).call(FetchBase(checkout.repository, f"{remote}/{base}"))

    def note(self, request: PullRequest) -> None:
        if request.state != "open":
            self._ended[request.repository, request.number] = request.asked_at

    def has_ended(self, listed: PullRequest) -> bool:
        """Since the list that has it as open was asked for."""
        return self._ended.get((listed.repository, listed.number), listed.asked_at) > listed.asked_at

    async def close(self, task: TaskRecord) -> None:
        for pull in (await self.refresh(task)).open_pulls:
            await self.take(task, await self._github.close(pull.request.repository, pull.request.number))

    async def _push(self, task: TaskRecord, forge: Forge, work: Work) -> None:
        actor, known = self._roster.find(task.parts[forge.project]), task.pull_in(forge.project)
        checkout, request = actor.record.checkout, known.request if known and known.request.state == "open" else None
        if known and known.request.state == "closed" and not known.replaceable:
            remedy = "To open another, run the gate again."
            raise IcodeError("PULL_REQUEST_CLOSED", f"#{known.request.number} was closed.", remedy)
        # Never the branch that it is on: its agent may have switched to one that others share.
        branch, base = (request.branch, request.base) if request else (checkout.branch, _base_name(checkout))
        await self._works.require_whole(actor.record.id, work)
        if not request:
            await self._require_public_base(checkout, forge, base)
        if request and request.head_owner.lower() != forge.push_owner.lower():
            raise IcodeError(
                "BAD_STATE", f"#{request.number} is in {request.head_owner}'s fork, which is no remote here."
            )
        replacing = (known.pushed if known else None) or checkout.base.start_commit
        await self._targets.call(PushCommit(checkout, forge.push_remote, branch, work.head, replacing))
        if request:
            request = await self._github.pull(forge.repository, request.number)
        request = request or await self._github.open_for_branch(forge.repository, branch, forge.push_owner)
        request = request or await self._github.create(
            forge.repository, head=forge.head(branch), base=base, title=task.title, body=_description(task, forge)
        )
        await self._book.apply(
            task.id, partial(hearing.linked, pull=Pull(forge.project, request, forge.remote, pushed=work.head))
        )
        self.opened.notify()
        # From now on its changes are measured as the pull request's are.
        await self._targets.of(checkout).call(FetchBase(checkout.repository, f"{forge.remote}/{request.base}"))
        await actor.mailbox.ask(Amend(partial(on_base, f"refs/remotes/{forge.remote}/{request.base}")))

    async def _require_public_base(self, checkout: Checkout, forge: Forge, base: str) -> None:
        await self._fetch(checkout, forge.remote, base)
        if count := await self._targets.call(CountPrivate(checkout)):
            message = f"It builds on commits of {base} that are on no remote ({count:,}), and would publish them."
            raise IcodeError("UNPUSHED_COMMITS", message, f"Push {base} first.")


def _base_name(checkout: Checkout) -> str:
    if not (ref := checkout.base.branch):
        raise IcodeError("NO_BASE_BRANCH", f"{checkout.branch} began at a commit or a tag.", "Retry it from a branch.")
    return ref.split("/", 3 if ref.startswith("refs/remotes/") else 2)[-1]


def _description(task: TaskRecord, forge: Forge) -> str:
    closes = f"Closes #{task.issue.number}." if task.issue and task.issue.repository == forge.repository else ""
    body = task.plan or (task.attempt.summary if task.attempt else "")
    return "\n\n".join(filter(None, [closes, shorten(body, MAX_BODY)]))
