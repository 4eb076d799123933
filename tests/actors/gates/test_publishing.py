"""What must not be pushed, and what must not count as merged."""

import pytest

from protocol.gates import MergeTask, PublishTask, RunGate
from protocol.tasks import EditTask, NewTask, SendToTask
from tests.support.sandbox import eventually


@pytest.mark.parametrize(
    ("more", "code"), [("", "WORKTREE_DIRTY"), ("; run git add . && git commit -m Fix", "UNPUSHED_COMMITS")]
)
def test_work_that_a_merged_pull_request_lacks_keeps_the_task_open(desk, hub, published, poll, more, code):
    desk.call(SendToTask(published.id, f"write fix.txt x{more}"))
    desk.wait(published, situation="review", tries=2)
    hub.merge(1)
    poll()
    assert (desk.refusal(MergeTask(published.id)).code, "#1 was merged" in desk.needs()[0][2]) == (code, True)
    desk.call(PublishTask(published.id))
    assert (desk.call(MergeTask(published.id)).outcome, hub.git("show", "main:fix.txt")) == ("merged", "x")


def test_what_others_added_before_the_merge_is_no_work_left_over(desk, hub, published, poll):
    hub.push(hub.pulls[1].branch, {"shared.txt": "suggested\n"})
    hub.merge(1)
    poll()
    assert desk.show(published).outcome == "merged"


def test_only_the_tasks_own_branch_is_pushed_to(sandbox, desk, hub, repo):
    hub.push("release", {"release.txt": "x\n"})
    sandbox.git(repo, "fetch")
    before, task = hub.git("rev-parse", "release"), desk.reviewed("run git switch release; write a.txt a")
    desk.call(PublishTask(task.id))
    assert (hub.git("rev-parse", "release"), hub.pulls[1].branch[:6]) == (before, "icode/")
    assert sandbox.git(repo, "config", "branch.release.merge") == "refs/heads/release"


def test_imported_commits_may_be_rebased_but_not_dropped(sandbox, desk, hub):
    pull = hub.open_pull("anns", author="ann")
    task = desk.wait(desk.call(NewTask(desk.bench.project().id, "write a.txt a;", pull=pull.number)), stage="review")
    hub.push("main", {"new.txt": "x\n"})
    desk.call(RunGate(task.id, "rebase", wait=True))
    desk.call(PublishTask(task.id))
    sandbox.git(desk.worktree(task), "reset", "--hard", "origin/main")
    (desk.worktree(task) / "other.txt").write_text("x")
    assert desk.refusal(PublishTask(task.id)).code == "PUSH_REJECTED"
    assert hub.git("ls-tree", "--name-only", "anns").split() == ["a.txt", "anns.txt", "new.txt", "shared.txt"]


def test_commits_of_the_base_that_are_on_no_remote_stay_private(sandbox, desk, hub, repo):
    sandbox.git(repo, "commit", "--allow-empty", "-m", "Private")
    task = desk.reviewed()
    assert (desk.refusal(PublishTask(task.id)).code, hub.pulls) == ("UNPUSHED_COMMITS", {})
    sandbox.git(repo, "push", "origin", "main")
    assert desk.call(PublishTask(task.id)).pulls


def test_consent_can_be_withdrawn_while_the_gate_runs(sandbox, desk, hub):
    desk.bench.set(check="until test -e ~/go; do sleep 0.1; done")
    task = desk.planned("write a.txt a")
    eventually(lambda: (gate := desk.show(task).gate) and gate.step == "check", 60)
    desk.call(EditTask(task.id, publish=False))
    (sandbox.home / "go").touch()
    assert (desk.wait(task, stage="review").pulls, hub.git("rev-list", "--count", "--all")) == ([], "1")


def test_only_the_person_replaces_a_closed_pull_request_or_the_plan(desk, hub):
    task = desk.wait(desk.planned("write a.txt a"), stage="review")
    hub.close(1)
    desk.call(SendToTask(task.id, 'write b.txt b; tool set_plan {"plan": "Anything goes"}'))
    assert (desk.wait(task, situation="held").plan, list(hub.pulls)) == (task.plan, [1])
    assert desk.call(RunGate(task.id, wait=True)).pulls[0].request.number == 2


def test_a_merge_is_of_what_was_seen_and_waits_for_checks_to_be_listed(desk, hub):
    hub.ci = None
    task = desk.call(PublishTask(desk.reviewed("run mkdir -p .github/workflows; write .github/workflows/ci.yml x").id))
    assert desk.refusal(MergeTask(task.id)).code == "CI_PENDING"
    hub.ci, seen = "passed", [hub.pulls[1].head]
    (desk.worktree(task) / "late.txt").write_text("x")
    desk.call(PublishTask(task.id))
    assert desk.refusal(MergeTask(task.id, heads=seen)).code == "TREE_CHANGED"
    assert desk.call(MergeTask(task.id, heads=[hub.pulls[1].head])).outcome == "merged"
