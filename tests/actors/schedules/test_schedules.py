import time
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from protocol.notifications import ListNotifications
from protocol.schedules import Cadence, EditSchedule, NewSchedule, PauseSchedule, ShowSchedule
from tests.support.sandbox import eventually


def once_in(seconds):
    return Cadence("once", (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat())


def far_off(desk, harness="claude"):
    return desk.call(NewSchedule(desk.bench.project().id, "Nightly", once_in(86_400), harness=harness))


def due_soon(desk, schedule):
    """A step of its own, so that nothing else has to be done in those seconds."""
    return desk.call(EditSchedule(schedule.id, cadence=once_in(3)))


def runs(desk, schedule):
    return desk.call(ShowSchedule(schedule.id)).runs


def new(desk, *options):
    return desk.bench.sandbox.json("schedule", "new", desk.bench.project().id, "hold", *options)


def run_now(desk, schedule):
    last = desk.bench.sandbox.json("schedule", "run", schedule["id"])["last_run"]
    return SimpleNamespace(id=last["task"], result=last["result"])


def test_it_makes_an_ordinary_task_when_it_is_due_and_no_restart_makes_another(desk):
    schedule = due_soon(desk, far_off(desk))
    [run] = eventually(lambda: runs(desk, schedule))
    assert run.at >= schedule.next_run == run.due
    desk.bench.kill_core()
    task = desk.wait(SimpleNamespace(id=run.task), stage="review", origin="schedule", source=schedule.id)
    assert (desk.ids(), desk.call(ShowSchedule(schedule.id)).schedule.next_run) == ([task.id], None)


def test_what_fell_due_with_no_core_is_caught_up_unless_it_was_paused(sandbox, desk):
    paused = due_soon(desk, desk.call(PauseSchedule(far_off(desk).id)))
    missed = due_soon(desk, far_off(desk))
    desk.bench.kill_core()
    eventually(lambda: time.time() > missed.next_run.timestamp())
    assert sandbox.json("schedule", "resume", paused.id)["paused"] is False
    eventually(lambda: runs(desk, missed))
    assert (len(desk.ids()), runs(desk, paused)) == (1, [])


def test_overlapping_runs_queue_behind_each_other_or_are_skipped(desk):
    queueing, skipping = new(desk, "--every", "6"), new(desk, "--daily", "03:00", "--overlap", "skip")
    first, second, other, skipped = (run_now(desk, each) for each in (queueing, queueing, skipping, skipping))
    desk.wait(other, status="running")
    assert (desk.show(second).status, skipped.result) == ("queued", "skipped")
    for task in (first, other):
        desk.release(desk.wait(task, status="running"))
    desk.wait(second, status="running")
    desk.wait(other, stage="review")
    assert run_now(desk, skipping).result == "queued"


def test_a_run_that_can_make_no_task_is_in_the_history_and_is_told(sandbox, desk):
    sandbox.config('[harness.mine]\ncommand = ["true", "{prompt}"]\n')
    schedule = due_soon(desk, far_off(desk, "mine"))
    sandbox.config("")
    [entry] = eventually(lambda: desk.call(ListNotifications()).entries)
    assert (entry.kind, entry.address, "no harness 'mine'" in entry.text) == (
        "schedule",
        f"/schedules/{schedule.id}",
        True,
    )
    assert [run.result for run in runs(desk, schedule)] == ["failed"]


def test_the_commands(sandbox, desk):
    made = new(desk, "--weekly", "Fri", "9:05", "--tz", "asia/tokyo")
    id, first = made["id"], datetime.fromisoformat(made["next_run"])
    assert (first.strftime("%a %H:%M %z"), len(made["next_runs"])) == ("Fri 09:05 +0900", 5)
    assert "Fridays at 09:05 · Asia/Tokyo" in sandbox.icode("schedule", "list").stdout

    edited = sandbox.json("schedule", "edit", id[4:], "--instruction", "Other")
    assert (edited["title"], edited["next_run"]) == ("Other", made["next_run"])
    assert sandbox.json("schedule", "edit", id, "--daily", "07:00")["next_run"].endswith("T07:00:00+09:00")
    sandbox.json("schedule", "edit", id, "--once", "2199-07-01 17:00")
    assert sandbox.json("schedule", "edit", id, "--tz", "UTC")["next_run"] == "2199-07-01T17:00:00+00:00"
    assert sandbox.refusal("schedule", "edit", id, "--base", "mian")["code"] == "BASE_NOT_FOUND"
    assert sandbox.json("schedule", "pause", id)["next_run"] is None
    task = run_now(desk, made)
    assert task.id in sandbox.icode("schedule", "show", id).stdout

    sandbox.json("schedule", "remove", id)
    assert (sandbox.json("schedule", "list"), desk.ids()) == ([], [task.id])
    assert sandbox.refusal("schedule", "run", id)["code"] == "SCHEDULE_NOT_FOUND"
    assert sandbox.json("schedule", "restore", id)["paused"] is True
    assert [run["task"] for run in sandbox.json("schedule", "show", id)["runs"]] == [task.id]


@pytest.mark.parametrize("when", [[], ["--daily", "09:00", "--every", "2"]])
def test_it_takes_exactly_one_cadence(sandbox, when):
    assert sandbox.icode("schedule", "new", "repo", "Do", *when).returncode == 2
