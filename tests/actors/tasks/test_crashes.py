"""The core is killed at seeded moments while tasks run, are reworked and are cancelled."""

import json
import random
import subprocess
import time
from pathlib import Path

import apsw
import pytest

from protocol.notifications import ListNotifications
from protocol.sessions import ListSessions
from protocol.tasks import CancelTask, RejectTask
from tests.support.sandbox import eventually

KILLS = 8


@pytest.mark.slow
@pytest.mark.timeout(400)
def test_no_attempt_is_lost_duplicated_or_started_twice(sandbox, desk):
    """Beyond the chaos run: a queue longer than the slots, cancels, and one notification for each review."""
    chance, repo = random.Random(2), desk.bench.project().path
    desk.setting("tasks.slots", 2)
    desk.bench.set(setup="sleep 0.1")
    expected, cancelled = {}, []
    for number in range(KILLS):
        task = desk.new(f"write {number}.txt done; run sleep {chance.random() / 2:.2f}")
        expected[task.id] = (task, [task.instruction])
        ready = desk.ids(groups=["review"])
        if ready and chance.random() < 0.5:
            desk.call(RejectTask(id := chance.choice(ready), f"rework {number}", rework=True))
            expected[id][1].append(f"rework {number}")
        if chance.random() < 0.2:
            cancelled.append(desk.call(CancelTask(desk.new("hold").id)))
        time.sleep(chance.choice([0.01, 0.1, 1.5]) * chance.random())
        assert len(desk.ids(groups=["under_way"])) <= 2
        desk.bench.kill_core()

    for task, prompts in expected.values():
        ended = desk.wait(task, 120, stage="review", summary=f"Finished: {prompts[-1]}")
        assert [attempt.status for attempt in ended.attempts] == ["completed"] * len(prompts)
        assert (desk.prompts(task), desk.session(task).incarnation) == (prompts, 1)
        assert desk.log(task).count("attempt.dispatching") == len(prompts)
    assert [desk.show(task).status for task in cancelled] == ["cancelled"] * len(cancelled)

    sessions = desk.call(ListSessions())
    assert sorted(each.task for each in sessions if each.state == "live") == sorted(expected)
    made = {str(path) for path in sandbox.profile.home.glob("worktrees/*/*") if Path(path).is_dir()}
    assert made == {each.worktree for each in sessions}
    assert len(sandbox.git(repo, "branch", "--list", "icode/*").splitlines()) == len(sessions)
    reviews = sum(len(prompts) for _, prompts in expected.values())
    eventually(lambda: len(desk.call(ListNotifications()).entries) >= reviews)
    told = desk.call(ListNotifications()).entries
    assert [entry.kind for entry in told] == ["review"] * reviews
    assert sorted(entry.task for entry in told if not entry.read) == sorted(expected)


def test_a_cancel_that_a_crash_cuts_short_is_finished_by_the_next_core(sandbox, desk):
    program = sandbox.script("stubborn", "trap '' HUP TERM; touch ready; while :; do sleep 1; done")
    sandbox.config(f'[harness.stubborn]\ncommand = ["{program}", "{{prompt}}"]\n')
    task = desk.wait(desk.new("work", harness="stubborn"), status="running")
    eventually(Path(desk.session(task).worktree, "ready").exists)
    with subprocess.Popen([*sandbox.command, "task", "cancel", task.id], env=sandbox.env, stderr=subprocess.DEVNULL):
        eventually(lambda: "send" not in desk.show(task).actions)
        desk.bench.kill_core()
    desk.wait(task, outcome="cancelled", status="cancelled", tries=1)
    assert sandbox.processes(variable="ICODE_SESSION") == []


def test_a_setup_whose_terminal_was_saved_but_never_started_is_run_again(sandbox, desk):
    desk.bench.set(setup=f"test -e {sandbox.root}/again || sleep 600")
    task = desk.wait(desk.new("write a.txt done"), status="dispatching")
    eventually(lambda: sandbox.processes(argument="600"))
    desk.bench.kill_core()
    sandbox.kill("host")
    (sandbox.root / "again").touch()
    with apsw.Connection(str(sandbox.profile.home / "icode.sqlite")) as db:
        db.execute("UPDATE sessions SET state = 'exited', run = ? WHERE id LIKE 'trm%'", (json.dumps({}),))
    db.close()
    desk.wait(task, stage="review", tries=1)
