"""Staging, reviewing, resolving and pushing, as a person does them."""

import base64
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from protocol.settings import GetSetting
from protocol.undo import SaveCheckpoint
from tests.support.sandbox import eventually

LINES = [f"line {number}\n" for number in range(1, 31)]
PIXEL = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")


def text(**changes):
    """LINES, with those like n2="x" replaced."""
    return "".join(changes.get(f"n{number}", line) for number, line in enumerate(LINES, start=1))


@pytest.fixture
def project(bench):
    return bench.project(files={"app.txt": text(), "src/a.txt": "a\n", "src/deep/b.txt": "b\n"})


@pytest.fixture
def session(bench, project):
    return bench.session(project)


@pytest.fixture
def git(sandbox, session):
    return lambda *arguments: sandbox.git(session.worktree, *arguments)


def focus_changes(room):
    room.run_command("Go to the changes")
    expect(room.page.get_by_role("tree", name="Changed files")).to_be_focused()


def settled(room, path="app.txt"):
    diff = room.page.get_by_role("group", name=f"Diff of {path}")
    expect(diff).to_have_attribute("aria-busy", "false")
    return diff


@pytest.mark.parametrize("layout", ["Unified", "Split"])
def test_lines_are_staged_unstaged_and_discarded(bench, session, git, room, layout):
    bench.write(session, "app.txt", edited := text(n2="two\n", n3="three\n", n20="", n30="line 30\nthe end\n"))
    room.open_session(session.id)
    diff = room.open_diff("app.txt")
    room.file_menu(layout)
    expect(diff.locator(".side-by-side")).to_have_count(int(layout == "Split"))

    room.pick_line("original", 3)
    room.pick_line("modified", 3)
    room.button("Stage 2 lines").click()
    eventually(lambda: git("show", ":app.txt") + "\n" == text(n3="three\n"))
    expect(room.node("Staged")).to_be_visible()

    room.open_diff("app.txt", 0)
    room.button("Unstage change").click()
    expect(room.node("Staged")).to_be_hidden()
    assert git("diff", "--cached") == ""

    expect(diff).to_contain_text("1 of 3")
    room.button("Next change").click()
    room.button("Discard change").click()
    expect(room.toast).to_contain_text("Discarded 1 line of app.txt")
    assert Path(session.worktree, "app.txt").read_text() == edited.replace("line 21", "line 20\nline 21")
    room.undo()
    eventually(lambda: Path(session.worktree, "app.txt").read_text() == edited)


def test_the_keyboard_alone_reviews_and_stages(bench, session, git, room):
    bench.write(session, "app.txt", text(n2="two\n", n3="three\n", n20="twenty\n"))
    bench.write(session, "new.txt", "1\n2\n3")
    room.open_session(session.id)
    keys = room.page.keyboard
    expect(room.files).to_have_count(2)
    focus_changes(room)
    keys.press("]")
    expect(settled(room).get_by_role("textbox", name="app.txt after")).to_be_focused()
    keys.press("Shift+ArrowDown")
    expect(room.button("Stage 2 lines")).to_be_visible()  # the new line, and the one that it replaces
    replaced = re.compile(r"line\s2(?!\d)")
    expect(settled(room)).to_contain_text(replaced)
    keys.press("s")
    eventually(lambda: git("show", ":app.txt") + "\n" == text(n2="two\n"))
    expect(room.node("Staged")).to_be_visible()

    expect(settled(room)).not_to_contain_text(replaced)  # or the mark would be for the earlier version
    settled(room)
    keys.press("v")
    expect(settled(room, "new.txt").get_by_role("textbox")).to_be_focused()
    expect(room.node("app.txt").last).to_have_attribute("title", "app.txt: modified, viewed")
    keys.press("[")
    expect(settled(room)).to_contain_text("2 of 2")

    focus_changes(room)
    keys.press("End")
    keys.press("Space")
    eventually(lambda: git("diff", "--cached", "--name-only").split() == ["app.txt", "new.txt"])


