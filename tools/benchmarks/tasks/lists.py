"""Round trips from a client, each just after a task has changed, so that nothing is answered from memory."""

from datetime import UTC, datetime
from functools import partial
from statistics import median
from typing import Any

from attrs import evolve

from actors.store.opening import open_for_writing
from actors.tasks import moves, queue, table
from actors.tasks.record import TaskRecord
from benchmarks.report import percentile, print_table, seconds
from benchmarks.repository import large_repository
from benchmarks.scratch import scratch_profile
from protocol.attention import GetOverview, ListNeeds
from protocol.client import Client
from protocol.endpoint import Endpoint
from protocol.messages import Request
from protocol.profile import Profile
from protocol.projects import AddProject
from protocol.tasks import EditTask, ListTasks, Selection

SIZES = (100, 10_000)
RUNS = 40
TEXT = "Make the importer skip rows that it has seen, and cover that with a test. " * 6
REQUESTS: dict[str, Request[Any]] = {
    "Open tasks, the first 100": ListTasks(),
    "History, the first 100": ListTasks(Selection("history")),
    "History, a search that finds one": ListTasks(Selection("history", search="importer tsk_00000005")),
    "Needs": ListNeeds(),
    "The overview": GetOverview(),
}


def report() -> None:
    measured = [_measure(size) for size in SIZES]
    rows = [
        [name, *(f"{median(each[name]) * 1000:.1f} ({percentile(each[name], 95) * 1000:.1f})" for each in measured)]
        for name in REQUESTS
    ]
    print_table([f"ms, median (p95) of {RUNS}; the target is 50", *(f"{size:,} tasks" for size in SIZES)], rows)


def _measure(size: int) -> dict[str, list[float]]:
    samples: dict[str, list[float]] = {name: [] for name in REQUESTS}
    with scratch_profile() as profile, Client.connect(Endpoint.core(profile)) as core:
        _fill(profile, core.call(AddProject(str(large_repository(profile.home.parent / "repository", 1)))).id, size)
        for run in range(RUNS):
            for name, request in REQUESTS.items():
                core.call(EditTask("tsk_00000000", title=f"{name} {run}"))
                samples[name].append(seconds(partial(core.call, request)))
    return samples


def _fill(profile: Profile, project: str, size: int) -> None:
    """A tenth each in the backlog, queued, failed and awaiting review, and the rest in History."""
    db, now = open_for_writing(profile.database), datetime.now(UTC)
    with db:
        queue.set_paused(db, True)
        for number in range(size):
            id, kind = f"tsk_{number:08x}", number % 10
            task = TaskRecord(
                id, project, f"Task {number}", TEXT, "person", None, "claude", None, None, "quick", now, now, now
            )
            task = moves.start(task, now) if kind else task
            if kind >= 2:
                ended = evolve(task.attempts[0], status="failed" if kind == 2 else "completed", summary=TEXT)
                task = evolve(task.with_attempt(ended), stage="implementing" if kind == 2 else "review")
            table.insert(db, moves.finished(task, "accepted", now) if kind >= 4 else task)
    db.close()
