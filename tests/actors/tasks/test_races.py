import pytest

from protocol.gates import CompareAttempts, DiffAttempts, PickAttempt
from protocol.landing import Land, Order
from protocol.queue import ShowQueue
from protocol.sessions import ShowSession
from protocol.tasks import AcceptTask, CancelTask, CleanTask, Entrant, NewTask, SendToTask, StartTask
from tests.support import fake_agent
from tests.support.sandbox import eventually


@pytest.fixture
def race(desk):
    desk.setting("harness.terse.command", "sh -c 'echo terse > a.txt' {prompt}")
    desk.setting("harness.broken.command", "sh -c 'exit 3' {prompt}")
    desk.bench.set(check="grep -q terse a.txt")
    return lambda text, *rivals: desk.new(text, rivals=[Entrant(*each.split(":")) for each in rivals])


def statuses(desk, task):
    return [attempt.status for attempt in desk.show(task).attempts]


def test_a_race_is_reviewed_when_all_have_ended_and_one_is_picked(sandbox, desk, race):
    task = race("write a.txt long; write b.txt b; hold", "terse", "broken")
    eventually(lambda: statuses(desk, task) == ["running", "completed", "failed"])
    assert (desk.show(task).stage, desk.needs(), desk.ids()) == ("implementing", [], [task.id])
    desk.bench.kill_core()
    desk.release(task)
    task = desk.wait(task, situation="raced", check="passed")
    assert desk.log(task).count("task.review") == 1
    first, second, _ = compared = desk.call(CompareAttempts(task.id))
    assert [(it.attempt.check, it.files, it.added) for it in compared] == [
        ("failed", 2, 2),
        ("passed", 1, 1),
        ("none", 0, 0),
    ]
    assert first.seconds > 0
    assert eventually(lambda: desk.call(CompareAttempts(task.id))[0].usage).cost == fake_agent.COST
    assert "-long\n+terse\n" in desk.call(DiffAttempts(task.id, "1", second.attempt.id)).text
    assert {desk.refusal(each).code for each in (AcceptTask(task.id), Land(Order([task.id])))} == {"BAD_STATE"}

    assert desk.call(PickAttempt(task.id, "1")).check == "failed"
    picked = desk.call(PickAttempt(task.id, second.attempt.id))
    assert (picked.session, picked.harness, picked.situation) == (second.attempt.session, "terse", "review")
    assert desk.refusal(CleanTask(task.id, others=True)).code == "WORKTREE_DIRTY"
    desk.call(CleanTask(task.id, discard=True, others=True))
    assert [desk.call(ShowSession(it.attempt.session)).state == "removed" for it in compared] == [True, False, True]
    desk.land(task)
    assert (sandbox.root / "repo/a.txt").read_text() == "terse\n"


def test_each_entrant_takes_a_slot_and_a_cancel_ends_them_all(desk, race):
    desk.setting("tasks.slots", 2)
    task = race("hold", "claude:opus", "claude:haiku")
    eventually(lambda: statuses(desk, task) == ["running", "running", "queued"])
    assert (desk.call(ShowQueue()).held, [each.model for each in task.attempts]) == (2, [None, "opus", "haiku"])
    assert desk.call(CancelTask(task.id)).outcome == "cancelled"
    assert (statuses(desk, task), desk.call(ShowQueue()).held) == (["cancelled"] * 3, 0)


def test_a_reply_goes_to_one_entrant_or_to_all(desk, race):
    task = desk.wait(race("write a.txt a", "claude"), situation="raced")
    desk.call(SendToTask(task.id, "write b.txt b", session=task.attempts[1].session))
    desk.wait(task, situation="raced", tries=3)
    desk.call(SendToTask(task.id, "write c.txt c"))
    desk.wait(task, situation="raced", tries=5)
    assert [each.files for each in desk.call(CompareAttempts(task.id))] == [2, 3]


def test_a_race_is_quick_and_in_one_project(desk):
    wanted = NewTask(desk.bench.project().id, "Go", workflow="planned", rivals=[Entrant("claude")])
    assert desk.refusal(wanted).code == "BAD_VALUE"


def test_a_task_waits_until_its_predecessors_are_merged_and_starts_from_their_work(sandbox, desk):
    first, second = desk.reviewed("write a.txt a"), desk.reviewed("write b.txt b")
    after = desk.new("run cat a.txt b.txt > c.txt", after=[first.id, second.id])
    desk.call(AcceptTask(first.id))
    assert ("blocked", after.id, "It waits for “write a.txt a”, which is accepted, but has not landed.") in desk.needs()
    desk.land(first)
    desk.reviewed("write passes.txt it")
    assert (desk.show(after).status, after.id in [task for _, task, _ in desk.needs()]) == ("queued", False)

    # A merge by hand counts too.
    sandbox.git(desk.worktree(second), "add", ".")
    sandbox.git(desk.worktree(second), "commit", "-m", "B")
    desk.call(AcceptTask(second.id))
    sandbox.git(sandbox.root / "repo", "merge", "--no-edit", desk.session(second).branch)
    assert (desk.worktree(desk.wait(after, stage="review")) / "c.txt").read_text() == "a\nb\n"


def test_a_cancelled_predecessor_is_a_need_and_can_be_passed_over(desk):
    first = desk.new("Never", backlog=True)
    after = desk.new("write a.txt a", after=[first.id])
    desk.call(CancelTask(first.id))
    assert desk.needs() == [("blocked", after.id, "It waits for “Never”, which was cancelled.")]
    desk.call(StartTask(after.id))
    desk.wait(after, stage="review")