def test_a_selection_is_refused_once_the_agent_has_changed_the_file(bench, session, git, room):
    bench.write(session, "app.txt", text(n2="two\n"))
    room.open_session(session.id)
    diff = room.open_diff("app.txt")
    room.pick_line("modified", 2)
    bench.write(session, "app.txt", text(n1="a secret\nmore\nline 1\n", n2="two\n"))
    expect(diff).to_contain_text("Changed since you chose")
    settled(room)
    room.button("Stage 1 line").click()
    expect(room.page.locator(".failure")).to_contain_text("app.txt changed after you looked")
    assert git("diff", "--cached") == ""


def test_the_editors_lines_are_gits_whatever_ends_them(sandbox, bench, room):
    before = b"\xef\xbb\xbfcaf\xe9\r\nlone\rcr \xe2\x80\xa8\r\nkept\r\nlast"
    session = bench.session(bench.project(files={"odd.txt": before}))
    bench.write(session, "odd.txt", before.replace(b"kept", b"\xe8 new\r\nother\r\nkept"))
    room.open_session(session.id)
    expect(room.open_diff("odd.txt")).to_contain_text("\\xe8 new")
    room.pick_line("modified", 3)
    room.button("Stage 1 line").click()
    expect(room.node("Staged")).to_be_visible()
    sandbox.git(session.worktree, "checkout", "odd.txt")
    assert Path(session.worktree, "odd.txt").read_bytes() == before.replace(b"kept", b"\xe8 new\r\nkept")


def test_folders_in_a_tree_and_commits_with_their_files(bench, session, git, room):
    for path in ("src/a.txt", "src/deep/b.txt", "app.txt", "src/new.txt"):
        bench.write(session, path, "changed\n")
    room.open_session(session.id)
    room.button("Show as a tree").click()
    room.button("Stage src/").first.click()
    expect(room.node("Staged")).to_have_attribute("title", "Staged: 2")
    assert bench.call(GetSetting("source_control.files")).value == "tree"
    room.commit("Change the source")
    room.node("Change the source").click()
    expect(room.open_diff("src/deep/b.txt")).to_contain_text("changed")

    room.button("Discard all untracked files").click()
    expect(room.node("Untracked")).to_be_hidden()
    room.undo()
    expect(room.node("Untracked")).to_be_visible()
    room.commit_menu("Amend the last commit")
    expect(room.toast).to_contain_text("Amended")
    room.page.get_by_role("textbox", name="Commit message").fill("The rest")
    room.commit_menu("Commit all tracked files")
    expect(room.node("The rest")).to_be_visible()
    assert git("status", "--short") == "?? src/new.txt"


def test_scopes_viewed_marks_and_whitespace(bench, session, room):
    bench.commit(session, "done.txt")
    bench.write(session, "app.txt", text(n2="  line 2\n"))
    room.open_session(session.id)
    room.show_changes("Since the base")
    expect(room.files).to_have_count(2)
    diff = room.open_diff("app.txt")
    room.file_menu("Ignore whitespace")
    expect(diff).to_contain_text("No line differs")
    room.button("Viewed").click()
    expect(room.page.get_by_text("1 of 2 viewed")).to_be_visible()
    room.button("Mark all as reviewed").click()
    expect(room.toast).to_be_visible()

    room.page.reload()
    expect(room.button("Viewed")).to_have_attribute("aria-pressed", "true")
    room.show_changes("Since my last review")
    expect(room.page.get_by_text("Nothing new")).to_be_visible()
    bench.write(session, "app.txt", text(n2="  line 2\n", n9="nine\n"))
    expect(room.files).to_have_text(["Mapp.txt+1−1"])
    room.show_changes("Since the base")
    expect(room.files).to_have_count(2)
    expect(room.button("Viewed")).to_have_attribute("aria-pressed", "false")


