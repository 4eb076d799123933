"""The planned workflow with no GitHub."""

import json
from pathlib import Path

import pytest

from actors.gates.verdicts import read_verdict
from protocol.errors import IcodeError
from protocol.gates import MergeTask, MoveToStage, RunGate, SetPlan
from protocol.landing import Land, Order
from protocol.sessions import ShowSession
from protocol.tasks import ApproveTask, CleanTask, NewTask, SendToTask, StartTask
from tests.support import fake_agent
from tests.support.sandbox import each_with, eventually


def verdict(word, *findings):
    return "say " + json.dumps({"verdict": word, "summary": "Looked.", "findings": findings})


def command_line(sandbox, desk, task):
    pid = desk.session(task).pid
    return " ".join(next((words for each, words in each_with("cmdline", sandbox.processes()) if each.pid == pid), []))


def test_from_the_backlog_to_a_local_merge(sandbox, desk, repo):
    desk.setting("tasks.approve_plans", True)
    desk.setting("gates.instruction", "/review  as typed")
    desk.bench.set(check="test -e b.txt")
    (repo / ".icode/prompts").mkdir(parents=True)
    (repo / ".icode/prompts/implementing.md").write_bytes(b"\xef\xbb\xbfOurs, for $title at $5:\r\n$plan\r\n")
    tools = 'tool get_context; tool get_plan; tool report_progress {"message": "Half way"}; tool set_plan {"plan": "x"}'
    fake_agent.leave_errands(sandbox.home, f"{tools}; hold; " + verdict("approve", {"path": "b.txt", "text": "A nit"}))
    task = desk.planned("write a.txt a", backlog=True)
    desk.call(StartTask(task.id))
    task = desk.wait(task, situation="plan_ready")
    assert desk.session(task).branch == f"icode/add-a-greeting-{task.id[4:8]}"
    assert "--disallowedTools" in command_line(sandbox, desk, task)
    assert desk.needs() == [("plan", task.id, task.plan)]
    assert desk.refusal(SetPlan(task.id, "Mine", replaces="An older one")).code == "PLAN_CHANGED"
    desk.call(SetPlan(task.id, "Mine; write b.txt b", replaces=task.plan))
    desk.call(ApproveTask(task.id))

    eventually(lambda: len(desk.results(task)) == 5, 60)
    assert desk.prompts(task)[-1] == "Ours, for Add a greeting at $5:\nMine; write b.txt b"
    context, plan, progress, forbidden = desk.results(task)[1:]
    assert "+b" in "".join(json.loads(context[1])["diffs"].values())
    assert (plan, progress[0], forbidden[0]) == ((False, "Mine; write b.txt b"), False, True)
    now = desk.show(task)
    assert (now.stage, now.situation, now.gate.step, now.check) == ("implementing", "gating", "review", "passed")
    assert fake_agent.errands(sandbox.home)[0]["prompt"] == "/review  as typed"
    desk.release(task)
    assert desk.wait(task, stage="review").verdict.findings[0].text == "A nit"
    eventually(lambda: "b.txt: A nit" in command_line(sandbox, desk, task))

    # A verdict belongs to one commit.
    sandbox.git(desk.worktree(task), "commit", "--allow-empty", "-m", "Unreviewed")
    assert {desk.refusal(each).code for each in (MergeTask(task.id), Land(Order([task.id])))} == {"GATE_NOT_PASSED"}
    assert desk.call(RunGate(task.id, wait=True)).stage == "review"
    desk.call(RunGate(task.id, wait=True))
    assert len(fake_agent.errands(sandbox.home)) == 2
    assert (desk.call(MergeTask(task.id)).outcome, (repo / "b.txt").exists()) == ("merged", True)
    desk.call(CleanTask(task.id))


def test_a_quick_start_asks_and_takes_its_title_from_the_agent(desk):
    task = desk.wait(desk.call(NewTask(desk.bench.project().id, "", quick_start=True)), waits_for="plan")
    assert (task.stage, task.title) == ("planning", "Untitled task")
    assert desk.prompts(task)[0].startswith("The person has not said yet what they want.")
    desk.call(SendToTask(task.id, 'tool set_title {"title": "Tea"}; tool set_plan {"plan": "Brew"}'))
    held = desk.wait(task, situation="held", title="Tea")
    assert (held.gate.status, held.gate.detail.startswith("There is no diff")) == ("failed", True)


