"""Tasks on GitHub, through the real gh."""

import threading

from protocol.gates import MergeTask, PublishTask, RunGate, SendBack
from protocol.inbox import ClosePull, ReadInbox
from protocol.landing import Land, Order
from protocol.tasks import CancelTask, CleanTask, NewTask, StartTask
from tests.support import fake_agent
from tests.support.sandbox import eventually


def gate_says(desk, task, text):
    return eventually(lambda: (gate := desk.show(task).gate) and text in gate.detail, 60)


def test_the_gate_waits_for_green_ci_and_takes_no_error_for_it(sandbox, desk, github, hub):
    desk.setting("github.poll", 1)
    hub.ci = "pending"
    hub.issue(7, "No greeting", "See @/etc/passwd", ["bug"])
    task = desk.planned("write a.txt a", issue=7)
    assert (task.issue.labels, "> See @ /etc/passwd" in task.instruction) == (["bug"], True)
    gate_says(desk, task, "waits for tests")
    pull = hub.pulls[8]
    assert (pull.branch, pull.body.startswith("Closes #7.\n\nSteps")) == (f"7-add-a-greeting-{task.id[4:8]}", True)
    for github.failing, told in (("401", "signed"), ("rate limit", "limit")):
        gate_says(desk, task, told)
    pull.checks, github.failing = [hub.check("unit", "failed", log="Expected 4")], None
    eventually(lambda: "> Expected 4" in desk.prompts(task)[-1], 60)
    assert fake_agent.errands(sandbox.home) == []
    pull.checks = [hub.status("legacy", "passed")]
    if desk.wait(task, status="completed").situation == "held":  # it was quicker than this test
        desk.call(RunGate(task.id))
    desk.wait(task, stage="review")

    assert desk.refusal(Land(Order([task.id]))).code == "PULL_REQUEST_OPEN"
    hub.push("main", {"other.txt": "x\n"})
    desk.call(RunGate(task.id, "rebase", wait=True))
    assert desk.refusal(MergeTask(task.id)).code == "UNPUSHED_COMMITS"
    desk.call(RunGate(task.id, wait=True))
    assert (desk.call(MergeTask(task.id, "rebase")).outcome, pull.merged_by) == ("merged", "rebase")
    assert (list(hub.pulls), hub.git("show", "main:a.txt")) == ([8], "a")
    desk.call(CleanTask(task.id))


def test_without_consent_nothing_is_pushed(desk, hub):
    task = desk.wait(desk.planned("write a.txt a", publish=False), stage="review")
    assert desk.call(MergeTask(task.id)).outcome == "merged"
    assert (hub.pulls, hub.git("rev-list", "--count", "--all")) == ({}, "1")


def test_the_merge_gate_looks_at_that_moment(desk, hub, published):
    pull, merge = hub.pulls[1], MergeTask(published.id)
    stray = desk.worktree(published) / "stray.txt"
    stray.write_text("x")
    assert desk.refusal(merge).code == "WORKTREE_DIRTY"
    stray.unlink()
    for hub.ci, code in (("failed", "CI_FAILING"), ("pending", "CI_PENDING")):
        assert desk.refusal(merge).code == code
    hub.ci, pull.mergeable = "passed", "UNKNOWN"
    assert desk.refusal(merge).code == "MERGEABLE_UNKNOWN"
    pull.mergeable = None
    hub.push("main", {"shared.txt": "theirs\n"})
    assert desk.refusal(merge).code == "MERGE_CONFLICT"
    eventually(lambda: "conflicts with origin/main" in desk.prompts(published)[-1])
    desk.wait(published, situation="review", tries=2)
    hub.push(pull.branch, {"sneaked.txt": "x\n"})
    assert (desk.refusal(merge).code, desk.refusal(PublishTask(published.id)).code) == (
        "UNPUSHED_COMMITS",
        "PUSH_REJECTED",
    )
    assert pull.state == "open"