def test_one_turn_is_a_scope(workbench, room):
    session = workbench.wait(workbench.session("run echo 1 > first"), activity="done")
    workbench.call(SaveCheckpoint(session.id))
    workbench.send(session, "run echo 2 > second")
    room.open_session(session.id)
    room.show_changes("Turn: run echo 2 > second")
    expect(room.files).to_have_text(["Asecond+1"])


def test_images_show_and_generated_and_huge_files_fold(bench, room):
    lock = "".join(f"package-{number} 1.0.0\n" for number in range(100_000))
    session = bench.session(bench.project(files={"dot.gif": PIXEL, "uv.lock": lock}))
    bench.write(session, "dot.gif", PIXEL + b"\0")
    bench.write(session, "uv.lock", lock.replace("e-500 1", "e-500 2"))
    room.open_session(session.id)
    room.node("dot.gif").click()
    for side in ("before", "after"):
        expect(room.page.get_by_role("img", name=f"dot.gif, {side}")).to_have_js_property("naturalWidth", 1)
    room.node("uv.lock").click()
    expect(room.page.get_by_text("This file is generated.")).to_be_visible()
    room.button("Show its changes").click()
    expect(settled(room, "uv.lock")).to_contain_text("+package-500 2.0.0")


def test_only_the_rows_in_view_exist(bench, session, room):
    for number in range(5000):
        bench.write(session, f"many/{number:04}.txt", "x\n")
    room.open_session(session.id)
    expect(room.node("Untracked")).to_have_attribute("title", "Untracked: 5,000")
    assert room.files.count() < 60
    focus_changes(room)
    room.page.keyboard.press("End")
    expect(settled(room, "many/4999.txt")).to_contain_text("x")


def test_notes_survive_a_reload_follow_their_lines_and_go_out_of_date(bench, session, room):
    bench.write(session, "app.txt", text(n2="two\n", n3="three\n", n5=""))
    room.open_session(session.id)
    diff = room.open_diff("app.txt")
    room.pick_line("modified", 2)
    room.pick_line("modified", 3, modifiers=["Shift"])
    room.add_note("Why words?")
    expect(diff).to_contain_text("Lines 2–3 · DraftWhy words?")
    room.pick_line("original", 5)
    room.add_note("Keep this.")
    expect(diff).to_contain_text("Removed line 5 · DraftKeep this.")

    bench.write(session, "app.txt", text(n1="zero\nline 1\n", n2="two\n", n3="three\n", n5=""))
    room.page.reload()
    expect(diff).to_contain_text("Lines 3–4 · DraftWhy words?")
    bench.write(session, "app.txt", text(n2="2\n", n3="three\n", n5=""))
    expect(room.node("app.txt:2-3")).to_contain_text("Draft · Outdated")
    expect(diff).not_to_contain_text("Why words?")

    room.button("Remove the note on app.txt:2-3").click()
    expect(room.button("Send 1 note")).to_be_visible()
    room.undo()
    room.button("Edit the note on app.txt:2-3").click()
    room.page.get_by_role("textbox", name="Note").fill("Why digits?")
    room.page.keyboard.press("Control+Enter")
    expect(room.node("app.txt:2-3")).to_contain_text("Why digits?")


