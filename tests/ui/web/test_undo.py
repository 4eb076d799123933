"""Checkpoints, removal, and every way back."""

import shutil
from pathlib import Path

from playwright.sync_api import expect

from hostd.checkout.checkpoints.retention import MAX_FILE_BYTES
from protocol.sessions import ListSessions, StopSession
from protocol.undo import RemoveSession
from tests.support.sandbox import eventually


def test_a_turn_shows_its_prompt_and_diff_and_a_rewind_can_be_undone(workbench, room):
    session = workbench.wait(workbench.session("write a.txt first"), activity="done")
    file = Path(session.worktree, "a.txt")
    room.open_session(session.id)
    room.open_tab("Checkpoints")
    expect(room.checkpoints).to_contain_text(["write a.txt first", "At the start"])
    room.send_message("write a.txt second")
    room.checkpoints.get_by_text("write a.txt second").click()
    expect(room.page.get_by_role("blockquote")).to_have_text("write a.txt second")
    diff = room.open_diff("a.txt")
    expect(diff).to_contain_text("first")
    expect(diff).to_contain_text("second")

    room.button("Rewind to: write a.txt first").click()
    expect(room.toast).to_contain_text("conversation is not rewound")
    assert file.read_text() == "first\n"
    room.undo()
    expect(room.checkpoints.filter(has_text="Before a rewind")).to_have_count(2)
    assert file.read_text() == "second\n"

    with file.open("r+b") as growing:
        growing.truncate(MAX_FILE_BYTES + 1)
    room.button("Take a checkpoint").click()
    expect(room.checkpoints.first).to_contain_text("1 not saved")
    room.button("Rewind to: write a.txt first").click()
    expect(room.dialog.locator("pre")).to_have_text("a.txt")
    assert file.stat().st_size > MAX_FILE_BYTES
    room.answer("Trash them and rewind")
    expect(room.toast).to_contain_text("1 file went to the trash")
    assert file.read_text() == "first\n"


def test_a_clean_session_is_removed_at_once_or_after_asking_to_stop_it(bench, room):
    session = bench.session(bench.project(files={".gitignore": ".env\n"}))
    room.open_session(session.id)
    room.session_menu("Remove")
    room.answer("Stop and remove")
    expect(room.toast).to_contain_text("Its branch is kept")
    assert not Path(session.worktree).exists()
    room.undo()
    room.expect_state(session.id, "Asleep")

    bench.write(session, ".env", "KEY=1\n")
    room.run_command("Remove this session")
    expect(room.page.get_by_text("in the trash")).to_be_visible()
    room.visit().run_command(session.branch)
    expect(room.page.get_by_text("was removed")).to_be_visible()
    room.button("Restore").click()
    room.expect_state(session.id, "Asleep")
    assert Path(session.worktree, ".env").read_text() == "KEY=1\n"


def test_unlanded_work_is_named_and_discarded_apart_with_the_teardown_on_show(sandbox, bench, room):
    go = sandbox.root / "go"
    teardown = f"echo stopping; until [ -e {go} ]; do sleep 0.05; done; echo no docker; exit 1"
    session = bench.session(bench.project(files={".gitignore": ".env\n", ".icode.toml": f"teardown = '{teardown}'"}))
    bench.commit(session, "done.txt")
    bench.write(session, "notes.txt", "mine\n")
    bench.write(session, ".env", "KEY=1\n")
    room.open_session(session.id)
    room.session_menu("Remove")
    expect(room.dialog).to_contain_text("1 commit that the base lacks")
    expect(room.dialog).to_contain_text("saves all of its work first")
    expect(room.dialog.locator("pre")).to_have_text(["notes.txt", ".env"])
    room.answer("Stop and discard")
    expect(room.button("Remove without teardown")).to_be_visible()
    room.answer("Approve and remove")

    room.expect_tab("Teardown")
    room.expect_terminal("stopping")
    go.touch()
    expect(room.dialog.get_by_role("alert")).to_contain_text("no docker")
    assert Path(session.worktree).exists()
    room.answer("Remove without teardown")
    room.button("Restore").click()
    room.show_changes("Since the base")
    expect(room.files).to_contain_text(["done.txt", "notes.txt"])


def test_a_missing_worktree_is_repaired_or_forgotten(bench, room):
    session = bench.session()
    bench.commit(session, "done.txt")
    room.open_session(session.id)
    room.show_changes("Since the base")
    expect(room.files).to_have_count(1)
    shutil.rmtree(session.worktree)
    room.expect_state(session.id, "Worktree missing")
    expect(room.button("Run")).to_be_disabled()
    expect(room.files).to_have_count(0)
    room.button("Repair the worktree").click()
    expect(room.files).to_contain_text("done.txt")

    shutil.rmtree(session.worktree)
    room.button("Forget this session").click()
    room.answer("Forget")
    expect(room.page.get_by_text("Nothing needs you.")).to_be_visible()
    assert bench.call(ListSessions(removed_too=True)) == []


def test_a_project_is_cleaned_up_and_an_unmerged_branch_takes_its_name(sandbox, bench, room):
    project = bench.project()
    landed, unmerged, busy = (bench.session(project, branch=name) for name in ("landed", "unmerged", "busy"))
    for session in (landed, unmerged, busy):
        bench.commit(session, session.branch)
    sandbox.git(project.path, "merge", "refs/heads/landed")
    bench.call(StopSession(unmerged.id))
    bench.call(RemoveSession(unmerged.id, discard=True))
    removed = room.page.get_by_role("list", name="Removed sessions").get_by_role("listitem")
    branches = room.page.get_by_role("list", name="Kept branches").get_by_role("listitem")

    room.row_menu("repo", "Removed sessions and branches")
    room.button("Clean up landed").click()
    expect(room.dialog.get_by_role("listitem")).to_have_text(["landed · landed · still runs, and is stopped first"])
    room.answer("Remove 1 session")
    expect(removed).to_contain_text(["landed", "unmerged"])
    room.button("Delete the branch landed").click()
    expect(room.toast.locator("code")).to_contain_text("git branch landed")
    expect(branches).to_contain_text(["1 unmerged commit"])

    room.button("Delete the branch unmerged").click()
    name = room.dialog.get_by_role("textbox")
    name.fill("unmerge")
    name.press("Enter")
    expect(room.dialog.get_by_role("alert")).to_contain_text("exact name")
    name.fill("unmerged")
    room.answer("Delete")
    expect(branches).to_have_count(0)
    assert sandbox.git(project.path, "branch", "--format=%(refname:lstrip=2)").split() == ["busy", "main"]

    room.button("Forget landed").click()
    room.answer("Forget")
    expect(removed).to_have_count(1)
    room.button("Restore unmerged").click()
    expect(removed).to_have_count(0)
    eventually(Path(unmerged.worktree, "unmerged").exists)
