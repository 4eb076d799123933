"""Sessions, their checkouts and their messages in the database."""

import json
from collections import defaultdict
from collections.abc import Iterable

from actors.projects import table as projects
from actors.sessions.record import Outgoing, Record
from actors.store import events
from actors.store.events import NewEvent
from actors.store.store import Db, rows, upsert
from protocol.errors import IcodeError
from protocol.messages import converter, to_json

SELECT = """
    SELECT sessions.*, checkouts.path, branch, start_commit, base_branch, projects.path AS repository
    FROM sessions JOIN checkouts ON checkouts.id = checkout JOIN projects ON projects.id = sessions.project
    WHERE NOT projects.removed ORDER BY sessions.created_at
"""


def load_all(db: Db) -> list[Record]:
    """Those of the projects that are not removed."""
    messages = defaultdict(list)
    for row in rows(db, "SELECT * FROM messages WHERE open ORDER BY rowid"):
        messages[row["session"]].append(row | {"open": True})
    records = []
    for row in rows(db, SELECT):
        base = {"start_commit": row["start_commit"], "branch": row["base_branch"]}
        nested = {
            "checkout": row | {"id": row["checkout"], "base": base},
            "run": json.loads(row["run"]),
            "agent": json.loads(row["agent"]),
            "messages": messages[row["id"]],
        }
        records.append(converter.structure(row | nested, Record))
    return records


def all_ids(db: Db) -> set[str]:
    return {row["id"] for row in rows(db, "SELECT id FROM sessions")}


def insert(db: Db, record: Record) -> None:
    checkout = record.checkout
    row = {"id": record.checkout.id, "project": record.project, "path": checkout.path, "branch": checkout.branch}
    upsert(db, "checkouts", row | {"start_commit": checkout.base.start_commit, "base_branch": checkout.base.branch})
    save(db, record)


def save(db: Db, record: Record, messages: Iterable[Outgoing] = (), news: Iterable[NewEvent] = ()) -> None:
    # Checked here, in the transaction, because the project's removal may have overtaken the request.
    if record.state in ("preparing", "starting") and projects.load(db, record.project).removed:
        raise IcodeError("PROJECT_NOT_FOUND", "The session's project was removed.", "Add it again.")
    row = to_json(record)
    del row["messages"]
    row |= {"checkout": record.checkout.id, "run": json.dumps(row["run"]), "agent": json.dumps(row["agent"])}
    upsert(db, "sessions", row)
    for message in messages:
        upsert(db, "messages", to_json(message) | {"session": record.id})
    for event in news:
        events.append(db, event)


def delete(db: Db, record: Record) -> None:
    db.execute("DELETE FROM sessions WHERE id = ?", (record.id,))
    db.execute("DELETE FROM checkouts WHERE id = ?", (record.checkout.id,))


def not_exited(db: Db, project: str) -> list[str]:
    return [row["id"] for row in rows(db, "SELECT id FROM sessions WHERE project = ? AND state != 'exited'", project)]
