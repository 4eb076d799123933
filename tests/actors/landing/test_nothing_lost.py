"""What a train must neither lose nor misreport."""

import os
from pathlib import Path

import pytest

from hostd.checkout.checkpoints.retention import MAX_FILE_BYTES
from protocol.landing import CancelLanding, Land, Order, PreviewLanding, UndoLanding
from protocol.radar import ReadRadar
from protocol.recipes import ApproveRecipe, ShowRecipe
from protocol.tasks import AcceptTask, ArchiveTask, CleanTask
from protocol.undo import RestoreSession
from tests.support.sandbox import eventually


def commit(sandbox, folder, files):
    for name, text in files.items():
        Path(folder, name).write_text(text)
    sandbox.git(Path(folder), "add", ".")
    sandbox.git(Path(folder), "commit", "-m", " ".join(files))


@pytest.mark.parametrize("method", ["squash", "merge", "rebase"])
def test_a_second_landing_takes_only_what_is_new(sandbox, desk, git, method):
    session = desk.bench.session(harness="shell")
    commit(sandbox, session.worktree, {"shared.txt": "two\n", "mine.txt": "edited\n", "tmp.txt": "x"})
    desk.land(session)
    Path(session.worktree, "tmp.txt").unlink()
    commit(sandbox, session.worktree, {"shared.txt": "three\n", "mine.txt": "mine\n"})
    assert desk.land(session, method=method).landed == [session.id]
    assert git("diff", "main", session.branch) == ""
    assert "Stand-in" not in git("log", "--format=%s")

    git("reset", "--hard", git("rev-list", "--max-parents=0", "main"))
    desk.land(session, method=method)
    assert git("diff", "main", session.branch) == ""


def test_a_rebase_keeps_what_was_done_in_a_merge(sandbox, desk, repo, git):
    session = desk.bench.session(harness="shell")
    commit(sandbox, session.worktree, {"shared.txt": "ours\n"})
    commit(sandbox, repo, {"shared.txt": "theirs\n"})
    sandbox.git(Path(session.worktree), "merge", "--no-commit", "-X", "ours", "main")
    commit(sandbox, session.worktree, {"fix.txt": "fix"})
    commit(sandbox, repo, {"later.txt": "x"})
    (repo / ".git/hooks/post-checkout").symlink_to(sandbox.script("hook", "echo generated > mine.txt"))
    assert desk.land(session, method="rebase").landed == [session.id]
    assert git("show", "main:fix.txt", "main:mine.txt", "main:shared.txt").split() == ["fixmine", "ours"]


def test_a_conflict_that_names_no_file_returns_only_that_task(desk, repo):
    scripts = "run mkdir p q && mv d/a p && mv d/b q", "write d/new n", "write c.txt c"
    split, added, other = map(desk.reviewed, scripts)
    landing = desk.land(split, added, other)
    assert (landing.landed, "rename split" in landing.returned[0].reason) == ([split.id, other.id], True)


def test_undo_spares_ignored_files_and_cleaned_work_and_ignores_a_touch(desk, repo):
    task = desk.reviewed("run rm mine.txt && mkdir mine.txt; write mine.txt/f x; write shared.txt two")
    desk.land(task)
    desk.call(CleanTask(task.id))
    assert desk.refusal(UndoLanding()).code == "NO_CHECKOUT"
    desk.call(RestoreSession(task.session))
    (secret := repo / "mine.txt/secret.env").write_text("precious")
    assert (desk.refusal(UndoLanding()).code, secret.exists()) == ("BRANCH_BUSY", True)
    secret.unlink()
    os.utime(repo / "shared.txt", (1e9, 1e9))
    assert desk.call(UndoLanding()).state == "undone"


@pytest.mark.parametrize("obstacle", ["lock", "hook"])
def test_a_branch_that_git_will_not_move_leaves_the_files_alone(sandbox, desk, repo, git, obstacle):
    task = desk.reviewed("write shared.txt two; write new.txt n")
    if obstacle == "lock":
        (repo / ".git/refs/heads/main.lock").touch()
    else:
        (repo / ".git/hooks/reference-transaction").symlink_to(sandbox.script("hook", "! grep -q refs/heads/main"))
    desk.land(task, until=["waiting"])
    assert (desk.call(CancelLanding()).state, git("status", "--short")) == ("cancelled", "")


def test_a_task_that_is_edited_on_board_is_returned(desk, repo, git):
    task = desk.reviewed("write shared.txt two")
    (repo / "shared.txt").write_text("mine")
    landing = desk.land(task, until=["waiting"])
    (desk.worktree(task) / "shared.txt").write_text("corrected\n")
    git("restore", ".")
    assert "changed while" in desk.landing(landing, "failed").returned[0].reason
    assert (desk.show(task).outcome, git("show", "main:shared.txt")) == (None, "one")


