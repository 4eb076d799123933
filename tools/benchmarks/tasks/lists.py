"""Round trips from a client, each just after a task has changed, so that nothing is answered from memory."""

from functools import partial
from statistics import median
from typing import Any

from benchmarks.report import percentile, print_table, seconds
from benchmarks.repository import large_repository
from benchmarks.scratch import scratch_profile
from benchmarks.task_history import fill_with_tasks
from protocol.attention import GetOverview
from protocol.client import Client
from protocol.endpoint import Endpoint
from protocol.messages import Request
from protocol.needs import ListNeeds
from protocol.projects import AddProject
from protocol.tasks import EditTask, ListTasks, Selection

SIZES = (100, 10_000)
RUNS = 40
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
        project = core.call(AddProject(str(large_repository(profile.home.parent / "repository", 1))))
        fill_with_tasks(profile, [project.id], size)
        for run in range(RUNS):
            for name, request in REQUESTS.items():
                core.call(EditTask("tsk_00000000", title=f"{name} {run}"))
                samples[name].append(seconds(partial(core.call, request)))
    return samples
