"""Putting tasks away, and bringing them back. Only `clean` removes anything."""

from datetime import UTC, datetime
from functools import partial

import trio

from actors.checkouts.removal import Removals
from actors.projects.service import Projects
from actors.sessions.commands import Amend
from actors.sessions.roster import Roster
from actors.store.store import Db
from actors.tasks import moves, queue, table, transitions
from actors.tasks.book import Book
from actors.tasks.record import TaskRecord
from actors.tasks.review import Review
from actors.tasks.runner import SHELVING_SECONDS, until_shelved
from actors.tasks.view import task_view
from actors.tasks.work import on_base
from protocol import tasks
from protocol.errors import IcodeError
from protocol.tasks import Task
from protocol.undo import RemoveSession


class Tidying:
    def __init__(self, book: Book, projects: Projects, roster: Roster, removals: Removals, review: Review) -> None:
        self._book = book
        self._projects = projects
        self._roster = roster
        self._removals = removals
        self._review = review

    async def archive(self, request: tasks.ArchiveTask) -> Task:
        return task_view(await self._book.apply((await self._book.find(request.task)).id, moves.archive))

    async def restore(self, request: tasks.RestoreTask) -> Task:
        return task_view(await self._book.apply((await self._book.find(request.task)).id, moves.restore))

    async def archive_finished(self, request: tasks.ArchiveFinished) -> list[str]:
        project = (await self._projects.find(request.project)).id if request.project else None
        archived, now = list[str](), datetime.now(UTC)
        while batch := await self._book.write(queue.archive_finished, project, now):
            archived += batch
        return archived

    async def restore_many(self, request: tasks.RestoreTasks) -> None:
        def restore(db: Db, ids: list[str]) -> list[TaskRecord]:
            found = (table.find(db, id) for id in ids)
            return [table.apply(db, task, moves.restore) for task in found if task.archived]

        for start in range(0, len(request.tasks), queue.BATCH):
            restored = await self._book.write(restore, request.tasks[start : start + queue.BATCH])
            self._book.marks.add(*(task.id for task in restored if not task.outcome))

    async def clean(self, request: tasks.CleanTask) -> Task:
        task = await self._book.find(request.task)
        transitions.require(task, "prune" if request.others and not task.outcome else "clean")
        doomed = [id for id in task.checkouts if not (request.others and id in task.current)]
        for id in doomed:
            actor = self._roster.get(id)
            if actor is None or actor.record.state == "removed":  # just before a crash
                self._book.marks.add(task.id)
                continue
            try:
                await until_shelved(actor)
                pull = task.pull_in(project := actor.record.project)
                if (onto := task.merged.get(project)) and not (pull and pull.request.state == "merged"):
                    await actor.mailbox.ask(Amend(partial(on_base, f"refs/heads/{onto}")))  # it may not be its base
                await self._removals.remove(
                    RemoveSession(id, request.stop, request.discard, request.teardown, request.seen)
                )
            except IcodeError as error:
                raise IcodeError(error.code, error.message, error.remedy, **{**error.details, "session": id}) from None
        await self._review.check_landed(tasks.CheckLanded([task.id]))  # once its session has expired, nobody can tell
        with trio.move_on_after(SHELVING_SECONDS):  # one may have been restored meanwhile
            await self._book.until(task.id, lambda now: not set(now.checkouts) & set(doomed))
        return task_view(await self._book.find(task.id))
