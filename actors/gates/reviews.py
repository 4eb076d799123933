"""Tasks that review other people's pull requests."""

from contextlib import suppress
from datetime import datetime
from functools import partial

import trio
from attrs import evolve, frozen

from actors.gates import requests
from actors.gates.forges import Forge
from actors.gates.starting import in_words
from actors.github.gh import GitHub
from actors.sessions.delivery import checked_text
from actors.settings.file import SettingsFile
from actors.store.store import Db
from actors.tasks import table, transitions
from actors.tasks.book import Book
from actors.tasks.record import TaskRecord
from actors.tasks.service import Tasks
from actors.tasks.view import task_view
from protocol.errors import IcodeError
from protocol.evidence import ReviewDraft
from protocol.forge import PullRequest
from protocol.gates import SubmitReview
from protocol.inbox import Item
from protocol.tasks import NewTask, Task


@frozen
class Reviews:
    book: Book
    settings: SettingsFile
    tasks: Tasks
    github: GitHub

    async def take(self, forge: Forge, items: list[Item]) -> None:
        """`items` are all the requests that the repository has now. Only a direct one starts by itself."""
        mode = (await self.settings.current()).get("github.reviews")
        listed = {item.pull.number: item.pull for item in items}
        for task in await self.book.read(table.linked, "review", forge.repository):
            number = task.reviewing.number if task.reviewing else 0
            if not task.outcome:
                with suppress(IcodeError):  # it may have been deleted
                    request = listed.get(number) or await self.github.pull(forge.repository, number)
                    await self.book.change(task.id, partial(requests.heard, request=request))
            if number not in listed:
                await self.book.change(task.id, requests.no_longer_asked)
        for item in items if mode != "list" else ():
            direct, may_start = item.kind == "direct", mode == "start"
            if id := await self.book.read(task_for, item.pull):
                await self.book.change(
                    id, partial(requests.asked, request=item.pull, direct=direct, may_start=may_start)
                )
            else:
                await self._open(forge, item.pull, may_start=may_start and direct, requested=True)

    async def open(self, forge: Forge, request: PullRequest) -> Task:
        """On the person's word."""

        def reopen(task: TaskRecord, now: datetime) -> TaskRecord:
            return evolve(requests.reopened(task, now, request, True), requested=False) if task.outcome else task

        if id := await self.book.read(task_for, request):
            return task_view(await self.book.apply(id, reopen))
        return await self._open(forge, request, may_start=True, requested=False)

    async def submit(self, request: SubmitReview) -> Task:
        """For the commit that its agent has read, whatever has been pushed since."""
        task = await self.book.find(request.task)
        transitions.require(task, "submit")
        assert task.reviewing
        if request.approve is None and task.draft is None:
            raise IcodeError("BAD_VALUE", "Its agent has drafted no review.", "Say whether you approve.")
        draft = task.draft or ReviewDraft(False, "")
        approve, body = draft.approve if request.approve is None else request.approve, request.body
        draft = ReviewDraft(approve, draft.body if body is None else checked_text(body).strip())
        if not (draft.approve or draft.body):
            raise IcodeError("BAD_VALUE", "A request for changes must say which.")
        pull = task.reviewing
        with trio.CancelScope(shield=True):
            await self.github.review(
                pull.repository, pull.number, approve=draft.approve, body=draft.body, commit=pull.head
            )
            task = await self.book.apply(task.id, partial(requests.submitted, draft=draft))
        return task_view(task)

    async def _open(self, forge: Forge, request: PullRequest, *, may_start: bool, requested: bool) -> Task:
        instruction = await in_words(self.github, f"Review {request.author}'s pull request", request)
        wanted = NewTask(forge.project, instruction, f"Review #{request.number}: {request.title}", backlog=True)
        task = evolve(await self.tasks.draft(wanted, "github", requests.source_of(request)), remote=forge.remote)
        task = evolve(requests.offered(task, task.created_at, request, may_start), requested=requested)
        return task_view(await self.book.write(table.insert, task))


def task_for(db: Db, request: PullRequest) -> str | None:
    id: str | None = db.execute("SELECT id FROM tasks WHERE source = ? LIMIT 1", (requests.source_of(request),)).get
    return id
