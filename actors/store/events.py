"""The append-only log of what happened."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, Literal

from attrs import field, frozen

from actors.store.store import Db, Store, rows
from protocol.attention import Event, FollowEvents, ListEvents
from protocol.errors import IcodeError
from protocol.messages import converter
from protocol.server import Emit

MAX_LISTED = 1000
PAGE = 200


@frozen
class NewEvent:
    kind: str
    project: str | None = None
    session: str | None = None
    details: dict[str, Any] = field(factory=dict)
    at: datetime = field(factory=lambda: datetime.now(UTC))
    task: str | None = None


def append(db: Db, event: NewEvent) -> None:
    """Call it inside the transaction of the change that it tells of."""
    db.execute(
        "INSERT INTO events (at, kind, project, session, task, details) VALUES (?, ?, ?, ?, ?, ?)",
        (event.at.isoformat(), event.kind, event.project, event.session, event.task, json.dumps(event.details)),
    )


def about(db: Db, kind: Literal["project", "session", "task"], id: str, limit: int) -> list[Event]:
    return _newest(db, limit, f"WHERE {kind} = ?", id)


def last_id(db: Db) -> int:
    return int(db.execute("SELECT max(id) FROM events").get or 0)


def between(db: Db, after: int, last: int, kinds: Sequence[str]) -> list[Event]:
    clause = f"WHERE id > ? AND id <= ? AND kind IN ({', '.join('?' * len(kinds))}) ORDER BY id"
    return _select(db, clause, after, last, *kinds)


class Events:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def newest(self, request: ListEvents) -> list[Event]:
        return await self._store.read(_newest, request.limit, "")

    async def follow(self, request: FollowEvents, emit: Emit[Event]) -> None:
        after = request.after
        while True:
            written = self._store.written.next()
            events = await self._store.read(_select, f"WHERE id > ? ORDER BY id LIMIT {PAGE}", after)
            for event in events:
                await emit(event)
                after = event.id
            if len(events) < PAGE:
                await written.wait()


def _newest(db: Db, limit: int, where: str, *values: str) -> list[Event]:
    """Oldest first."""
    if not 0 <= limit <= MAX_LISTED:
        raise IcodeError("BAD_VALUE", f"The limit must be from 0 to {MAX_LISTED}.")
    return _select(db, f"{where} ORDER BY id DESC LIMIT ?", *values, limit)[::-1]


def _select(db: Db, clause: str, *values: str | int) -> list[Event]:
    found = rows(db, f"SELECT * FROM events {clause}", *values)
    return [converter.structure({**row, "details": json.loads(row["details"])}, Event) for row in found]
