"""What ends an attempt, what makes it wait, and what starts the next."""

from pathlib import Path

import psutil

from protocol.queue import PauseQueue, ResumeQueue
from protocol.sessions import SleepSession, StopSession
from protocol.system import RestartHost
from protocol.tasks import AcceptTask, CancelTask, EditTask, NewTask, RejectTask, RetryTask, SendToTask
from tests.support.sandbox import eventually
from tests.support.workbench import DETACHED_SLEEP


def custom(desk, script):
    """A harness that reports nothing but its exit code."""
    program = desk.bench.sandbox.script("plain", script)
    desk.bench.sandbox.config(f'[harness.plain]\ncommand = ["{program}", "{{prompt}}"]\n')
    return "plain"


def test_a_turn_that_ends_well_brings_the_task_to_review_with_the_last_message(desk):
    task = desk.reviewed("write a.txt hello")
    assert (task.status, task.summary, task.outcome) == ("completed", "Finished: write a.txt hello", None)
    assert Path(desk.session(task).worktree, "a.txt").read_text() == "hello\n"
    assert desk.session(task).task == task.id
    assert desk.needs() == [("review", task.id, "Finished: write a.txt hello")]
    log = desk.log(task)
    assert log[:3] == ["task.created", "attempt.queued", "attempt.dispatching"]
    assert log[-2:] == ["attempt.completed", "task.review"]


def test_a_dialog_makes_it_wait_and_is_one_need(desk):
    task = desk.wait(desk.new("permit make"), status="waiting", waits_for="dialog")
    assert [(kind, id) for kind, id, _ in desk.needs()] == [("permission", task.id)]
    desk.bench.type(desk.session(task), "\r")
    desk.wait(task, stage="review", tries=1)


def test_an_interrupt_completes_nothing_and_the_next_prompt_belongs_to_the_same_attempt(desk):
    task = desk.wait(desk.new("permit make"), waits_for="dialog")
    desk.bench.type(desk.session(task), "\x1b")
    desk.wait(task, status="running", waits_for="interrupted")
    assert [kind for kind, _, _ in desk.needs()] == ["interrupted"]
    desk.bench.type(desk.session(task), "go on\r")
    desk.wait(task, stage="review", tries=1, summary="Finished: go on")


def test_a_failed_turn_and_a_failed_process_fail_the_attempt(desk):
    turn, process = desk.new("fail No credit"), desk.new("exit 3")
    assert desk.wait(turn, status="failed", stage="implementing").summary == "No credit"
    assert desk.wait(process, status="failed").summary == "Claude Code exited with code 3."
    assert sorted(kind for kind, _, _ in desk.needs()) == ["failed", "failed"]


def test_a_harness_without_reports_is_judged_by_its_exit_code(desk):
    harness = custom(desk, 'echo "$1" >> told.txt; [ "$1" != bad ]')
    good, bad = desk.new("good", harness=harness), desk.new("bad", harness=harness)
    desk.wait(good, stage="review")
    desk.wait(bad, status="failed", summary="plain exited with code 1.")
    desk.call(RejectTask(good.id, "Shorter, please", rework=True))
    desk.wait(good, stage="review", tries=2)
    told = Path(desk.session(good).worktree, "told.txt").read_text()
    assert told.startswith("good\ngood\n")  # it cannot resume, so it hears the instruction again
    assert told.endswith("Shorter, please\n")


def test_a_failed_setup_fails_it_and_going_on_runs_the_setup_again(desk):
    flag = desk.bench.sandbox.home / "mended"
    desk.bench.set(setup=f"test -e {flag}")
    task = desk.wait(desk.new("write a.txt 1"), status="failed")
    assert [kind for kind, _, _ in desk.needs()] == ["setup_failed"]
    flag.touch()
    desk.call(RetryTask(task.id, same_checkout=True))
    assert desk.wait(task, stage="review", tries=2).session == task.session
    assert desk.prompts(task) == ["write a.txt 1"]


