"""Projects in the database."""

import json
from typing import Any

from actors.projects.recipe import Approved
from actors.projects.rules import not_found
from actors.store import events
from actors.store.columns import from_column, to_column
from actors.store.events import NewEvent
from actors.store.store import Db, rows, upsert
from protocol.messages import converter, to_json
from protocol.projects import Project
from protocol.recipes import Unapproved

SELECT = "SELECT *, (SELECT max(active_at) FROM sessions WHERE project = projects.id) AS last_active FROM projects"


def load_all(db: Db) -> list[Project]:
    return _select(db, "ORDER BY created_at")


def load_managed(db: Db) -> list[Project]:
    return _select(db, "WHERE NOT removed ORDER BY created_at")


def load_ever_managed(db: Db) -> list[Project]:
    return _select(db, "WHERE found_in IS NULL ORDER BY created_at")


def load(db: Db, id: str) -> Project:
    if not (found := _select(db, "WHERE id = ?", id)):
        raise not_found(id)
    return found[0]


def at_path(db: Db, target: str, path: str) -> Project | None:
    return next(iter(_select(db, "WHERE target = ? AND path = ?", target, path)), None)


def save(db: Db, project: Project, event: str, **details: object) -> Project:
    upsert(db, "projects", _row(project) | ({"found_in": None} if project.managed else {}))
    events.append(db, NewEvent(event, project.id, details=details))
    return project


def offer(db: Db, project: Project, base: str) -> None:
    """Finding a repository is no event."""
    upsert(db, "projects", _row(project) | {"found_in": base})


def forget_offer(db: Db, target: str, path: str) -> None:
    """Nothing refers to a repository that was never opted in."""
    db.execute("DELETE FROM projects WHERE target = ? AND path = ? AND found_in IS NOT NULL", (target, path))


def load_recipe(db: Db, id: str) -> tuple[dict[str, Any], Approved]:
    """The keys that the person has set, and what they have approved."""
    [row] = rows(db, "SELECT recipe, approved FROM projects WHERE id = ?", id)
    return json.loads(row["recipe"]), from_column(row["approved"], Approved)


def set_in_recipe(db: Db, id: str, key: str, value: object) -> None:
    """None unsets the key."""
    settings = {name: each for name, each in (load_recipe(db, id)[0] | {key: value}).items() if each is not None}
    db.execute("UPDATE projects SET recipe = ? WHERE id = ?", (json.dumps(settings), id))
    events.append(db, NewEvent("project.changed", id, details={key: value}))


def approve(db: Db, id: str, shown: Unapproved) -> None:
    approved = load_recipe(db, id)[1].extended(shown)
    db.execute("UPDATE projects SET approved = ? WHERE id = ?", (to_column(approved), id))
    details = {"commands": shown.commands, "scripts": [script.path for script in shown.scripts]}
    events.append(db, NewEvent("project.approved", id, details=details))


def _select(db: Db, clause: str, *values: str) -> list[Project]:
    return [_parse(row) for row in rows(db, f"{SELECT} {clause}", *values)]


def _parse(row: dict[str, Any]) -> Project:
    """The column `removed` holds for the unmanaged too, so that one test keeps both out of every queue and list."""
    flags = {flag: bool(row[flag]) for flag in ("pinned", "bypass_permissions")}
    standing = {"managed": not row["removed"], "removed": bool(row["removed"] and not row["offered"])}
    return converter.structure(row | flags | standing, Project)


def _row(project: Project) -> dict[str, Any]:
    row = {key: value for key, value in to_json(project).items() if key not in ("last_active", "managed", "available")}
    return row | {"removed": not project.managed, "offered": not (project.managed or project.removed)}
