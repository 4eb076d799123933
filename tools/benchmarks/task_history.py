"""Many tasks, written straight into a profile's database."""

from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime

from attrs import evolve

from actors.store.opening import open_for_writing
from actors.tasks import moves, queue, table
from actors.tasks.record import TaskRecord
from protocol.profile import Profile

TEXT = "Make the importer skip rows that it has seen, and cover that with a test. " * 6


def fill_with_tasks(profile: Profile, projects: Sequence[str], size: int) -> None:
    """A tenth each in the backlog, queued, failed and awaiting review, and the rest in History. It pauses the queue."""
    now = datetime.now(UTC)
    with closing(open_for_writing(profile.database)) as db, db:
        queue.set_paused(db, True)
        for number in range(size):
            id, kind, project = f"tsk_{number:08x}", number % 10, projects[number // 10 % len(projects)]
            task = TaskRecord(
                id, project, f"Task {number}", TEXT, "person", None, "claude", None, None, "quick", now, now, now
            )
            task = moves.start(task, now) if kind else task
            if kind >= 2:
                ended = evolve(task.attempts[0], status="failed" if kind == 2 else "completed", summary=TEXT)
                task = evolve(task.with_attempt(ended), stage="implementing" if kind == 2 else "review")
            table.insert(db, moves.finished(task, "accepted", now) if kind >= 4 else task)
        db.execute("UPDATE notifier SET watermark = (SELECT max(id) FROM events)")  # as if it had been there all along
