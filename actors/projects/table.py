"""Projects in the database."""

from actors.store import events
from actors.store.events import NewEvent
from actors.store.store import Db, rows, upsert
from protocol.messages import converter, to_json
from protocol.projects import Project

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
