"""The rules, on the real schema in memory."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from attrs import evolve

from actors.metrics import ledger as ledger_module
from actors.metrics.ledger import Ledger
from actors.metrics.stuck import find_stuck
from actors.metrics.summary import Periods, summarise
from actors.projects import table as projects
from actors.tasks import moves, table
from protocol.metrics import CycleTime, Range, Spend
from tests.support.database import backlog_task, database
from tests.support.history import History, days_ago
from ui.words import metrics as words

NOW = datetime(2026, 11, 3, 12, tzinfo=UTC)


@pytest.fixture
def past():
    db = database(one=None, two=None)
    db.execute("UPDATE projects SET created_at = ?", (NOW.isoformat(),))
    return History(db)


def measure(past, days=7, step=1, zone="UTC", ledger=None):
    ledger = ledger or Ledger()
    while ledger.read_page(past.db):
        pass
    periods = Periods(Range(days, step), NOW, ZoneInfo(zone))
    return summarise(ledger, projects.load_ever_managed(past.db), find_stuck(past.db, NOW), periods)


def tell(past, story, project="one", id="tsk_1"):
    """A word for each of the seven days, with + between the events of one day."""
    special = {
        "queued": ("attempt.queued",),
        "typed": ("attempt.running",),
        "rework": ("task.rejected", {"rework": True}),
    }
    for place, names in enumerate(story.split()):
        for name in names.split("+"):
            kind, *details = special.get(name, (f"task.{name}",))
            past.task(project, id, (kind, NOW - timedelta(days=6 - place), *details))


@pytest.mark.parametrize(
    ("story", "created", "finished", "done", "merged", "backlog", "cycle_days"),
    [
        ("created . queued accepted", 0, 3, 3, None, "1100000", 1),
        ("created+queued accepted . merged", 0, 1, 1, 3, "0000000", 1),
        ("created+queued . merged", 0, 2, 2, 2, "0000000", 2),
        ("created+queued merged unmerged", 0, None, None, None, "0000000", None),
        ("created+queued merged unmerged merged", 0, 3, 3, 3, "0000000", 3),
        ("created+queued accepted merged unmerged", 0, 1, 1, None, "0000000", 1),
        ("created+queued reviewed", 0, 1, None, None, "0000000", 1),
        ("created+queued rework", 0, None, None, None, "0000000", None),
        ("created+queued rejected archived", 0, 1, None, None, "0000000", None),
        ("created+queued cancelled queued accepted typed accepted", 0, 5, 5, None, "0000000", 5),
        ("created+queued backlogged . queued accepted", 0, 4, 4, None, "0110000", 1),
        ("created archived restored . cancelled", 0, 4, None, None, "1011000", None),
        ("proposed . approved", 2, None, None, None, "0011111", None),
        ("proposed declined archived", None, None, None, None, "0000000", None),
        ("proposed declined queued", 2, None, None, None, "0000000", None),
    ],
)
def test_a_task_counts_once_on_the_day_that_still_stands(
    past, story, created, finished, done, merged, backlog, cycle_days
):
    tell(past, story)
    found = measure(past)
    for name, day in {"created": created, "finished": finished, "done": done, "merged": merged}.items():
        assert [getattr(period, name) for period in found.series] == [place == day for place in range(7)], name
        assert getattr(found, name) == (day is not None)
    assert "".join(str(period.backlog) for period in found.series) == backlog
    assert found.cycle_time.p50 == (cycle_days and cycle_days * 86400)


def test_percentiles_are_of_the_whole_period_and_what_came_before_only_fills_the_backlog(past):
    for hours in range(1, 11):
        end = NOW - timedelta(days=hours % 3)
        past.task("one", f"tsk_{hours}", ("attempt.queued", end - timedelta(hours=hours)), ("task.accepted", end))
    past.task("one", "tsk_old", ("task.created", NOW - timedelta(days=400)))
    found = measure(past, days=90, step=7)
    assert found.cycle_time == found.series[-1].cycle_time == CycleTime(10, 5 * 3600, 9 * 3600)
    assert (found.created, found.series[0].backlog, found.days, len(found.series)) == (10, 1, 90, 13)
    assert (found.series[0].start, found.series[0].end, found.end) == ("2026-08-06", "2026-08-11", "2026-11-03")


@pytest.mark.parametrize("zone", ["America/New_York", "Asia/Kathmandu"])  # a day of 25 hours; an odd midnight
def test_days_are_local(past, zone):
    for number, local in enumerate(["10-31T23:59:59", "11-01T00:00:00", "11-01T23:59:59", "11-02T00:00:00"]):
        at = datetime.fromisoformat(f"2026-{local}").replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)
        past.task("one", f"tsk_{number}", ("task.created", at))
        past.usage("one", "claude", at, 1, 0, None)
    found = {day.start: (day.created, day.usage.tokens) for day in measure(past, zone=zone).series if day.created}
    assert found == {"2026-10-31": (1, 1), "2026-11-01": (2, 2), "2026-11-02": (1, 1)}


def test_an_unknown_cost_is_never_zero_and_a_removed_project_keeps_only_what_it_spent(past, monkeypatch):
    monkeypatch.setattr(ledger_module, "PAGE", 2)
    ledger = Ledger()
    past.usage("one", "claude", NOW, 100, 10, 0.25)
    past.usage("one", "claude", NOW - timedelta(days=7), 5000, 0, 9)
    past.usage("one", "codex", NOW, 200, 20, None)
    measure(past, ledger=ledger)
    past.usage("two", "claude", NOW, 1, 2, 0.001)
    tell(past, "created", project="two")
    past.db.execute("UPDATE projects SET removed = 1 WHERE id = 'two'")

    found = measure(past, ledger=ledger)
    assert found == measure(past)
    assert (found.usage, found.created, found.backlog) == (Spend(301, 32, 0.251, 220), 0, 0)
    assert [(each.harness, each.cost, words.cost(each)) for each in found.by_harness] == [
        ("codex", None, "unknown"),
        ("claude", 0.251, "$0.25"),
    ]
    assert [(each.name, each.managed, words.cost(each)) for each in found.by_project] == [
        ("one", True, "≥ $0.25"),
        ("two", False, "$0.001"),
    ]


def test_stuck_is_open_and_unchanged_for_a_day(past):
    old = days_ago(3)
    stuck = [past.failed_task("one", title, at) for title, at in (("Oldest", old), ("Just so", days_ago(1.01)))]
    past.failed_task("one", "Not yet", days_ago(0.99))
    past.failed_task("two", "Of a removed project", old)
    table.apply(past.db, past.failed_task("one", "Archived", old), moves.archive)
    table.apply(past.db, past.failed_task("one", "Cancelled", old), moves.cancel)
    for proposed in (True, False):
        table.insert(past.db, evolve(backlog_task(), since=old, proposed=proposed))
    past.db.execute("UPDATE projects SET removed = 1 WHERE id = 'two'")
    found = find_stuck(past.db, datetime.now(UTC))
    assert (found.count, [(task.id, task.group) for task in found.tasks]) == (2, [(t.id, "failed") for t in stuck])
