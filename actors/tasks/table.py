"""Tasks in the database. Every change goes through `save`, which keeps the queue, the limits and the log in step."""

from datetime import UTC, datetime
from typing import get_args

from attrs import evolve

from actors.store import events
from actors.store.columns import from_column, to_column
from actors.store.store import Db, rows, upsert
from actors.tasks import limits, links, order, policy, transitions
from actors.tasks.news import events_between
from actors.tasks.races import Move
from actors.tasks.record import AttemptRecord, TaskRecord
from actors.tasks.view import need_of
from actors.toolkit.ids import new_id, the_one
from protocol.errors import IcodeError
from protocol.needs import NEED_RANK
from protocol.tasks import Group

GROUPS: tuple[Group, ...] = get_args(Group)
GAP = 2**20  # between positions in the queue, so that a move seldom touches another task
MAX_PROPOSALS = 50  # that wait, from one session
PRESENT = "project IN (SELECT id FROM projects WHERE NOT removed)"


def parse(record: str) -> TaskRecord:
    return from_column(record, TaskRecord)


def stamp(at: datetime) -> str:
    """Of one width, so that it sorts as text."""
    return at.astimezone(UTC).isoformat(timespec="microseconds")


def load(db: Db, id: str) -> TaskRecord:
    return parse(db.execute("SELECT record FROM tasks WHERE id = ?", (id,)).get)


def find(db: Db, text: str) -> TaskRecord:
    """By its id or a unique start of that, with or without the prefix."""
    start = text if text.startswith("tsk_") else f"tsk_{text}"
    query = f"SELECT id FROM tasks WHERE id >= ? AND id < ? AND +{PRESENT} LIMIT 6"
    found = [row["id"] for row in rows(db, query, start, f"{start}~")] if text else []
    if not found:
        raise IcodeError("TASK_NOT_FOUND", f"There is no task {text[:100]!r}.", "See `icode task list`.")
    return load(db, the_one(text, found))


def insert(db: Db, task: TaskRecord) -> TaskRecord:
    """Ids are short, so among many thousands of tasks one may come up twice."""
    while db.execute("SELECT 1 FROM tasks WHERE id = ?", (task.id,)).get:
        task = evolve(task, id=new_id("tsk"))
    for id in task.after:
        task = order.informed(task, load(db, id))
    return save(db, None, task, task.created_at)


def propose(db: Db, task: TaskRecord) -> TaskRecord:
    """The same instruction again gives the same proposal, so that a call may be repeated."""
    query = "SELECT record FROM tasks WHERE source = ? AND rank = ?"
    waiting = [parse(row["record"]) for row in rows(db, query, task.source or "", GROUPS.index("proposed"))]
    if same := next(
        (each for each in waiting if (each.project, each.instruction) == (task.project, task.instruction)), None
    ):
        return same
    if len(waiting) >= MAX_PROPOSALS:
        raise IcodeError("TOO_MANY_PROPOSALS", f"{MAX_PROPOSALS} of your proposals wait.", "Let the person decide.")
    return insert(db, task)


def apply(db: Db, before: TaskRecord, move: Move) -> TaskRecord:
    now = datetime.now(UTC)
    after = move(before, now)
    return before if after == before else save(db, before, after, now)


def save(db: Db, before: TaskRecord | None, task: TaskRecord, now: datetime) -> TaskRecord:
    if before and _standing(before) != _standing(task):
        task = evolve(task, since=now)
    need, limited = need_of(task), [each for each in task.attempts if each.limited]
    row = {
        "id": task.id,
        "project": task.project,
        "source": task.source,
        "schedule": task.source if task.origin == "schedule" else None,
        "harness": next((each.harness for each in (*_queued(task), *limited)), task.harness),
        "stage": task.stage,
        "shelf": transitions.shelf(task),
        "rank": GROUPS.index(transitions.group(task)),
        "position": _position(db, before, task),
        "awaits": bool(task.awaits),
        "holds_slot": sum(each.holds_slot for each in task.attempts),
        "limited": bool(limited),
        "since": stamp(task.since),
        "filed_at": stamp(task.filed_at),
        "need": need and to_column(need),
        "need_rank": need and NEED_RANK[need.kind],
        "words": "\n".join(
            [task.id, task.title, task.instruction, task.attempt.summary if task.attempt else ""]
        ).casefold(),
        "record": to_column(task),
    }
    upsert(db, "tasks", row)
    links.keep(db, before, task)
    for was, lane in zip(before.lanes if before else (), task.lanes, strict=False):
        if (was.holder or lane.holder) and before and before.racing == task.racing:
            known = limits.load(db, lane.harness)
            if (limit := policy.limit_after(known, was, lane, now)) and limit != known:
                limits.save(db, known, limit)
    for event in events_between(before, task, now):
        events.append(db, event)
    if before and order.as_predecessor(before) != order.as_predecessor(task):
        for waiting in linked(db, "after", task.id):
            apply(db, waiting, lambda successor, _: order.informed(successor, task))
    return task


def linked(db: Db, kind: links.Kind, key: str) -> list[TaskRecord]:
    return [load(db, id) for id in links.tasks_with(db, kind, key)]


def under_way(db: Db, source: str) -> list[str]:
    """The tasks of that source that are queued or hold a slot."""
    query = "SELECT id FROM tasks WHERE source = ? AND (holds_slot OR position IS NOT NULL)"
    return [row["id"] for row in rows(db, query, source)]


def _standing(task: TaskRecord) -> object:
    attempt = task.attempt
    latest = attempt and (attempt.id, attempt.status, attempt.waits_for)
    return task.stage, transitions.situation(task), task.outcome, task.delete_request, latest, task.awaits


def _queued(task: TaskRecord) -> list[AttemptRecord]:
    return sorted((each for each in task.attempts if each.status == "queued"), key=lambda each: each.lane)


def _position(db: Db, before: TaskRecord | None, task: TaskRecord) -> int | None:
    if not (queued := _queued(task)):
        return None
    if before and {each.id for each in queued} & {each.id for each in _queued(before)}:
        return int(db.execute("SELECT position FROM tasks WHERE id = ?", (task.id,)).get)
    return end_of_queue(db, front=queued[0].cause in policy.AHEAD)


def end_of_queue(db: Db, *, front: bool) -> int:
    end = f"min(position) - {GAP}" if front else f"max(position) + {GAP}"
    return int(db.execute(f"SELECT {end} FROM tasks WHERE position IS NOT NULL").get or 0)
