"""The actor that asks GitHub, once for each repository, and the inbox that it fills."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial

import trio
from attrs import Factory, define, evolve, frozen

from actors.gates import hearing
from actors.gates.forges import Forge, Forges
from actors.gates.pulls import Pulls
from actors.gates.returns import Returns
from actors.gates.reviews import Reviews, task_for
from actors.github.gh import GitHub
from actors.projects.service import Projects
from actors.sessions.roster import Roster
from actors.settings.file import SettingsFile
from actors.store.store import Db
from actors.tasks import links, table
from actors.tasks.book import Book
from actors.tasks.record import TaskRecord
from actors.toolkit.mailbox import first_of
from actors.toolkit.pulse import Pulse, emit_changes
from protocol import inbox
from protocol.errors import IcodeError, Unreachable
from protocol.evidence import Pull
from protocol.forge import Issue, PullRequest
from protocol.inbox import Inbox, Item, Source
from protocol.server import Emit
from protocol.tasks import Task

LONGEST_WAIT = 60  # neither a new project nor an edited settings file announces itself here
QUIET_FACTOR = 5  # for a repository in which no task has a pull request
LONGEST_PAUSE = 1800
ISSUES_EVERY = timedelta(minutes=15)
MAX_ITEMS = 1000
KINDS = ("direct", "team", "mine")


@frozen
class Means:
    book: Book
    projects: Projects
    roster: Roster
    settings: SettingsFile
    forges: Forges
    github: GitHub
    pulls: Pulls
    returns: Returns
    reviews: Reviews


@define
class Watched:
    forge: Forge
    items: list[Item] = Factory(list)
    tried_at: datetime | None = None
    read_at: datetime | None = None
    issues_read_at: datetime | None = None
    failures: int = 0
    problem: str = ""
    turn: trio.Lock = Factory(trio.Lock)


class Poller:
    def __init__(self, means: Means) -> None:
        self._means = means
        self._book = means.book
        self._watched: dict[str, Watched] = {}
        self._polled = Pulse()

    async def run(self) -> None:
        while True:
            news, waits = (self._means.pulls.opened.next().wait, self._polled.next().wait), [float(LONGEST_WAIT)]
            for watched in await self._repositories():
                if (wait := await self._seconds_until_due(watched)) <= 0:
                    await self._poll(watched)
                waits.append(wait)
            with trio.move_on_after(max(min(waits), 0)):
                await first_of(*news)

    async def read(self, _: inbox.ReadInbox) -> Inbox:
        async with trio.open_nursery() as nursery:
            for watched in await self._repositories(afresh=True):
                watched.issues_read_at = None
                nursery.start_soon(self._poll, watched)
        return await self._inbox()

    async def watch(self, _: inbox.WatchInbox, emit: Emit[Inbox]) -> None:
        await self._repositories(afresh=True)
        self._polled.notify()  # so that one which is new is read at once
        await emit_changes(self._inbox, emit, self._polled, self._book.revised, pause=0.2)

    async def close(self, request: inbox.ClosePull) -> PullRequest:
        forge = await self._means.forges.require((await self._means.projects.find(request.project)).id)
        closed = await self._means.github.close(forge.repository, request.number)
        self._means.pulls.note(closed)
        self._polled.notify()
        return closed

    async def review(self, request: inbox.ReviewPull) -> Task:
        forge = await self._means.forges.require((await self._means.projects.find(request.project)).id)
        return await self._means.reviews.open(forge, await self._means.github.pull(forge.repository, request.number))

    async def _repositories(self, *, afresh: bool = False) -> list[Watched]:
        """Of two clones of one repository, the first project gets its review tasks."""
        forges, found = self._means.forges, dict[str, Watched]()
        for project in await self._means.projects.managed():
            with suppress(IcodeError):
                if afresh:
                    with suppress(Unreachable):  # what was last known of a guest stands
                        await forges.of(project.id)
                if (forge := await forges.known(project.id)) and forge.repository not in found:
                    found[forge.repository] = self._watched.setdefault(forge.repository, Watched(forge))
                    found[forge.repository].forge = forge
        self._watched = found
        return list(found.values())

    async def _seconds_until_due(self, watched: Watched) -> float:
        if watched.tried_at is None:
            return 0
        busy = await self._book.read(links.tasks_with, "pull", watched.forge.repository)
        usual = (await self._means.settings.current()).get("github.poll") * (1 if busy else QUIET_FACTOR)
        pause: float = max(usual, min(usual * 2 ** min(watched.failures, 12), LONGEST_PAUSE))
        return pause - (datetime.now(UTC) - watched.tried_at).total_seconds()

    async def _poll(self, watched: Watched) -> None:
        async with watched.turn:
            began = datetime.now(UTC)
            try:
                await self._ask(watched)
                watched.failures, watched.problem = 0, ""
            except IcodeError as error:
                watched.failures, watched.problem = watched.failures + 1, str(error)
            watched.tried_at = began
        self._polled.notify()

    async def _ask(self, watched: Watched) -> None:
        github, forge, began = self._means.github, watched.forge, datetime.now(UTC)
        mine, asking = await github.mine(forge.repository), await github.awaiting_my_review(forge.repository)
        login = await github.login(forge.repository)
        requests = [Item("direct" if login in it.reviewers else "team", forge.project, it, None) for it in asking]
        requests.sort(key=lambda item: (item.kind, item.pull.updated_at))
        watched.items, watched.read_at = [*requests, *(Item("mine", forge.project, it, None) for it in mine)], began
        await self._link(forge, mine)
        listed, problems = {each.number: each for each in mine}, list[IcodeError]()
        for task in await self._book.read(table.linked, "pull", forge.repository):
            try:
                await self._follow(task, forge.repository, listed)
            except Unreachable:
                continue  # its checkout is on a guest that is cut off, and the next poll tries again
            except IcodeError as error:  # the others must not wait for one that is gone
                if error.code != "GH_NOT_FOUND":
                    raise
                problems.append(error)
        await self._means.reviews.take(forge, requests)
        if not watched.issues_read_at or began > watched.issues_read_at + ISSUES_EVERY:
            watched.issues_read_at = began
            await self._read_issues(forge.repository)
        if problems:
            raise problems[0]

    async def _link(self, forge: Forge, mine: list[PullRequest]) -> None:
        """One that was opened by hand from a task's branch is that task's."""
        records = (actor.record for actor in self._means.roster.owners)
        theirs = {it.checkout.branch: it for it in records if it.project == forge.project and it.task and it.usable}
        for request in [each for each in mine if each.head_owner.lower() == forge.push_owner.lower()]:
            if (record := theirs.get(request.branch)) and record.task:
                pull = Pull(forge.project, request, forge.remote)
                await self._book.change(record.task, partial(hearing.adopted, session=record.id, pull=pull))

    async def _follow(self, task: TaskRecord, repository: str, listed: dict[int, PullRequest]) -> None:
        """One that has left the list is asked for by its number."""
        means = self._means
        for pull in [it for it in task.pulls if it.request.repository == repository and it.request.state != "merged"]:
            request = listed.get(pull.request.number) or await means.github.pull(repository, pull.request.number)
            task = await means.pulls.take(task, request)
            if request.state == "open" and request.updated_at != pull.comments_read_at:
                comments = await means.github.comments(repository, request.number)
                task = await self._book.apply(task.id, partial(hearing.commented, request=request, comments=comments))
        await means.returns.unasked(task)

    async def _read_issues(self, repository: str) -> None:
        for task in await self._book.read(table.linked, "issue", repository):
            with suppress(IcodeError):  # it may have been deleted or moved
                issue = task.issue and await self._means.github.issue(repository, task.issue.number)
                await self._book.change(task.id, partial(_with_issue, issue))

    async def _inbox(self) -> Inbox:
        watched = list(self._watched.values())
        items = [item for each in watched for item in each.items if not self._means.pulls.has_ended(item.pull)]
        items.sort(key=lambda item: (KINDS.index(item.kind), item.pull.updated_at))
        sources = [Source(it.forge.project, it.forge.repository, it.read_at, it.problem) for it in watched]
        if sources:
            return Inbox(await self._book.read(_with_tasks, items[:MAX_ITEMS]), sources)
        installed = await self._means.github.installed()
        return Inbox(
            [], [], "No project has a remote on GitHub." if installed else "gh, GitHub's CLI, is not installed."
        )


def _with_issue(issue: Issue | None, task: TaskRecord, _: datetime) -> TaskRecord:
    return evolve(task, issue=issue)


def _with_tasks(db: Db, items: list[Item]) -> list[Item]:
    """Without the person's own that have a task."""
    tasks = [task for it in {item.pull.repository for item in items} for task in table.linked(db, "pull", it)]
    taken = {(pull.request.repository, pull.request.number) for task in tasks for pull in task.pulls}
    free = (item for item in items if item.kind != "mine" or (item.pull.repository, item.pull.number) not in taken)
    return [evolve(item, pull=evolve(item.pull, checks=[]), task=task_for(db, item.pull)) for item in free]