def test_a_base_that_has_gone_fails_that_task_alone_and_a_retry_can_name_another(sandbox, desk):
    project = desk.bench.project()
    assert desk.refusal(NewTask(project.id, "one", base="topic")).code == "BASE_NOT_FOUND"
    sandbox.git(project.path, "branch", "topic")
    desk.call(PauseQueue())
    bad, good = desk.new("one", base="topic"), desk.new("two")
    desk.call(SendToTask(bad.id, "and keep the API"))
    sandbox.git(project.path, "branch", "--delete", "topic")
    desk.call(ResumeQueue())
    assert "topic" in desk.wait(bad, status="failed").summary
    assert "continue" not in desk.show(bad).actions
    desk.wait(good, stage="review")

    sandbox.json("task", "retry", bad.id, "--base", "main")
    desk.wait(bad, stage="review", base="main")
    assert desk.prompts(bad) == ["one\n\nand keep the API"]


def test_a_message_that_nothing_can_confirm_is_named_in_the_summary(desk):
    task = desk.wait(desk.new("work", harness=custom(desk, "read _")), status="running")
    desk.call(SendToTask(task.id, "also the docs"))
    assert "may have missed your message" in desk.wait(task, stage="review").summary


def test_work_without_a_prompt_neither_ends_a_block_nor_begins_an_attempt(desk):
    blocked = desk.wait(desk.new('tool set_status {"status": "blocked", "reason": "Why?"}'), stage="blocked")
    for task in (blocked, desk.reviewed()):
        session = desk.bench.wait(desk.session(task), activity="done", checkpoints_taken=2)
        desk.bench.type(session, "/compact\r")
        desk.bench.wait(session, checkpoints_taken=3)
        desk.bench.type(session, "go on\r")
        desk.wait(task, stage="review", summary="Finished: go on", tries=1 if task is blocked else 2)


def test_a_reply_and_rework_continue_the_session_in_new_attempts(desk):
    task = desk.reviewed("first")
    desk.call(SendToTask(task.id, "second"))
    desk.wait(task, stage="review", tries=2, summary="Finished: second")
    desk.call(RejectTask(task.id, "third", rework=True))
    after = desk.wait(task, stage="review", tries=3, summary="Finished: third")
    assert [(each.cause, each.session) for each in after.attempts] == [
        (cause, task.session) for cause in ("start", "reply", "rework")
    ]
    assert after.attempts[0] == task.attempts[0]
    assert desk.prompts(task) == ["first", "second", "third"]


def test_a_message_to_a_working_agent_extends_the_attempt(desk):
    task = desk.working()
    desk.call(SendToTask(task.id, "and this"))
    desk.release(task)
    desk.wait(task, stage="review", tries=1, summary="Finished: and this")


def test_a_typed_prompt_starts_an_attempt_at_once_even_over_the_limit(desk):
    desk.setting("tasks.slots", 1)
    task = desk.reviewed()
    other = desk.working()
    desk.bench.type(desk.session(task), "hold\r")
    assert desk.wait(task, status="running", stage="implementing", tries=2).attempts[-1].cause == "typed"
    assert desk.show(other).status == "running"
    desk.release(task)
    desk.wait(task, stage="review", tries=2, summary="Finished: hold")


def test_a_retry_gets_a_fresh_checkout_and_puts_the_earlier_agent_to_sleep(desk):
    task = desk.wait(desk.new("write a.txt 1; fail Broken"), status="failed")
    earlier = desk.session(task)
    desk.call(RetryTask(task.id))
    assert desk.wait(task, status="failed", tries=2).session != earlier.id
    desk.bench.wait(earlier, state="asleep")
    assert Path(earlier.worktree, "a.txt").exists()
    assert desk.ids() == [task.id]
    assert len(desk.needs()) == 1


def test_going_on_resumes_the_conversation_of_an_agent_that_has_ended(desk):
    task = desk.wait(desk.new("write a.txt 1; exit 2"), status="failed")
    conversation = desk.session(task).conversation
    desk.call(RetryTask(task.id, same_checkout=True))
    desk.wait(task, stage="review", tries=2, session=task.session)
    assert desk.session(task).conversation == conversation
    assert desk.prompts(task)[1:] == ["Continue with the task."]


