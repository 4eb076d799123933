"""Slots, order, the pause and usage limits, in a running core."""

from datetime import timedelta

from protocol.attention import ReadTaskLog
from protocol.notifications import ListNotifications
from protocol.projects import AddProject, RemoveProject
from protocol.queue import MoveTask, PauseQueue, ResumeQueue, ShowQueue
from protocol.settings import SetSetting
from protocol.tasks import ArchiveFinished, ArchiveTask, CancelTask, SendToTask, StartTask
from tests.support.sandbox import eventually


def limit(desk):
    [found] = eventually(lambda: desk.call(ShowQueue()).limits)
    return found


def test_a_waiting_attempt_holds_its_slot_and_a_decision_holds_none(desk):
    desk.setting("tasks.slots", 1)
    first, second = desk.wait(desk.new("ask Why?"), status="waiting"), desk.new("hold")
    assert (desk.show(second).status, desk.call(ShowQueue()).held) == ("queued", 1)
    desk.bench.type(desk.session(first), "\r")
    desk.wait(second, status="running")
    third = desk.new("three")
    desk.call(SendToTask(first.id, "reply"))
    assert desk.ids(groups=["queued"]) == [first.id, third.id]
    desk.setting("tasks.slots", 2)
    desk.wait(third, stage="review")
    assert [desk.refusal(SetSetting("tasks.slots", bad)).code for bad in ("0", "33", "x")] == ["BAD_VALUE"] * 3


def test_other_projects_pass_one_that_is_at_its_own_limit(desk):
    desk.bench.set(slots="1")
    desk.working()
    held = desk.new("second")
    desk.reviewed(project="other")
    assert desk.show(held).status == "queued"


def test_the_pause_and_the_order_outlast_the_core(desk):
    desk.setting("tasks.slots", 1)
    desk.call(PauseQueue())
    one, two, kept = desk.new("hold"), desk.new("hold"), desk.new("hold", backlog=True)
    assert (kept.stage, kept.status) == ("backlog", None)
    desk.call(StartTask(kept.id))
    desk.call(MoveTask(kept.id, before=one.id))
    desk.bench.kill_core()
    assert desk.ids(groups=["queued"]) == [kept.id, one.id, two.id]
    desk.call(ResumeQueue())
    desk.wait(kept, status="running")
    assert desk.ids(groups=["queued"]) == [one.id, two.id]


def test_a_limit_holds_its_harness_alone_until_the_person_lifts_it(sandbox, desk):
    sandbox.config('[harness.mine]\ncommand = ["true", "{prompt}"]\n')
    limited = desk.wait(desk.new("limit 1"), status="waiting", waits_for="limited")
    held = desk.new("later")
    assert desk.bench.show(desk.session(limited)).activity == "limited"
    other = desk.reviewed(harness="mine")
    assert [(kind, id) for kind, id, _ in desk.needs()] == [("limited", limited.id), ("review", other.id)]
    desk.setting("tasks.resume_stagger", 0)
    desk.bench.kill_core()
    assert (desk.show(held).status, limit(desk).resuming_at) == ("queued", None)

    desk.call(ResumeQueue("claude"))
    desk.wait(limited, stage="review", tries=1)
    desk.wait(held, stage="review")
    assert desk.prompts(limited) == ["limit 1", "Continue with the task."]


def test_a_limit_outlasts_the_task_that_met_it(desk):
    task = desk.wait(desk.new("limit 0"), waits_for="limited")
    desk.call(CancelTask(task.id))
    desk.call(ArchiveTask(task.id))
    assert [(kind, id) for kind, id, _ in desk.needs()] == [("limited", None)]
    [entry] = eventually(lambda: desk.call(ListNotifications()).entries)
    assert (entry.address, entry.read) == ("/tasks", False)


def test_if_asked_to_it_resumes_at_the_reset_one_by_one_even_after_a_restart(desk):
    desk.setting("tasks.resume_stagger", 2)
    tasks = [desk.working("hold; limit 4") for _ in range(2)]
    for task in tasks:
        desk.release(task)
    for task in tasks:
        desk.wait(task, waits_for="limited")
    resets_at = limit(desk).resets_at
    desk.setting("tasks.resume_after_limit", "true")  # only now, or a slow machine would miss their waiting
    assert "limited" not in [kind for kind, _, _ in desk.needs()]
    desk.bench.kill_core()

    for task in tasks:
        desk.wait(task, stage="review", tries=1)
        assert desk.prompts(task)[1:] == ["Continue with the task."]
    logs = (desk.call(ReadTaskLog(task.id)) for task in tasks)
    first, second = sorted(max(event.at for event in log if event.kind == "attempt.running") for log in logs)
    assert resets_at <= first <= second - timedelta(seconds=1.9)


def test_the_tasks_of_a_removed_project_rest_and_come_back(desk):
    desk.call(PauseQueue())
    task, project = desk.new("one"), desk.bench.project()
    desk.call(CancelTask(desk.new("finished").id))
    desk.call(RemoveProject(project.id))
    desk.call(ResumeQueue())
    assert desk.ids() == desk.call(ArchiveFinished()) == []
    desk.reviewed(project="other")
    desk.call(AddProject(project.path))
    desk.wait(task, stage="review", tries=1)
