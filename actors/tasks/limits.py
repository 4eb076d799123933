"""The usage limits that harnesses have met, in the database. One stays until all of its tasks have gone on."""

from actors.store import events
from actors.store.columns import from_column, to_column
from actors.store.events import NewEvent
from actors.store.store import Db, rows, upsert
from protocol.messages import to_json
from protocol.queue import Limit


def load_all(db: Db) -> list[Limit]:
    found = rows(db, "SELECT record FROM limits ORDER BY id")
    return [from_column(row["record"], Limit) for row in found]


def load(db: Db, harness: str) -> Limit | None:
    return next((limit for limit in load_all(db) if limit.harness == harness), None)


def save(db: Db, before: Limit | None, limit: Limit) -> None:
    upsert(db, "limits", {"id": limit.harness, "record": to_column(limit)})
    if not limit.resuming_at and (before is None or before.resuming_at):
        details = {"harness": limit.harness, "resets_at": to_json(limit)["resets_at"]}
        events.append(db, NewEvent("queue.limited", limit.project, details=details))


def lift(db: Db, limit: Limit) -> None:
    db.execute("DELETE FROM limits WHERE id = ?", (limit.harness,))
    events.append(db, NewEvent("queue.limit_lifted", details={"harness": limit.harness}))
