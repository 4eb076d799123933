from protocol.gates import SubmitReview
from protocol.inbox import ReviewPull
from protocol.landing import Land, Order
from protocol.tasks import ApproveTask, CleanTask, DeclineTask, RetryTask, ShowTask
from tests.support import fake_agent

DRAFTS = '; tool request_changes {"body": "Add a test"}; tool set_plan {"plan": "x"}; end'


def test_a_request_opens_a_task_whose_draft_the_person_submits_and_a_renewal_reopens(desk, hub, poll):
    team = hub.open_pull("theirs", author="ann", teams=["core"])
    pull = hub.open_pull("mend", author="bob", reviewers=["me"], body=DRAFTS)
    direct, indirect = poll().items
    assert [(it.kind, it.pull.number) for it in (direct, indirect)] == [("direct", pull.number), ("team", team.number)]
    assert desk.call(ShowTask(indirect.task)).proposed
    task = desk.wait(desk.call(ShowTask(direct.task)), situation="drafted")
    assert (task.draft.body, [failed for failed, _ in desk.results(task)], pull.reviews) == (
        "Add a test",
        [False, True],
        [],
    )
    assert desk.refusal(Land(Order([task.id]))).code == "BAD_STATE"

    read = pull.head
    hub.push("mend", {"later.txt": "x\n"})
    assert desk.call(SubmitReview(task.id, body="Add two tests")).outcome == "reviewed"
    assert [(it.state, it.body, it.commit) for it in pull.reviews] == [("CHANGES_REQUESTED", "Add two tests", read)]
    desk.call(CleanTask(task.id))
    pull.reviewers = ["me"]
    hub.close(team.number)
    assert [item.task for item in poll().items] == [task.id]
    assert (desk.worktree(desk.wait(task, situation="drafted", tries=2)) / "later.txt").exists()
    assert desk.call(ShowTask(indirect.task)).outcome == "cancelled"


def test_a_forks_code_runs_nothing_until_the_person_says_so(sandbox, desk, hub, poll):
    desk.bench.set(setup="touch ~/set-up")
    pull = hub.open_pull("gift", author="stranger", fork=True, reviewers=["me"])
    task = desk.call(ShowTask(poll().items[0].task))
    assert (task.proposed, task.attempts, "fork" in desk.needs()[0][2]) == (True, [], True)
    pull.source.push("gift", {"unseen.txt": "x\n"})
    desk.call(ApproveTask(task.id))
    worktree = desk.worktree(desk.wait(task, situation="drafted"))
    assert [path.exists() for path in (sandbox.home / "set-up", worktree / "gift.txt", worktree / "unseen.txt")] == [
        True,
        True,
        False,
    ]
    desk.call(SubmitReview(task.id, approve=True))
    pull.reviewers = ["me"]
    poll()
    assert (desk.show(task).situation, len(fake_agent.prompts(worktree))) == ("proposed", 1)


def test_a_poll_costs_the_same_for_any_number_of_pull_requests_and_an_error_keeps_what_was_known(
    desk, github, hub, poll
):
    desk.setting("github.reviews", "list")
    hub.push("shared", {"a.txt": "a\n"})
    hub.open_pull("shared")
    poll()
    github.calls.clear()
    poll()
    few = len(github.calls)
    for _ in range(34):
        hub.open_pull("shared")
    github.calls.clear()
    known = poll()
    assert (len(known.items), len(github.calls)) == (35, few)
    github.failing = "rate limit"
    stale = poll()
    assert (stale.items, stale.sources[0].read_at) == (known.items, known.sources[0].read_at)
    assert "limit" in stale.sources[0].problem


def test_a_review_that_the_person_opens_stays_and_can_be_opened_again(desk, hub, poll):
    review = ReviewPull(desk.bench.project().id, hub.open_pull("gift", author="stranger", fork=True).number)
    task = desk.call(review)
    poll()
    assert desk.show(task).proposed
    desk.call(DeclineTask(task.id))
    assert desk.call(review).proposed


def test_a_draft_that_waits_hears_of_new_commits_and_of_the_end(desk, hub, poll):
    pull = hub.open_pull("mend", author="bob", reviewers=["me"])
    task = desk.wait(desk.call(ShowTask(poll().items[0].task)), situation="drafted")
    hub.push("mend", {"later.txt": "x\n"})
    poll()
    assert (desk.show(task).reviewing.head, "new commits" in desk.needs()[0][2]) == (task.reviewing.head, True)
    desk.call(RetryTask(task.id))
    assert (desk.worktree(desk.wait(task, situation="drafted", tries=2)) / "later.txt").exists()
    hub.merge(pull.number)
    poll()
    assert "is merged by now" in desk.needs()[0][2]
