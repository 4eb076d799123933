"""Landings in the database. A landing's change commits together with that of its tasks."""

from collections.abc import Iterator
from functools import partial

from attrs import evolve

from actors.store import events
from actors.store.columns import from_column, to_column
from actors.store.events import NewEvent
from actors.store.store import Db, rows, upsert
from actors.tasks import stages, table, transitions
from actors.tasks.record import TaskRecord
from actors.toolkit.ids import matching
from protocol.checkout_landing import Earlier
from protocol.errors import IcodeError
from protocol.landing import UNDER_WAY, Landing, Returned
from protocol.needs import Need

LISTED = 10


def latest(db: Db) -> list[Landing]:
    return list(_select(db, f"ORDER BY under_way DESC, rowid DESC LIMIT {LISTED}"))


def under_way(db: Db) -> list[Landing]:
    return list(_select(db, "WHERE under_way = 1"))


def find(db: Db, text: str | None) -> Landing:
    ids = [row["id"] for row in rows(db, "SELECT id FROM landings ORDER BY rowid DESC")]
    found = ids[:1] if text is None else matching(text, ids)
    if len(found) != 1:
        message = "Nothing has been landed yet." if text is None else f"{text[:100]!r} names no one landing."
        raise IcodeError("LANDING_NOT_FOUND", message, "See `icode landing list`.")
    return load(db, found[0])


def load(db: Db, id: str) -> Landing:
    return list(_select(db, "WHERE id = ?", id))[0]  # noqa: RUF015 (a cursor that is left open holds the database)


def last_of(db: Db, session: str, branch: str) -> Earlier | None:
    found = (
        Earlier(car.commit, move.after)
        for landing in list(_select(db, "WHERE instr(record, ?) ORDER BY rowid DESC", session))
        for car in landing.cars
        if (car.session, car.onto) == (session, branch) and (move := landing.move_with(car))
    )
    return next(found, None)


def save(db: Db, landing: Landing) -> Landing:
    row = {"id": landing.id, "under_way": landing.state in UNDER_WAY, "record": to_column(landing)}
    need = Need(
        "landing", landing.cars[0].project, None, None, "The landing train waits", landing.detail, landing.created_at
    )
    upsert(db, "landings", row | {"need": to_column(need) if landing.state == "waiting" else None})
    return landing


def begin(db: Db, landing: Landing) -> Landing:
    boarded = {car.session for other in under_way(db) for car in other.cars}
    if taken := next((car for car in landing.cars if car.session in boarded), None):
        raise IcodeError("BAD_STATE", f"{taken.id} is in another landing train.", "Wait for that one, or cancel it.")
    for task in _tasks(db, landing):
        transitions.require(task, "merge" if task.pulls else "land")
        table.apply(db, task, lambda task, _: evolve(task, landing=landing.id, returned=""))
    return save(db, landing)


def end(db: Db, landing: Landing) -> Landing:
    """Its cars are merged, returned, or as they were."""
    through = list(filter(landing.move_with, landing.cars))
    reasons = {car.id: Returned(car.task, car.session, car.returned) for car in landing.cars if car.returned}
    for task in _tasks(db, landing):
        if task.landing == landing.id:
            after = evolve(task, landing=None, returned=reasons[task.id].reason if task.id in reasons else "")
            into = {car.project: car.onto for car in through if car.task == task.id}
            table.apply(db, task, lambda _, now: stages.merged(after, now, into=into) if into else after)  # noqa: B023
    landed = list(dict.fromkeys(car.id for car in through))
    return _told(db, evolve(landing, landed=landed, returned=list(reasons.values()), scratch=None))


def undone(db: Db, landing: Landing) -> Landing:
    for task in _tasks(db, landing):
        if task.id in landing.landed:
            projects = [car.project for car in landing.cars if car.task == task.id]
            table.apply(db, task, partial(stages.unmerged, projects=projects))
    return _told(db, evolve(landing, state="undone", detail=""))


def _told(db: Db, landing: Landing) -> Landing:
    details = {
        "landing": landing.id,
        "landed": landing.landed,
        "returned": len(landing.returned),
        "detail": landing.detail,
    }
    events.append(db, NewEvent(f"landing.{landing.state}", landing.cars[0].project, details=details))
    return save(db, landing)


def _tasks(db: Db, landing: Landing) -> Iterator[TaskRecord]:
    """Each is read when its turn comes: a change to one may change those that wait for it."""
    return (table.load(db, id) for id in dict.fromkeys(car.task for car in landing.cars if car.task))


def _select(db: Db, clause: str, *values: str) -> Iterator[Landing]:
    found = rows(db, f"SELECT record FROM landings {clause}", *values)
    return (from_column(row["record"], Landing) for row in found)
