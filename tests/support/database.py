"""The real schema in memory, for rules that need no core."""

from datetime import UTC, datetime

import apsw

from actors.store.schema import MIGRATIONS
from actors.tasks.record import TaskRecord
from actors.toolkit.ids import new_id


def database(**project_slots):
    db = apsw.Connection(":memory:")
    for migration in MIGRATIONS:
        db.execute(migration)
    for name, slots in (project_slots or {"one": None}).items():
        columns = "id, name, path, target, pinned, bypass_permissions, removed, slots, created_at"
        db.execute(f"INSERT INTO projects ({columns}) VALUES (?1, ?1, ?1, 'local', 0, 0, 0, ?2, '')", (name, slots))
    return db


def backlog_task(project="one", harness="claude", origin="person", source=None, workflow="quick"):
    now = datetime.now(UTC)
    return TaskRecord(
        new_id("tsk"), project, "Title", "Do", origin, source, harness, None, None, workflow, now, now, now
    )
