"""Projects in the database."""

import json
from typing import Any

from actors.projects.recipe import Approved
from actors.store import events
from actors.store.events import NewEvent
from actors.store.store import Db, rows, upsert
from protocol.messages import converter, to_json
from protocol.projects import Project
from protocol.recipes import Unapproved

FLAGS = ("pinned", "bypass_permissions", "removed")
SELECT = "SELECT *, (SELECT max(active_at) FROM sessions WHERE project = projects.id) AS last_active FROM projects"


def load_all(db: Db) -> list[Project]:
    found = rows(db, f"{SELECT} ORDER BY created_at")
    return [converter.structure(row | {flag: bool(row[flag]) for flag in FLAGS}, Project) for row in found]


def load(db: Db, id: str) -> Project:
    return next(project for project in load_all(db) if project.id == id)


def save(db: Db, project: Project, event: str, **details: object) -> Project:
    row = to_json(project)
    del row["last_active"]
    upsert(db, "projects", row)
    events.append(db, NewEvent(event, project.id, details=details))
    return project


def load_recipe(db: Db, id: str) -> tuple[dict[str, Any], Approved]:
    """The keys that the person has set, and what they have approved."""
    [row] = rows(db, "SELECT recipe, approved FROM projects WHERE id = ?", id)
    return json.loads(row["recipe"]), converter.structure(json.loads(row["approved"]), Approved)


def set_in_recipe(db: Db, id: str, key: str, value: object) -> None:
    """None unsets the key."""
    settings = {name: each for name, each in (load_recipe(db, id)[0] | {key: value}).items() if each is not None}
    db.execute("UPDATE projects SET recipe = ? WHERE id = ?", (json.dumps(settings), id))
    events.append(db, NewEvent("project.changed", id, details={key: value}))


def approve(db: Db, id: str, shown: Unapproved) -> None:
    approved = load_recipe(db, id)[1].extended(shown)
    db.execute("UPDATE projects SET approved = ? WHERE id = ?", (json.dumps(to_json(approved)), id))
    details = {"commands": shown.commands, "scripts": [script.path for script in shown.scripts]}
    events.append(db, NewEvent("project.approved", id, details=details))
