"""Judging work, and what becomes of it afterwards."""

from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from attrs import evolve

from actors.tasks import moves, queue, table
from protocol.attention import GetOverview
from protocol.tasks import (
    AcceptTask,
    ArchiveFinished,
    ArchiveTask,
    CheckLanded,
    CleanTask,
    ReadTaskTree,
    RejectTask,
    RestoreTask,
    RestoreTasks,
)
from protocol.undo import RemoveSession, RestoreSession
from tests.support.database import backlog_task, database


def test_accept_judges_one_exact_tree_and_touches_nothing(sandbox, desk):
    task, repo = desk.reviewed(), desk.bench.project().path
    session, tree = desk.session(task), desk.call(ReadTaskTree(task.id))
    Path(session.worktree, "late.txt").write_text("Unseen\n")
    assert desk.refusal(AcceptTask(task.id, tree)).code == "TREE_CHANGED"
    assert desk.refusal(RejectTask(task.id, tree=tree)).code == "TREE_CHANGED"
    Path(session.worktree, "late.txt").unlink()
    branches = sandbox.git(repo, "branch", "-v")

    accepted = desk.call(AcceptTask(task.id, tree))
    assert (accepted.stage, accepted.outcome, accepted.judgment.tree) == ("done", "accepted", tree)
    assert sandbox.git(repo, "branch", "-v") == branches
    assert sandbox.git(session.worktree, "status", "--porcelain") == "?? a.txt"
    assert (desk.session(task).state, desk.call(GetOverview()).sessions) == ("asleep", [])
    assert (desk.ids(), desk.ids("history"), desk.needs()) == ([], [task.id], [])
    assert desk.refusal(RejectTask(task.id)).code == "BAD_STATE"


def test_work_under_way_cannot_be_judged_archived_or_removed(desk):
    task = desk.working()
    requests = [AcceptTask(task.id), RejectTask(task.id), ArchiveTask(task.id), CleanTask(task.id)]
    assert [desk.refusal(request).code for request in requests] == ["BAD_STATE"] * 4
    assert desk.refusal(RemoveSession(task.session, stop=True, discard=True)).code == "TASK_SESSION"


def test_history_marks_accepted_work_until_it_is_in_its_base_and_clean_waits_for_that(sandbox, desk):
    task, repo = desk.reviewed(), desk.bench.project().path
    session = desk.session(task)
    assert desk.call(AcceptTask(task.id)).unlanded
    assert desk.refusal(CleanTask(task.id)).code == "WORKTREE_DIRTY"
    sandbox.json("session", "commit", session.id, "--all", "-m", "Add a")
    assert (desk.call(CheckLanded([task.id])), desk.refusal(CleanTask(task.id)).code) == ([], "BRANCH_UNMERGED")

    sandbox.git(repo, "merge", "--squash", session.branch)
    sandbox.git(repo, "commit", "-m", "Squashed")
    assert [each["unlanded"] for each in sandbox.json("task", "list", "--history")] == [False]
    assert "clean" not in desk.call(CleanTask(task.id)).actions
    assert not Path(session.worktree).exists()


def test_rejected_work_can_be_discarded_and_brought_back(desk):
    task = desk.reviewed()
    file = Path(desk.session(task).worktree, "a.txt")
    assert desk.refusal(RejectTask(task.id, " ", rework=True)).code == "BAD_VALUE"
    assert desk.call(RejectTask(task.id, "Wrong file")).judgment.reason == "Wrong file"
    desk.call(CleanTask(task.id, discard=True))
    assert not file.exists()
    desk.call(RestoreSession(task.session))
    assert file.read_text() == "hello\n"


def test_the_archive_is_reversible_and_leaves_counts_and_needs(desk):
    waiting, done = desk.reviewed("Fix the Straße form"), desk.reviewed("100% of a_b")
    desk.call(AcceptTask(done.id))
    assert [desk.ids("history", search=words) for words in ("A_B 100%", "a%b", "'")] == [[done.id], [], []]
    assert desk.call(ArchiveFinished()) == [done.id]
    desk.call(ArchiveTask(waiting.id))
    overview = desk.call(GetOverview())
    assert (overview.needs, overview.queue.counts, overview.projects[0].tasks) == ([], {}, 0)
    assert desk.ids("archived", search="STRASSE") == [waiting.id]

    assert desk.call(RestoreTask(waiting.id)) == waiting
    desk.call(RestoreTasks([done.id]))
    assert ([kind for kind, _, _ in desk.needs()], desk.ids("history")) == (["review"], [done.id])


def test_only_history_archives_itself_and_only_after_seven_days():
    db, now = database(), datetime.now(UTC)

    def aged(days, stage, status, outcome=None):
        then = now - timedelta(days=days)
        task = moves.start(evolve(backlog_task(), filed_at=then, since=then), then)
        task = evolve(task.with_attempt(evolve(task.attempt, status=status)), stage=stage, outcome=outcome)
        return table.insert(db, task).id

    old = aged(7.01, "done", "completed", "accepted")
    others = [
        aged(6.99, "done", "cancelled", "cancelled"),
        aged(90, "review", "completed"),
        aged(90, "implementing", "failed"),
    ]
    step = partial(queue.step, db, queue.Terms(1, False, timedelta()))
    step()
    assert [table.load(db, id).archived for id in (old, *others)] == [True, False, False, False]
    table.apply(db, table.load(db, old), moves.restore)
    step()
    assert not table.load(db, old).archived


def test_a_search_can_put_the_best_titles_first(desk):
    texts = ("Tidy\nand fix login", "Login: fix it", "Fix login twice", "Fix login")
    ids = [desk.new(text, backlog=True).id for text in texts]
    best = desk.ids(search="fix LOGIN", best_first=True, limit=4)
    assert (best[0], best[-1], sorted(best)) == (ids[3], ids[0], sorted(ids))