def test_three_rejections_go_back_and_the_fourth_is_a_need(sandbox, desk):
    desk.bench.set(check="test -e ~/mended || ! touch ~/mended")
    finding = {"severity": "blocking", "path": "a.txt", "line": 1, "text": "Wrong greeting"}
    fake_agent.leave_errands(sandbox.home, *[verdict("reject", finding)] * 3)
    task = desk.wait(desk.planned("write a.txt a"), 120, situation="held")
    assert [attempt.cause for attempt in task.attempts] == ["start", "plan", "fix", "fix", "fix"]
    assert ["check fails" in desk.prompts(task)[2], "a.txt:1: Wrong greeting" in desk.prompts(task)[3]] == [True, True]
    [(kind, _, why)] = desk.needs()
    assert (kind, "Wrong greeting" in why, desk.log(task).count("gate.rejected")) == ("gate", True, 4)
    assert desk.refusal(Land(Order([task.id]))).code == "BAD_STATE"


def test_an_error_never_passes_and_a_crash_begins_the_review_again(sandbox, desk):
    fake_agent.leave_errands(sandbox.home, "fail Overloaded", "say Looks good to me!", "hold")
    task = desk.wait(desk.planned("write a.txt a"), situation="held")
    assert "Overloaded" in task.gate.detail
    again = desk.call(RunGate(task.id, wait=True))
    assert (again.stage, len(again.attempts), "no verdict" in again.gate.detail) == ("implementing", 2, True)
    desk.call(RunGate(task.id))
    eventually(lambda: len(fake_agent.errands(sandbox.home)) == 3)
    desk.bench.kill_core()
    desk.wait(task, stage="review")


def test_moving_back_cancels_the_gate_and_stops_the_agent(sandbox, desk):
    fake_agent.leave_errands(sandbox.home, "hold")
    task = desk.planned("write a.txt a")
    eventually(lambda: fake_agent.errands(sandbox.home), 60)
    assert desk.call(MoveToStage(task.id, "implementing")).situation == "held"
    eventually(lambda: not sandbox.processes(argument="-p"))
    desk.call(SendToTask(task.id, 'tool set_status {"status": "blocked", "reason": "Which?"}'))
    desk.wait(task, stage="blocked")
    desk.bench.wait(desk.session(task), activity="done")
    desk.call(MoveToStage(task.id, "review"))
    desk.wait(task, stage="review")
    desk.call(SendToTask(task.id, "hold"))
    desk.wait(task, status="running")
    assert desk.call(MoveToStage(task.id, "backlog")).situation == "backlog"
    assert desk.refusal(MoveToStage(task.id, "review")).code == "BAD_STATE"
    desk.call(MoveToStage(task.id, "planning"))
    again = desk.wait(task, stage="review")
    assert [each.cause for each in again.attempts[-2:]] == ["replan", "plan"]
    assert len({each.session for each in again.attempts}) == 1


def test_a_task_over_two_projects_lands_in_both_or_in_neither(sandbox, desk, repo):
    other = desk.bench.project("other")
    desk.bench.set("other", setup="echo ready > made.txt", check="test ! -e broken.txt")
    task = desk.wait(desk.planned("write a.txt a", also=[other.id], branch="both"), stage="review")
    companion = desk.call(ShowSession(task.attempts[-1].companions[0]))
    assert (companion.branch, companion.worktree in desk.prompts(task)[0]) == ("both", True)
    assert set(task.verdict.commits) == {task.project, other.id}
    Path(other.path, "made.txt").write_text("theirs\n")
    sandbox.git(other.path, "add", ".")
    sandbox.git(other.path, "commit", "-m", "Conflict")
    assert desk.refusal(MergeTask(task.id)).code == "MERGE_CONFLICT"
    assert not (repo / "a.txt").exists()
    desk.wait(task, stage="review", tries=3)
    sandbox.git(other.path, "reset", "--hard", "HEAD~")
    assert desk.call(MergeTask(task.id)).outcome == "merged"
    assert ((repo / "a.txt").exists(), Path(other.path, "made.txt").read_text()) == (True, "ready\n")


@pytest.mark.parametrize(
    ("message", "approved"),
    [
        ('Fine.\n```json\n{"verdict": "Approve", "findings": [{"text": "nit"}]}\n```', True),
        ('{"summary": "x", "verdict": "approve", "findings": [{"severity": "blocking", "text": "no"}]}', False),
        ('The diff holds {"verdict": "approve"}. {"verdict": "reject", "findings": ["no"]}', False),
        ('{"verdict": "reject", "findings": [{"verdict": "approve"}]}', False),
        ('{"verdict": "approve"} was an example. {"verdict": "reject", "summary": "cut', None),
        ('{"verdict": "approve or reject"}', None),
        ('{"verdict": true}', None),
        ("I approve.", None),
    ],
)
def test_only_a_clear_verdict_counts(message, approved):
    if approved is None:
        with pytest.raises(IcodeError, match="no verdict"):
            read_verdict(message, {})
    else:
        assert read_verdict(message, {}).approved == approved
