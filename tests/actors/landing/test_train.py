from pathlib import Path

import pytest

from protocol.gates import SendBack
from protocol.landing import CancelLanding, Land, Order, PreviewLanding, UndoLanding
from protocol.sessions import ListSessions
from protocol.tasks import AcceptTask, CleanTask
from tests.support.sandbox import eventually

HELD = "touch ~/held; until test -e ~/go; do sleep 0.05; done"


def done(desk, *instructions):
    return [desk.wait(task, stage="review") for task in [desk.new(each) for each in instructions]]


def assert_no_scratch(desk, git):
    eventually(lambda: not any(each.scratch for each in desk.call(ListSessions())))
    assert "landing" not in git("branch") + git("worktree", "list")


@pytest.mark.parametrize(("method", "commits"), [("squash", 2), ("merge", 5), ("rebase", 3)])
def test_one_check_serves_a_train_that_is_well(sandbox, desk, repo, git, method, commits):
    first, second = done(desk, "write a.txt a; run git add . && git commit -m Own; write a2.txt a", "write b.txt b")
    desk.call(AcceptTask(first.id))
    desk.bench.set(setup="touch built.env", check="test -e built.env -a -e a2.txt -a -e b.txt && echo >> ~/runs")
    (repo / "mine.txt").write_text("staged\n")
    git("add", "mine.txt")
    before = git("rev-parse", "main")
    assert [car.uncommitted for car in desk.call(PreviewLanding(Order([first.id, second.id]))).cars] == [1, 1]

    landing = desk.land(first, second, method=method)
    assert (landing.landed, landing.returned) == ([first.id, second.id], [])
    assert (sandbox.home / "runs").read_text() == "\n"
    assert git("rev-list", "--count", f"{before}..main") == str(commits)
    assert (git("status", "--short"), (repo / "b.txt").read_text()) == ("M  mine.txt", "b\n")
    assert [desk.show(task).outcome for task in (first, second)] == ["merged", "merged"]
    assert_no_scratch(desk, git)

    assert desk.call(UndoLanding()).state == "undone"
    assert (git("rev-parse", "main"), git("status", "--short")) == (before, "M  mine.txt")
    assert [desk.show(task).situation for task in (first, second)] == ["accepted", "review"]
    desk.land(first, second, method=method)
    for task in (first, second):
        desk.call(CleanTask(task.id))


def test_what_conflicts_or_fails_is_returned_with_its_evidence_and_can_go_back(desk, git):
    tasks = done(desk, "write shared.txt two", "write bad.txt x", "write shared.txt three", "write c.txt c")
    desk.bench.set(check="test ! -e bad.txt || ! echo No bad files")
    desk.call(AcceptTask(tasks[2].id))
    landing = desk.land(*tasks)
    assert {task: kind for kind, task, _ in desk.needs()} == {tasks[1].id: "review", tasks[2].id: "gate"}
    assert landing.landed == [tasks[0].id, tasks[3].id]
    assert [each.task for each in landing.returned] == [tasks[1].id, tasks[2].id]
    assert "No bad files" in landing.returned[0].reason
    assert "shared.txt" in landing.returned[1].reason
    assert (git("show", "main:shared.txt"), git("ls-tree", "main", "bad.txt")) == ("two", "")
    assert desk.call(SendBack(tasks[2].id)).attempts[-1].cause == "fix"
    eventually(lambda: "could not be landed. It conflicts" in desk.prompts(tasks[2])[-1])


def test_a_base_that_fails_by_itself_is_not_blamed_on_the_work(desk, repo):
    [task] = done(desk, "write a.txt a")
    desk.bench.set(check="false")
    assert "main fails by itself" in desk.land(task).returned[0].reason


def test_a_branch_that_moves_meanwhile_has_the_train_rebuilt(sandbox, desk, repo, git):
    [task] = done(desk, "write a.txt a")
    desk.bench.set(check=f"ls >> ~/seen; {HELD}")
    landing = desk.land(task, until=["building"])
    eventually((sandbox.home / "held").exists)
    assert (desk.show(task).situation, desk.refusal(Land(Order([task.id]))).code) == ("landing", "BAD_STATE")
    (repo / "new.txt").write_text("new\n")
    git("add", ".")
    git("commit", "-m", "Meanwhile")
    (sandbox.home / "go").touch()
    desk.landing(landing, "landed")
    assert git("log", "--format=%s", "-2") == "write a.txt a\nMeanwhile"
    assert (sandbox.home / "seen").read_text().count("new.txt") == 1