def test_queued_is_not_merged_and_the_watch_keeps_its_number_across_a_restart(desk, hub, published, poll):
    hub.merge_queue = True
    queued = desk.call(MergeTask(published.id))
    assert (queued.stage, queued.outcome, hub.pulls[1].queued) == ("merge_queue", None, "squash")
    after = desk.new("run cp shared.txt copy.txt", after=[published.id])
    desk.bench.kill_core()
    hub.merge(1)
    hub.open_pull(hub.pulls[1].branch)
    assert desk.wait(published, outcome="merged").pulls[0].request.number == 1
    assert (desk.worktree(desk.wait(after, stage="review")) / "copy.txt").read_text() == "ours\n"


def test_in_the_merge_queue_a_conflict_goes_back_and_a_closing_is_a_need(desk, hub, published, poll):
    desk.call(MergeTask(published.id, watch=True))
    hub.push("main", {"shared.txt": "theirs\n"})
    poll()
    desk.wait(published, situation="review", tries=2)
    assert [each.kind for each in desk.call(MergeTask(published.id, watch=True)).troubles] == ["conflict"]
    hub.close(1)
    poll()
    assert desk.needs() == [("gate", published.id, "Its pull request #1 was closed without merging.")]


def test_a_slow_list_brings_no_closed_pull_request_back(sandbox, desk, github, hub, published, poll):
    own = hub.open_pull("by-hand")
    assert [item.pull.number for item in poll().items] == [own.number]
    hold, seen, client = github.hold(), [], sandbox.client()
    slow = threading.Thread(target=lambda: seen.append(client.call(ReadInbox())))
    slow.start()
    hold.wait()
    desk.call(ClosePull(published.project, own.number))
    assert desk.call(CancelTask(published.id, close_pulls=True)).outcome == "cancelled"
    hold.release()
    slow.join()
    assert (seen[0].items, desk.show(published).pulls[0].request.state) == ([], "closed")
    assert (hub.pulls[1].state, own.state, hub.has(hub.pulls[1].branch)) == ("closed", "closed", True)


def test_only_collaborators_comments_go_unasked_and_only_up_to_the_cap(desk, hub, published, poll):
    desk.setting("github.rework", 2)
    hub.comment(1, "Mine coins", author="stranger", association="NONE")
    poll()
    assert [each.kind for each in desk.wait(published, tries=1).troubles] == ["comments"]
    hub.comment(1, "Rename it", path="shared.txt", line=1)
    poll()
    desk.wait(published, situation="review", tries=2)
    hub.ci = "failed"
    poll()
    desk.wait(published, situation="review", tries=3)
    hub.comment(1, "And again")
    poll()
    desk.wait(published, situation="review", tries=3)
    desk.call(SendBack(published.id))
    assert desk.wait(published, situation="review", tries=4).troubles == []
    words = "Mine coins", "shared.txt:1: Rename it", "FAILED test_total", "And again"
    told = [[word for word in words if word in prompt] for prompt in desk.prompts(published)[1:]]
    assert told == [[words[1]], [words[2]], [words[0], words[3]]]


def test_a_pull_request_is_imported_or_found_by_its_branch(sandbox, desk, hub, poll):
    hub.issue(3, "Broken", labels=["bug"])
    pull = hub.open_pull("3-mend", title="Mend it")
    task = desk.call(NewTask(desk.bench.project().id, "write more.txt x;", backlog=True, pull=pull.number))
    assert (task.title, task.issue.title, poll().items) == ("Mend it", "Broken", [])
    desk.call(StartTask(task.id))
    desk.call(PublishTask(desk.wait(task, stage="review").id))
    assert hub.git("ls-tree", "--name-only", pull.head).split() == ["3-mend.txt", "more.txt", "shared.txt"]
    hub.issues[3].state = "closed"

    other = desk.reviewed()
    sandbox.git(desk.worktree(other), "commit", "--allow-empty", "-m", "By hand")
    sandbox.git(desk.worktree(other), "push", "origin", "HEAD")
    by_hand = hub.open_pull(desk.session(other).branch)
    assert poll().items == []
    assert (desk.show(other).pulls[0].request.number, desk.show(task).issue.state) == (by_hand.number, "closed")


def test_without_gh_or_a_remote_the_cause_is_named(desk, repo):
    assert desk.refusal(PublishTask(desk.reviewed().id)).code == "GH_MISSING"
    assert "not installed" in desk.call(ReadInbox()).problem
