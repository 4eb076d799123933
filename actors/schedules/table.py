"""Schedules and their runs in the database. A run and its task are one transaction, and an occurrence is a key."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from attrs import evolve, frozen

from actors.schedules.cadence import Timing
from actors.store import events
from actors.store.columns import from_column, to_column
from actors.store.events import NewEvent
from actors.store.store import Db, rows, upsert
from actors.tasks import table as tasks
from actors.tasks.record import TaskRecord
from actors.toolkit.ids import matching, the_one
from protocol.errors import IcodeError
from protocol.schedules import Overlap, Run, Schedule
from protocol.tasks import NewTask

SHOWN_AHEAD = 5
LATE = timedelta(minutes=5)  # a timer may lag by less


@frozen
class ScheduleRecord:
    id: str
    task: NewTask  # with its project's id, its title and its harness
    timing: Timing
    overlap: Overlap
    since: datetime  # the occurrences up to here are dealt with
    created_at: datetime
    paused: bool = False
    removed: bool = False


def load_all(db: Db, *, removed: bool = False) -> list[ScheduleRecord]:
    query = f"SELECT record FROM schedules WHERE removed = ? AND {tasks.PRESENT} ORDER BY rowid"
    return [from_column(row["record"], ScheduleRecord) for row in rows(db, query, removed)]


def find(db: Db, text: str, removed: bool = False) -> ScheduleRecord:
    known = {each.id: each for each in load_all(db, removed=removed)}
    if not (found := matching(text, known)):
        raise IcodeError("SCHEDULE_NOT_FOUND", f"There is no schedule {text[:100]!r}.", "See `icode schedule list`.")
    return known[the_one(text, found)]


def save(db: Db, record: ScheduleRecord, event: str | None = None) -> None:
    row = {"id": record.id, "project": record.task.project, "removed": record.removed}
    upsert(db, "schedules", row | {"record": to_column(record)})
    if event:
        events.append(db, NewEvent(event, record.task.project, details={"schedule": record.id}))


def next_look(record: ScheduleRecord, now: datetime) -> datetime | None:
    """When `keep_time` will have something to do."""
    if record.paused:
        return None
    return now if now < record.since else next(record.timing.after(record.since), None)


def keep_time(db: Db, seen: ScheduleRecord, task: TaskRecord | str, now: datetime) -> None:
    """Runs the latest occurrence that is due, if the schedule is still as it was when the task was drafted.

    If the clock was set back, so is `since`: the keys then keep what has run from running again.
    """
    if seen not in load_all(db):
        return
    due = seen.timing.latest(seen.since, now)
    if due and not _has_run(db, seen, due):
        run(db, seen, task, Run(due, now, "catch_up" if now - due > LATE else "clock", "queued", None, ""))
    save(db, evolve(seen, since=now))


def run(db: Db, record: ScheduleRecord, task: TaskRecord | str, begun: Run) -> None:
    """`task` is the one to queue, or why there is none."""
    if isinstance(task, str):
        done = evolve(begun, result="failed", note=task)
    elif record.overlap == "skip" and (earlier := tasks.under_way(db, record.id)):
        done = evolve(begun, result="skipped", note=f"Its earlier task {earlier[0]} had not ended.")
    else:
        done = evolve(begun, task=tasks.insert(db, task).id)
    occurrence = None if done.trigger == "person" else tasks.stamp(done.due)
    db.execute("INSERT INTO schedule_runs VALUES (?, ?, ?)", (record.id, occurrence, to_column(done)))
    details = {"schedule": record.id, "title": record.task.title, "trigger": done.trigger, "detail": done.note}
    events.append(db, NewEvent(f"schedule.{done.result}", record.task.project, details=details, task=done.task))


def runs(db: Db, id: str, limit: int) -> list[Run]:
    found = rows(db, "SELECT record FROM schedule_runs WHERE schedule = ? ORDER BY rowid DESC LIMIT ?", id, limit)
    return [from_column(row["record"], Run) for row in found]


def view(db: Db, record: ScheduleRecord, now: datetime) -> Schedule:
    coming = (at for at in record.timing.after(now) if not _has_run(db, record, at))
    ahead, task = [] if record.paused or record.removed else shown_ahead(coming, record.timing), record.task
    return Schedule(
        id=record.id,
        project=task.project,
        title=task.title or "",
        instruction=task.instruction,
        harness=task.harness or "",
        model=task.model,
        base=task.base,
        cadence=record.timing.cadence,
        zone=record.timing.zone,
        overlap=record.overlap,
        paused=record.paused,
        next_run=ahead[0] if ahead else None,
        next_runs=ahead,
        last_run=next(iter(runs(db, record.id, 1)), None),
        created_at=record.created_at,
    )


def shown_ahead(coming: Iterator[datetime], timing: Timing) -> list[datetime]:
    return [at.astimezone(ZoneInfo(timing.zone)) for at in islice(coming, SHOWN_AHEAD)]


def _has_run(db: Db, record: ScheduleRecord, due: datetime) -> bool:
    query = "SELECT 1 FROM schedule_runs WHERE schedule = ? AND occurrence = ?"
    return bool(db.execute(query, (record.id, tasks.stamp(due))).get)
