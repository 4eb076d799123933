"""The queue in the database: its order, its pause, and the steps that the dispatcher takes on it."""

import json
from datetime import UTC, datetime, timedelta
from functools import partial

from attrs import evolve, frozen

from actors.store import events
from actors.store.events import NewEvent
from actors.store.store import Db, rows
from actors.targets import table as targets
from actors.tasks import limits, moves, policy, progress, table, transitions
from actors.tasks.races import in_lanes
from actors.tasks.record import TaskRecord
from actors.tasks.table import PRESENT, stamp
from protocol.errors import IcodeError
from protocol.queue import MoveTask

HISTORY = f"tasks INDEXED BY tasks_to_archive WHERE shelf = 'history' AND {PRESENT}"
BATCH = 200  # tasks in one transaction, during which nothing else can read or write


@frozen
class Terms:
    """What the settings say, and what else the database does not know."""

    slots: int
    resume_by_itself: bool
    stagger: timedelta
    cut_off: frozenset[str] = frozenset()  # targets


def is_paused(db: Db) -> bool:
    return bool(db.execute("SELECT paused FROM queue").get)


def set_paused(db: Db, paused: bool) -> None:
    if paused != is_paused(db):
        db.execute("UPDATE queue SET paused = ?", (paused,))
        events.append(db, NewEvent("queue.paused" if paused else "queue.resumed"))


def resume_harness(db: Db, harness: str) -> None:
    if (limit := limits.load(db, harness)) is None:
        raise IcodeError("BAD_STATE", f"No limit holds up {harness[:100]!r}.", "See `icode queue show`.")
    limits.save(db, limit, evolve(limit, resuming_at=limit.resuming_at or datetime.now(UTC)))


def holders(db: Db) -> list[policy.Holder]:
    """One for each slot that is held."""
    target = "(SELECT target FROM projects WHERE id = project) AS target"
    found = rows(db, f"SELECT id, project, schedule, holds_slot, {target} FROM tasks WHERE holds_slot AND {PRESENT}")
    return [
        policy.Holder(it["id"], it["project"], it["schedule"], it["target"])
        for it in found
        for _ in range(it["holds_slot"])
    ]


def move(db: Db, request: MoveTask) -> TaskRecord:
    task = table.find(db, request.task)
    transitions.require(task, "move")
    if request.before is not None:
        other = table.find(db, request.before)
        if transitions.situation(other) != "queued":
            raise IcodeError("BAD_STATE", f"{other.id} is not queued.")
        place = db.execute("SELECT position FROM tasks WHERE id = ?", (other.id,)).get
    elif request.place < 1:
        raise IcodeError("BAD_VALUE", "The front of the queue is place 1.")
    else:
        listed = f"position IS NOT NULL AND +rank = {table.GROUPS.index('queued')}"  # not a race that has begun
        others = f"SELECT position FROM tasks WHERE {listed} AND id != ? AND +{PRESENT} ORDER BY position"
        place = db.execute(f"{others} LIMIT 1 OFFSET ?", (task.id, min(request.place, 2**31) - 1)).get
    place = table.end_of_queue(db, front=False) if place is None else _room_before(db, place)
    db.execute("UPDATE tasks SET position = ? WHERE id = ?", (place, task.id))
    return task


def next_step_at(db: Db, terms: Terms) -> datetime | None:
    """When `step` will have something to do, if nothing else changes."""
    if _next_up(db, terms):
        return datetime.now(UTC)
    oldest = db.execute(f"SELECT filed_at FROM {HISTORY} ORDER BY filed_at LIMIT 1").get
    times = [policy.resumes_at(limit, by_itself=terms.resume_by_itself) for limit in limits.load_all(db)]
    return min(filter(None, [*times, oldest and datetime.fromisoformat(oldest) + policy.ARCHIVE_AFTER]), default=None)


def step(db: Db, terms: Terms) -> list[str]:
    """Does what is due, and gives the tasks that their runners must look at."""
    now = datetime.now(UTC)
    moved = _resume_after_limits(db, terms, now)
    dispatch = in_lanes(progress.dispatched, lambda lane: lane.open_attempt and not lane.holder, most=1)
    while id := _next_up(db, terms):
        moved.append(table.apply(db, table.load(db, id), dispatch).id)
    archive_finished(db, None, now - policy.ARCHIVE_AFTER)
    return moved


def archive_finished(db: Db, project: str | None, filed_by: datetime) -> list[str]:
    """One batch. Their sessions were shelved when they finished."""
    query = f"SELECT id FROM {HISTORY} AND filed_at <= ?"
    found = rows(db, f"{query} AND ? IN ('', project) LIMIT {BATCH}", stamp(filed_by), project or "")
    return [table.apply(db, table.load(db, id), moves.archive).id for id in [row["id"] for row in found]]


def _room_before(db: Db, position: int) -> int:
    ahead: int | None = db.execute("SELECT max(position) FROM tasks WHERE position < ?", (position,)).get
    if ahead is None:
        return position - table.GAP
    if ahead == position - 1:
        db.execute("UPDATE tasks SET position = position - ? WHERE position < ?", (table.GAP, position))
        ahead -= table.GAP
    return (ahead + position) // 2


def _next_up(db: Db, terms: Terms) -> str | None:
    holding = holders(db)
    closed = json.dumps(policy.barred_targets(holding, targets.slots(db), terms.cut_off))
    most = "iif(removed OR target IN (SELECT value FROM json_each(?)), 0, slots)"
    limited = rows(db, f"SELECT * FROM (SELECT id, {most} AS most FROM projects) WHERE most IS NOT NULL", closed)
    project_slots = {row["id"]: row["most"] for row in limited}
    bar = policy.barred(holding, terms.slots, project_slots, limits.load_all(db), paused=is_paused(db))
    if bar is None:
        return None
    query = """
        SELECT id FROM tasks INDEXED BY queued_tasks WHERE position IS NOT NULL AND NOT awaits
        AND project NOT IN (SELECT value FROM json_each(?)) AND harness NOT IN (SELECT value FROM json_each(?))
        AND coalesce(schedule, '') NOT IN (SELECT value FROM json_each(?)) ORDER BY position LIMIT 1
    """
    found = rows(db, query, *map(json.dumps, (bar.projects, bar.harnesses, bar.schedules)))
    return next((row["id"] for row in list(found)), None)


def _resume_after_limits(db: Db, terms: Terms, now: datetime) -> list[str]:
    """One task of each harness at a time. The queue follows a stagger after the last, if that met no new limit."""
    resumed = []
    for limit in limits.load_all(db):
        due = policy.resumes_at(limit, by_itself=terms.resume_by_itself)
        if due is None or due > now:
            continue
        found = list(rows(db, "SELECT record FROM tasks WHERE holds_slot AND limited ORDER BY since"))
        waits = partial(_waits_for, limit.harness)
        if task := next((it for row in found if any(map(waits, (it := table.parse(row["record"])).lanes))), None):
            resumed.append(table.apply(db, task, in_lanes(progress.resumed, waits, most=1)).id)
            limits.save(db, limit, evolve(limit, resuming_at=now + terms.stagger))
        else:
            limits.lift(db, limit)
    return resumed


def _waits_for(harness: str, lane: TaskRecord) -> bool:
    return bool(lane.holder and lane.holder.limited and lane.holder.harness == harness)
