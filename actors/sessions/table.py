"""Sessions, their checkouts and their messages in the database."""

import json
from collections import defaultdict
from collections.abc import Iterable

from actors.projects import table as projects
from actors.sessions.record import ACTIVE, Outgoing, Record
from actors.store import events
from actors.store.events import NewEvent
from actors.store.store import Db, rows, upsert
from protocol.checkout import Base
from protocol.errors import IcodeError
from protocol.messages import converter, to_json
from protocol.removal import MadeBranch

FACTS = (
    *("side", "turn", "remarks", "setup_failure", "setup_skipped", "removing", "discarded", "kept_until", "job"),
    *("meter", "restoring"),
)
IN_USE = "SELECT checkout FROM sessions WHERE state != 'removed'"
SELECT = """
    SELECT sessions.*, checkouts.path, branch, start_commit, base_branch, port, projects.path AS repository, target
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
        records.append(converter.structure(row | nested | json.loads(row["facts"]), Record))
    return records


def all_ids(db: Db) -> set[str]:
    return {row["id"] for row in rows(db, "SELECT id FROM sessions")}


def save(db: Db, record: Record, messages: Iterable[Outgoing] = (), news: Iterable[NewEvent] = ()) -> None:
    # Checked here, in the transaction, because the project's removal may have overtaken the request.
    if record.state in ("preparing", "starting") and projects.load(db, record.project).removed:
        raise IcodeError("PROJECT_NOT_FOUND", "The session's project was removed.", "Add it again.")
    row, checkout = to_json(record), record.checkout
    if not record.side:
        place = {"id": checkout.id, "project": record.project, "path": checkout.path, "branch": checkout.branch}
        base = {"start_commit": checkout.base.start_commit, "base_branch": checkout.base.branch}
        upsert(db, "checkouts", place | base | {"port": record.port})
    del row["messages"], row["port"]
    row["facts"] = {name: row.pop(name) for name in FACTS}
    upsert(
        db,
        "sessions",
        row | {"checkout": checkout.id} | {name: json.dumps(row[name]) for name in ("run", "agent", "facts")},
    )
    for message in messages:
        upsert(db, "messages", to_json(message) | {"session": record.id})
    for event in news:
        events.append(db, event)


def delete(db: Db, record: Record) -> None:
    """Its checkout stays on record, for the list of kept branches."""
    db.execute("DELETE FROM sessions WHERE id = ?", (record.id,))


def delete_with_checkout(db: Db, record: Record) -> None:
    delete(db, record)
    db.execute("DELETE FROM checkouts WHERE id = ?", (record.checkout.id,))


def active(db: Db, project: str) -> list[str]:
    found = rows(db, "SELECT id, state, facts FROM sessions WHERE project = ?", project)
    return [row["id"] for row in found if row["state"] in ACTIVE or json.loads(row["facts"])["removing"]]


def ports_in_use(db: Db) -> list[int]:
    return [row["port"] for row in rows(db, f"SELECT port FROM checkouts WHERE id IN ({IN_USE})")]


def left_branches(db: Db, project: str) -> dict[str, MadeBranch]:
    """By name. A name that a later session has taken again is that session's."""
    found = rows(db, f"SELECT *, id IN ({IN_USE}) AS used FROM checkouts WHERE project = ? ORDER BY rowid", project)
    latest = {row["branch"]: row for row in found}
    return {
        name: MadeBranch(name, Base(row["start_commit"], row["base_branch"]))
        for name, row in latest.items()
        if not row["used"]
    }


def repositories(db: Db, target: str) -> list[str]:
    query = "SELECT path FROM projects WHERE target = ? AND id IN (SELECT project FROM checkouts)"
    return [row["path"] for row in rows(db, query, target)]