def test_a_conversation_that_is_gone_is_begun_again_with_the_instruction(desk):
    task = desk.reviewed("Tidy up")
    session = desk.call(SleepSession(task.session))
    (desk.bench.sandbox.home / ".claude" / session.conversation).unlink()
    desk.call(SendToTask(task.id, "More"))
    desk.wait(task, stage="review", tries=2)
    _, again = desk.prompts(task)
    assert again.startswith("Tidy up")
    assert again.endswith("More")


def test_cancel_ends_the_process_tree_and_keeps_the_worktree(desk):
    task = desk.working("write a.txt 1; run sleep 600")
    session = desk.session(task)
    (child,) = eventually(lambda: [p for p in psutil.Process(session.pid).children(True) if p.name() == "sleep"])
    cancelled = desk.call(CancelTask(task.id))
    assert (cancelled.status, cancelled.outcome, cancelled.stage) == ("cancelled", "cancelled", "done")
    assert not psutil.pid_exists(session.pid)
    assert not child.is_running() or child.status() == "zombie"
    assert Path(session.worktree, "a.txt").exists()
    assert (desk.needs(), desk.ids("history")) == ([], [task.id])


def test_cancel_also_ends_what_a_failed_agent_has_left_and_its_run_command(sandbox, desk):
    desk.bench.set(run="sleep 602")
    task = desk.wait(desk.new(f"run {DETACHED_SLEEP}; exit 1"), status="failed")
    sandbox.json("session", "run", task.session)
    eventually(lambda: sandbox.processes(argument="600") and sandbox.processes(argument="602"))
    desk.call(CancelTask(task.id))
    assert sandbox.processes(variable="ICODE_SESSION") == []


def test_cancel_does_not_wait_for_a_slow_setup_or_checkout(desk):
    desk.bench.set(setup="sleep 600")
    task = desk.new("one")
    eventually(lambda: desk.show(task).session and desk.session(task).terminals)
    assert desk.call(CancelTask(task.id)).status == "cancelled"

    started = desk.bench.sandbox.home / "started"
    hook = Path(desk.bench.project().path, ".git/hooks/post-checkout")
    hook.write_text(f"#!/bin/sh\ntouch {started}; sleep 600\n")
    hook.chmod(0o755)
    task = desk.new("two")
    eventually(started.exists)
    assert desk.call(CancelTask(task.id)).status == "cancelled"


def test_a_stopped_session_fails_the_attempt_and_a_sleeping_one_waits(desk):
    stopped, asleep = desk.working(), desk.working()
    desk.call(StopSession(stopped.session))
    desk.call(SleepSession(asleep.session))
    desk.wait(stopped, status="failed", summary="Its session was stopped.")
    desk.wait(asleep, status="waiting", waits_for="asleep")
    desk.call(SendToTask(asleep.id, "finish"))
    desk.wait(asleep, stage="review", tries=1)


def test_the_end_of_the_host_fails_what_ran_and_leaves_what_awaits_review(desk):
    done, running = desk.reviewed(), desk.working()
    desk.call(RestartHost(confirmed=True))
    assert "terminal host" in desk.wait(running, status="failed").summary
    assert desk.call(AcceptTask(done.id)).outcome == "accepted"


def test_a_planned_task_waits_while_it_has_no_plan(desk):
    task = desk.wait(desk.new("Think", workflow="planned"), status="waiting", waits_for="plan", stage="planning")
    assert [(kind, id) for kind, id, _ in desk.needs()] == [("blocked", task.id)]


def test_the_session_takes_the_tasks_title(desk):
    task = desk.reviewed("Fix the login\nIt fails on Mondays.")
    assert desk.session(task).title == "Fix the login"
    desk.call(EditTask(task.id, title="Login"))
    desk.bench.wait(desk.session(task), title="Login")


def test_a_harness_that_cannot_save_a_plan_is_refused_a_planned_task(sandbox, desk):
    sandbox.config('[harness.tool]\ncommand = ["echo", "{prompt}"]\n')
    wanted = NewTask(desk.bench.project().id, "Think", harness="tool", workflow="planned")
    assert "saves a plan" in desk.refusal(wanted).message