@pytest.fixture
def diverged(sandbox, bench, project, session, git):
    bench.write(session, "app.txt", text(n2="ours 2\n", n15="ours 15\n", n28="ours 28\n"))
    git("rm", "src/a.txt")
    git("commit", "--all", "-m", "Ours")
    Path(project.path, "app.txt").write_text(text(n2="theirs 2\n", n15="theirs 15\n", n28="theirs 28\n"))
    Path(project.path, "src/a.txt").write_text("changed\n")
    sandbox.git(project.path, "commit", "--all", "-m", "Theirs")


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_conflicts_are_resolved_and_the_merge_continued(session, git, diverged, room, style):
    git("config", "merge.conflictStyle", style)
    room.open_session(session.id)
    room.git_menu("Update from main")
    editor = room.page.get_by_role("group", name="Merge of app.txt")
    expect(editor).to_contain_text("Conflict 1 of 3")
    room.button("Show base").click()
    for side, line in {"ours": "ours 2", "base": "line 2", "theirs": "theirs 2"}.items():
        expect(editor.get_by_role("region", name=side)).to_contain_text(line)
    room.button("Take ours").click()
    room.button("Mark resolved").click()
    expect(room.dialog).to_contain_text("still has conflict markers")
    room.answer("Cancel")

    room.page.reload()
    expect(editor).to_contain_text("Conflict 1 of 2")
    room.button("Take theirs").click()
    room.button("Take both").click()
    editor.get_by_role("textbox", name="app.txt result").focus()
    room.page.keyboard.press("Control+End")
    room.page.keyboard.insert_text("typed é")
    room.button("Mark resolved").click()
    room.button("Keep theirs").click()
    room.button("Continue").click()
    expect(room.toast).to_contain_text("Continued the merge")
    assert git("show", "HEAD:app.txt") == text(n2="ours 2\n", n15="theirs 15\n", n28="ours 28\ntheirs 28\n") + "typed é"
    assert (git("show", "HEAD:src/a.txt"), git("status", "--short"), git("rev-list", "--count", "HEAD..main")) == (
        "changed",
        "",
        "0",
    )


def test_an_agents_edit_during_a_merge_is_not_overwritten_and_the_rebase_can_be_aborted(
    bench, session, git, diverged, room
):
    head = git("rev-parse", "HEAD")
    room.open_session(session.id)
    room.git_menu("Rebase onto main")
    for _ in range(3):
        room.button("Take ours").click()
    bench.write(session, "app.txt", "the agent's\n")
    expect(room.page.get_by_text("The file changed on disk after you began.")).to_be_visible()
    room.button("Mark resolved").click()
    expect(room.page.get_by_role("alert").filter(has_text="changed after you looked")).to_be_visible()
    assert Path(session.worktree, "app.txt").read_text() == "the agent's\n"
    room.button("Abort").click()
    expect(room.toast).to_contain_text("Aborted the rebase")
    assert (git("rev-parse", "HEAD"), git("status", "--short")) == (head, "")


def test_publish_push_and_a_forced_push_that_is_chosen(sandbox, bench, project, session, git, room):
    remote = sandbox.root / "remote.git"
    git("init", "--bare", remote)
    git("remote", "add", "origin", remote)
    Path(project.path, ".git/hooks/pre-push").symlink_to(sandbox.script("pre-push", "echo 14 tests passed"))
    bench.commit(session, "first")
    room.open_session(session.id)
    room.button("Publish").click()
    room.toast.get_by_role("button", name="Output").click()
    expect(room.dialog).to_contain_text("14 tests passed")
    room.button("Close").click()

    bench.write(session, "second", "x\n")
    expect(room.files).to_have_count(1)
    room.page.get_by_role("textbox", name="Commit message").fill("Add the second")
    room.commit_menu("Commit and push")
    expect(room.toast).to_contain_text(f"Pushed to origin/{session.branch}")
    git("commit", "--amend", "-m", "Reworded")
    expect(room.button("Sync ↓1 ↑1")).to_be_visible()
    room.run_command("Git: Push")
    expect(room.dialog).to_contain_text("Add the second")
    assert sandbox.git(remote, "log", "-1", "--format=%s", session.branch) == "Add the second"
    room.answer("Force push")
    expect(room.toast).to_contain_text("Forced")
    assert sandbox.git(remote, "rev-parse", session.branch) == git("rev-parse", "HEAD")


