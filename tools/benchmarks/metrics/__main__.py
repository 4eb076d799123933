"""How fast the dashboard answers with 10,000 tasks and 500,000 events, beside one query that reads the log whole."""

import json
import random
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial
from statistics import median

from attrs import evolve

from actors.metrics.ledger import PAGE, Ledger
from actors.metrics.stuck import find_stuck
from actors.projects import table as project_table
from actors.projects.rules import new_project
from actors.store.opening import open_for_writing
from actors.store.store import Db
from actors.tasks import moves, queue, table
from actors.tasks.record import TaskRecord
from benchmarks.report import percentile, print_machine, print_table, seconds
from benchmarks.scratch import scratch_profile
from protocol.checkout import Repository
from protocol.client import Client
from protocol.endpoint import Endpoint
from protocol.metrics import GetMetrics, Range

TASKS = 10_000
PROJECTS = 5
RUNS = 20
TEXT = "Make the importer skip rows that it has seen, and cover that with a test. " * 3
STORY = [  # 50 events
    "task.created",
    "attempt.queued",
    "attempt.running",
    *["session.usage", "session.activity", "session.activity"] * 15,
    "task.accepted",
    "task.merged",
]
WHOLE_LOG = "SELECT kind, date(at), count(*), total(details ->> 'input_tokens') FROM events GROUP BY 1, 2"


def main() -> None:
    with scratch_profile() as profile:
        profile.home.mkdir(mode=0o700)
        with closing(open_for_writing(profile.database)) as db:
            _fill(db)
            ledger = Ledger()
            whole = [seconds(lambda: db.execute(WHOLE_LOG).fetchall()) for _ in range(3)]
            pages = [seconds(partial(ledger.read_page, db)) for _ in range(TASKS * len(STORY) // PAGE)]
            stuck = [seconds(partial(find_stuck, db, datetime.now(UTC))) for _ in range(RUNS)]
        with Client.connect(Endpoint.core(profile)) as core:
            year, month = (partial(core.call, GetMetrics(Range(days))) for days in (365, 30))
            measured = {
                "Baseline: one query that groups the log by kind and day": whole,
                "The first answer after the core starts (one run)": [seconds(year)],
                "Later answers, 30 days": [seconds(month) for _ in range(RUNS)],
                "Later answers, 365 days": [seconds(year) for _ in range(RUNS)],
                "The database is held for a page of the log": pages,
                "The database is held for the stuck tasks": stuck,
            }
    rows = [[name, f"{median(got) * 1000:.0f}", f"{percentile(got, 95) * 1000:.0f}"] for name, got in measured.items()]
    print_table(["ms", "Median", "p95"], rows)
    print_machine()


def _fill(db: Db) -> None:
    """Over a year. In the tasks' table a third are still open, so that many are stuck."""
    first = datetime.now(UTC) - timedelta(days=365)
    starts = [first + timedelta(days=364 * number / TASKS) for number in range(TASKS)]
    with db:
        queue.set_paused(db, True)
        found = (new_project(Repository(f"/{number}", str(number)), "local") for number in range(PROJECTS))
        projects = [project_table.save(db, evolve(each, managed=True), "project.added").id for each in found]
        for number, at in enumerate(starts):
            id, project = f"tsk_{number:08x}", projects[number % PROJECTS]
            task = TaskRecord(id, project, "Title", TEXT, "person", None, "claude", None, None, "quick", at, at, at)
            finished = moves.archive(moves.finished(task, "accepted", at), at)
            table.insert(db, finished if number % 3 else moves.start(task, at))
        db.execute("DELETE FROM events")
        db.executemany("INSERT INTO events VALUES (?, ?, ?, ?, NULL, ?, ?)", _events(starts, projects))
        db.execute("UPDATE notifier SET watermark = (SELECT max(id) FROM events)")  # as if it had been there all along


def _events(starts: list[datetime], projects: list[str]) -> Iterator[tuple[int, str, str, str, str, str]]:
    chance = random.Random(1)
    for number, at in enumerate(starts):
        usage = {"harness": chance.choice(["claude", "codex"]), "input_tokens": 9000, "output_tokens": 400, "cost": 0.1}
        for step, kind in enumerate(STORY):
            at += timedelta(seconds=chance.randrange(120))
            details = json.dumps(usage if kind == "session.usage" else {"detail": TEXT})
            id = number * len(STORY) + step + 1
            yield id, at.isoformat(), kind, projects[number % PROJECTS], f"tsk_{number:08x}", details


if __name__ == "__main__":
    main()
