"""The requests about schedules."""

from collections.abc import Callable
from datetime import UTC, datetime

import trio
import tzlocal
from attrs import evolve

from actors.harnesses.catalog import Catalogs
from actors.projects.service import Projects
from actors.schedules import table
from actors.schedules.cadence import Timing, timing
from actors.schedules.scheduler import Scheduler
from actors.schedules.table import ScheduleRecord
from actors.sessions.lifecycle import title_from
from actors.store.store import Db
from actors.tasks import table as task_table
from actors.tasks.book import Book
from actors.tasks.service import Tasks
from actors.tasks.view import BRIEF, brief_view
from actors.toolkit.ids import new_id
from actors.toolkit.text import shorten
from protocol import schedules
from protocol.errors import IcodeError
from protocol.schedules import MAX_RUNS, Cadence, Preview, Run, Schedule, ScheduleDetail
from protocol.server import Emit
from protocol.tasks import NewTask

MAX_SCHEDULES = 200


class Schedules:
    def __init__(self, book: Book, projects: Projects, harnesses: Catalogs, tasks: Tasks, scheduler: Scheduler) -> None:
        self._book = book
        self._projects = projects
        self._harnesses = harnesses
        self._tasks = tasks
        self._scheduler = scheduler

    async def preview(self, request: schedules.PreviewCadence) -> Preview:
        found = await _timing(request.cadence, request.zone)
        return Preview(found.zone, table.shown_ahead(found.after(_now()), found))

    async def new(self, request: schedules.NewSchedule) -> Schedule:
        now, when = _now(), await _timing(request.cadence, request.zone)
        task = await self._checked(
            NewTask(request.project, request.instruction, request.title, request.harness, request.model, request.base)
        )
        harnesses = self._harnesses.of(await self._projects.find(task.project))
        await harnesses.locate(await harnesses.find(task.harness))
        await self._projects.require_base(task.project, task.base)

        def made(db: Db) -> ScheduleRecord:
            if len(table.load_all(db)) >= MAX_SCHEDULES:
                raise IcodeError("BAD_VALUE", f"There are {MAX_SCHEDULES} schedules already.", "Remove some.")
            return ScheduleRecord(new_id("sch"), task, when, request.overlap, now, now)

        return await self._save(made, "schedule.created")

    async def edit(self, request: schedules.EditSchedule) -> Schedule:
        seen, now = await self._book.read(table.find, request.schedule), _now()
        task, when = await self._checked(_edited(seen.task, request)), seen.timing
        if task.base != seen.task.base:
            await self._projects.require_base(task.project, task.base)
        if request.cadence not in (None, when.cadence) or request.zone not in (None, when.zone):
            when = await _timing(request.cadence or when.as_typed, request.zone or when.zone)

        def edited(db: Db) -> ScheduleRecord:
            record = table.find(db, seen.id)
            record = evolve(record, task=task, overlap=request.overlap or record.overlap)
            return record if when == seen.timing else evolve(record, timing=when, since=now)

        return await self._save(edited, "schedule.edited")

    async def pause(self, request: schedules.PauseSchedule) -> Schedule:
        return await self._save(lambda db: evolve(table.find(db, request.schedule), paused=True), "schedule.paused")

    async def resume(self, request: schedules.ResumeSchedule) -> Schedule:
        def resumed(db: Db) -> ScheduleRecord:
            record = table.find(db, request.schedule)
            return evolve(record, paused=False, since=_now()) if record.paused else record

        return await self._save(resumed, "schedule.resumed")

    async def remove(self, request: schedules.RemoveSchedule) -> Schedule:
        return await self._save(lambda db: evolve(table.find(db, request.schedule), removed=True), "schedule.removed")

    async def restore(self, request: schedules.RestoreSchedule) -> Schedule:
        def restored(db: Db) -> ScheduleRecord:
            return evolve(table.find(db, request.schedule, removed=True), removed=False, since=_now())

        return await self._save(restored, "schedule.restored")

    async def run(self, request: schedules.RunSchedule) -> Schedule:
        record = await self._book.read(table.find, request.schedule)
        task, now = await self._scheduler.draft(record), _now()

        def run(db: Db) -> Schedule:
            table.run(db, record, task, Run(now, now, "person", "queued", None, ""))
            return table.view(db, record, now)

        return await self._book.write(run)

    async def all(self, request: schedules.ListSchedules) -> list[Schedule]:
        project = request.project and (await self._projects.find(request.project)).id
        return [each for each in await self._book.read(_listed) if project in (None, each.project)]

    async def show(self, request: schedules.ShowSchedule) -> ScheduleDetail:
        return await self._book.read(_detail, request.schedule, request.runs)

    async def watch_all(self, _: schedules.WatchSchedules, emit: Emit[schedules.Schedules]) -> None:
        await self._book.follow(lambda db: schedules.Schedules(_listed(db)), emit)

    async def watch(self, request: schedules.WatchSchedule, emit: Emit[ScheduleDetail]) -> None:
        await self._book.follow(lambda db: _detail(db, request.schedule, request.runs), emit)

    async def _checked(self, task: NewTask) -> NewTask:
        draft = await self._tasks.draft(task, "schedule")
        return NewTask(draft.project, draft.instruction, draft.title, draft.harness, draft.model, draft.base)

    async def _save(self, change: Callable[[Db], ScheduleRecord], event: str) -> Schedule:
        def save(db: Db) -> Schedule:
            table.save(db, record := change(db), event)
            return table.view(db, record, _now())

        saved = await self._book.write(save)
        self._scheduler.edited.notify()
        return saved


def _edited(task: NewTask, request: schedules.EditSchedule) -> NewTask:
    """A title that was the instruction's first line follows it, and one harness's model means nothing to another."""
    if task.title == title_from(task.instruction):
        task = evolve(task, title=None)
    if request.harness not in (None, task.harness):
        task = evolve(task, model=None)
    given = {name: getattr(request, name) for name in ("instruction", "title", "harness", "model", "base")}
    return evolve(task, **{name: value for name, value in given.items() if value is not None})


def _listed(db: Db) -> list[Schedule]:
    views = (table.view(db, record, _now()) for record in table.load_all(db))
    return [evolve(each, instruction=shorten(each.instruction, BRIEF)) for each in views]


def _detail(db: Db, name: str, limit: int) -> ScheduleDetail:
    if not 0 <= limit <= MAX_RUNS:
        raise IcodeError("BAD_VALUE", f"Ask for at most {MAX_RUNS} runs.")
    record = table.find(db, name)
    runs = table.runs(db, record.id, limit)
    made = [brief_view(task_table.load(db, run.task)) for run in runs if run.task]
    return ScheduleDetail(table.view(db, record, _now()), runs, made)


async def _timing(cadence: Cadence, zone: str | None) -> Timing:
    """In a thread, since zones are read from the disk."""
    return await trio.to_thread.run_sync(lambda: timing(cadence, zone or _local_zone(), _now()))


def _local_zone() -> str:
    try:
        tzlocal.reload_localzone()  # a laptop travels
        return tzlocal.get_localzone_name() or "UTC"
    except (LookupError, ValueError):
        raise IcodeError("BAD_VALUE", "This machine's time zone has no name.", "Give one, such as UTC.") from None


def _now() -> datetime:
    return datetime.now(UTC)