def test_work_in_another_repository_is_not_left_behind(sandbox, desk, repo, git):
    git("config", "--global", "protocol.file.allow", "always")
    git("submodule", "add", str(sandbox.repo("sub", {"s": "1"})), "sub")
    git("commit", "-m", "Add sub")
    task = desk.reviewed()
    worktree, land = desk.worktree(task), Land(Order([task.id]))
    sandbox.git(worktree, "init", "app")
    (worktree / "sub/s").write_text("2")
    assert "in app, sub," in desk.refusal(land).message
    (worktree / "app").rename(sandbox.home / "app")
    commit(sandbox, worktree / "sub", {"s": "2"})
    assert desk.refusal(land).code == "UNPUSHED_COMMITS"
    sandbox.git(worktree / "sub", "push", "origin", "HEAD:refs/heads/new")
    assert desk.land(task).landed == [task.id]
    assert desk.call(UndoLanding()).state == "undone"


def test_a_cancel_after_a_crash_tells_of_the_branch_that_has_moved(sandbox, desk, repo):
    other = desk.bench.project("other", files={"o": "o\n"}).path
    sessions = desk.bench.session(harness="shell"), desk.bench.session(harness="shell", project="other")
    for session in sessions:
        commit(sandbox, session.worktree, {"o": "new\n"})
    (repo / ".git/hooks/post-merge").symlink_to(sandbox.script("hook", f"echo mine > {other}/o"))
    desk.land(*sessions, until=["waiting"])
    desk.bench.kill_core()
    ended = desk.call(CancelLanding())
    assert (ended.landed, ended.detail) == ([sessions[0].id], "Only some of its branches have moved.")


def test_a_file_too_large_for_a_checkpoint_outdates_an_acceptance(desk, repo):
    task = desk.call(AcceptTask(desk.reviewed().id))
    with (desk.worktree(task) / "dump.bin").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    assert desk.refusal(Land(Order([task.id]))).code == "TREE_CHANGED"


def test_a_stack_lands_only_onto_one_branch_and_can_then_be_cleaned(desk, git):
    lower = desk.reviewed("write a.txt a; run git add . && git commit -m a")
    upper = desk.wait(desk.new("write b.txt b", base=desk.session(lower).branch), stage="review")
    assert "no further" in desk.refusal(Land(Order([lower.id, upper.id]))).message
    git("branch", "dev")
    assert len(desk.land(lower, upper, onto="dev").landed) == 2
    for task in (lower, upper):
        desk.call(CleanTask(task.id))


def test_what_follows_a_merge_by_hand_starts_from_that_branch(desk, git):
    git("branch", "dev")
    first = desk.wait(desk.new("write a.txt a; run git add . && git commit -m a", base="dev"), stage="review")
    second = desk.new("write b.txt b", after=[first.id])
    desk.call(AcceptTask(first.id))
    git("branch", "--force", "dev", desk.session(first).branch)
    assert (desk.worktree(desk.wait(second, stage="review")) / "a.txt").exists()


def test_a_recipe_that_is_faulty_or_unapproved_is_refused_at_once(sandbox, desk):
    recipe = 'check = "false"\nsetup = "sh setup.sh"\n'
    project = desk.bench.project(files={".icode.toml": recipe, "setup.sh": "true\n"})
    desk.call(ApproveRecipe(project.id, desk.call(ShowRecipe(project.id)).unapproved.digest))
    session = desk.bench.wait(desk.bench.session(harness="shell"), state="live")
    commit(sandbox, session.worktree, {"setup.sh": "true # more\n"})
    assert session.worktree in desk.refusal(Land(Order([session.id]))).remedy
    Path(project.path, ".icode.toml").write_text(f"{recipe}run = \n")
    assert desk.refusal(Land(Order([session.id]))).code == "BAD_CONFIG"


def test_the_radar_follows_accepted_work_until_it_is_put_away(desk, repo):
    tasks = [desk.reviewed(each) for each in ("write shared.txt two", "write shared.txt three", "write c.txt c")]
    desk.call(AcceptTask(tasks[0].id))
    assert len(desk.call(ReadRadar()).entries) == 1
    assert desk.call(PreviewLanding(Order([each.id for each in tasks]))).suggested[0] == tasks[2].id
    desk.call(ArchiveTask(tasks[0].id))
    eventually(lambda: not desk.call(ReadRadar()).entries)
