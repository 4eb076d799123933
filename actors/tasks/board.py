"""The queue as a whole: its state, and the requests that pause, resume and reorder it."""

from attrs import frozen

from actors.projects.service import Projects
from actors.settings.file import SettingsFile
from actors.tasks import listing, policy, queue
from actors.tasks.book import Book
from actors.tasks.dispatcher import read_terms
from actors.tasks.listing import Standing
from actors.tasks.view import task_view
from protocol.queue import Limit, MoveTask, PauseQueue, Queue, ResumeQueue, ShowQueue
from protocol.tasks import Task


@frozen
class Outlook:
    queue: Queue
    standing: Standing
    stuck: list[Limit]  # those that only the person will lift


class Board:
    def __init__(self, book: Book, projects: Projects, settings: SettingsFile) -> None:
        self._book = book
        self._projects = projects
        self._settings = settings
        self._known: tuple[object, Standing] | None = None  # the overview asks at every change of any session

    async def outlook(self) -> Outlook:
        terms = await read_terms(self._settings)
        version = [project.id for project in await self._projects.managed()], self._book.revision
        if self._known and self._known[0] == version:
            standing = self._known[1]
        else:
            standing = await self._book.read(listing.standing)
            self._known = version, standing
        stuck = [each for each in standing.limits if not policy.resumes_at(each, by_itself=terms.resume_by_itself)]
        shown = Queue(terms.slots, standing.held, standing.paused, standing.limits, dict(standing.by_group))
        return Outlook(shown, standing, stuck)

    async def show(self, _: ShowQueue) -> Queue:
        return (await self.outlook()).queue

    async def pause(self, _: PauseQueue) -> Queue:
        await self._book.write(queue.set_paused, True)
        return (await self.outlook()).queue

    async def resume(self, request: ResumeQueue) -> Queue:
        if request.harness is None:
            await self._book.write(queue.set_paused, False)
        else:
            await self._book.write(queue.resume_harness, request.harness)
        return (await self.outlook()).queue

    async def move(self, request: MoveTask) -> Task:
        return task_view(await self._book.write(queue.move, request))