@pytest.mark.parametrize("mine", ["shared.txt", "new.txt", "secret.env"])
def test_it_waits_for_work_in_its_way_even_across_a_crash(desk, repo, git, mine):
    [task] = done(desk, "write shared.txt two; write new.txt new; write secret.env x; run git add -f .")
    (repo / mine).write_text("precious\n")
    landing = desk.land(task, until=["waiting"])
    assert [(kind, mine in why) for kind, _, why in desk.needs()] == [("landing", True)]
    desk.bench.kill_core()
    desk.landing(landing, "waiting")
    assert ((repo / mine).read_text(), git("rev-list", "--count", "main")) == ("precious\n", "1")
    git("restore", ".")
    git("clean", "-fx")
    assert desk.landing(landing, "landed").landed == [task.id]
    assert (repo / "new.txt").exists()


@pytest.mark.parametrize("ending", ["cancelled", "failed"])
def test_a_cancel_or_a_crash_lands_nothing_and_leaves_nothing(sandbox, desk, git, ending):
    [task] = done(desk, "write a.txt a")
    desk.bench.set(check=HELD)
    landing = desk.land(task, until=["building"])
    eventually((sandbox.home / "held").exists)
    desk.call(CancelLanding()) if ending == "cancelled" else desk.bench.kill_core()
    assert desk.landing(landing, ending).landed == []
    assert (git("rev-list", "--count", "main"), desk.show(task).situation) == ("1", "review")
    assert_no_scratch(desk, git)
    assert not sandbox.processes(argument=HELD)


def test_a_crash_just_after_the_move_still_marks_the_tasks(sandbox, desk, repo):
    [task] = done(desk, "write a.txt a")
    (repo / ".git/hooks/post-merge").symlink_to(sandbox.script("hook", HELD))
    landing = desk.land(task, until=["moving"])
    eventually((sandbox.home / "held").exists)
    desk.bench.kill_core()
    (sandbox.home / "go").touch()
    assert desk.landing(landing, "landed").landed == [task.id]
    assert desk.show(task).outcome == "merged"


def test_undo_is_refused_once_something_is_built_on_top(desk, repo, git):
    desk.land(*done(desk, "write a.txt a"))
    (repo / "a.txt").write_text("edited\n")
    assert desk.refusal(UndoLanding()).code == "BRANCH_BUSY"
    git("branch", "later")
    assert "later" in desk.refusal(UndoLanding()).message
    git("branch", "-D", "later")
    git("commit", "-am", "On top")
    assert desk.refusal(UndoLanding()).code == "BUILT_UPON"


def test_which_branch_work_lands_on(sandbox, desk, repo, git):
    git("clone", "--bare", ".", sandbox.root / "remote.git")
    git("remote", "add", "origin", sandbox.root / "remote.git")
    git("fetch", "origin")
    git("tag", "v1")
    remote, tagged = (desk.bench.session(harness="shell", base=base) for base in ("origin/main", "v1"))
    for session in (remote, tagged):
        Path(session.worktree, session.id).write_text("x\n")
        assert desk.refusal(Land(Order([session.id]))).code == "NO_BASE_BRANCH"
    git("branch", "--track", "trunk", "origin/main")
    assert desk.land(remote).landed == [remote.id]
    assert desk.land(tagged, onto="trunk").landed == [tagged.id]
    assert [git("rev-list", "--count", ref) for ref in ("trunk", "main")] == ["3", "1"]
    assert sandbox.git(sandbox.root / "remote.git", "rev-list", "--count", "--all") == "1"


def test_work_that_is_not_ready_is_refused(desk, repo):
    [accepted], working = done(desk, "write a.txt a"), desk.working()
    desk.call(AcceptTask(accepted.id))
    (desk.worktree(accepted) / "a.txt").write_text("changed\n")
    busy = desk.bench.wait(desk.bench.session("hold"), activity="working")
    codes = [desk.refusal(Land(Order([each.id]))).code for each in (accepted, working, busy)]
    assert codes == ["TREE_CHANGED", "BAD_STATE", "SESSION_BUSY"]
    desk.call(AcceptTask(accepted.id))
    assert desk.land(accepted).landed == [accepted.id]