def test_a_hook_that_hangs_is_cancelled_and_the_message_stays(sandbox, bench, project, session, room):
    Path(project.path, ".git/hooks/pre-commit").symlink_to(sandbox.script("slow", "exec sleep 613"))
    bench.write(session, "new", "x\n")
    room.open_session(session.id)
    field = room.page.get_by_role("textbox", name="Commit message")
    field.fill("Add it")
    room.button("Commit 1 file").click()
    eventually(lambda: sandbox.processes(argument="613"))
    room.button("Cancel committing").click()
    eventually(lambda: not sandbox.processes(argument="613"))
    expect(room.node("Untracked")).to_be_visible()
    expect(field).to_have_value("Add it")


def test_history_is_paged_and_its_steps_can_be_undone(sandbox, bench, project, session, git, room):
    Path(project.path, "picked").write_text("from main\n")
    sandbox.git(project.path, "add", "picked")
    sandbox.git(project.path, "commit", "-m", "Worth having")
    for number in range(55):
        git("commit", "--allow-empty", "-m", f"Step {number}")
    bench.commit(session, "mine")
    room.open_session(session.id)
    room.open_tab("History")
    commits, of = room.rows("Commits"), room.page.get_by_role("combobox", name="Commits to show")
    expect(commits).to_have_count(50)
    expect(room.open_diff("mine")).to_contain_text("mine")
    room.page.keyboard.press("Control+Shift+K")
    room.page.keyboard.type("keep unstaged")  # of a reset's explanation
    expect(room.dialog.get_by_role("combobox")).to_have_value("keep unstaged")
    expect(room.dialog.get_by_role("option")).to_have_count(0)
    room.page.keyboard.press("Escape")
    room.button("Older commits").click()
    expect(commits).to_have_count(7)
    of.select_option("main")
    room.history_menu("Worth having", "Cherry-pick")
    expect(room.toast).to_contain_text("Cherry-picked")

    of.select_option(label="This session")
    room.history_menu("Add mine", "Revert")
    expect(commits.first).to_contain_text('Revert "Add mine"')
    room.history_menu("Step 54", "Reset hard: drop them")
    expect(commits.first).to_contain_text("Step 54")
    assert not Path(session.worktree, "picked").exists()
    expect(room.toast).to_contain_text("hard reset")
    room.undo()
    expect(commits.first).to_contain_text(re.compile("^Revert"))
    assert Path(session.worktree, "picked").exists()


def test_the_marked_change_stays_the_one_that_was_read(bench, session, git, room):
    bench.write(session, "app.txt", text(n20="twenty\n"))
    room.open_session(session.id)
    diff = room.open_diff("app.txt")
    bench.write(session, "app.txt", text(n2="two\n", n20="twenty\n"))
    expect(diff).to_contain_text("2 of 2")
    bench.write(session, "app.txt", text(n2="two\n", n20="not read\n"))
    expect(diff).to_contain_text("– of 2")
    expect(room.button("Stage change")).to_be_hidden()
    room.button("Next change").click()
    room.button("Stage change").click()
    eventually(lambda: git("show", ":app.txt") + "\n" == text(n20="not read\n"))


def test_space_goes_on_to_the_next_file_and_never_to_a_heading(bench, session, git, room):
    for path in ("app.txt", "src/a.txt", "src/deep/b.txt"):
        bench.write(session, path, "changed\n")
    room.open_session(session.id)
    room.open_diff("src/a.txt")
    for staged in (1, 2):
        room.page.keyboard.press("Space")
        expect(room.node("Staged")).to_have_attribute("title", f"Staged: {staged}")
    assert git("diff", "--name-only") == "app.txt"


def test_a_name_that_is_not_utf8(bench, session, git, room):
    bench.write(session, "caf\udce9.txt", "one\ntwo\n")
    room.open_session(session.id)
    room.files.click(position={"x": 60, "y": 10})
    room.pick_line(None, 2)
    room.add_note("Which?")
    room.button("Stage change").click()
    expect(room.node("Staged")).to_be_visible()
    assert git("diff", "--cached", "--name-only") == '"caf\\351.txt"'
