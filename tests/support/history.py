"""A past for the dashboard, written into a profile's database behind the core's back."""

from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

from attrs import evolve

from actors.store import events
from actors.store.events import NewEvent
from actors.store.opening import open_for_writing
from actors.tasks import moves, table
from tests.support.database import backlog_task


def days_ago(days):
    return datetime.now(UTC) - timedelta(days=days)


class History:
    def __init__(self, db):
        self.db = db

    def task(self, project, id, *steps):
        """Each step is a kind of event and its time, and perhaps its details."""
        for kind, at, *details in steps:
            events.append(self.db, NewEvent(kind, project, None, dict(*details), at, id))

    def usage(self, project, harness, at, input_tokens, output_tokens, cost):
        details = {"harness": harness, "input_tokens": input_tokens, "output_tokens": output_tokens, "cost": cost}
        events.append(self.db, NewEvent("session.usage", project, "ses_1", details, at))

    def failed_task(self, project, title, at):
        task = moves.start(evolve(backlog_task(project), title=title, since=at, created_at=at), at)
        task = table.insert(self.db, task)
        return table.save(self.db, task, task.with_attempt(evolve(task.attempt, status="failed")), at)


@contextmanager
def history(sandbox):
    with closing(open_for_writing(sandbox.profile.database)) as db:
        db.transaction_mode = "IMMEDIATE"
        with db:
            yield History(db)
