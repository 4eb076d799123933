"""The work list, messages, changes and commit."""

from pathlib import Path

from playwright.sync_api import expect

from protocol.sessions import ShowSession
from tests.support.sandbox import eventually


def test_news_is_unread_until_its_session_is_shown(bench, room):
    project = bench.project()
    watched, other = bench.session(project), bench.session(project)
    room.open_session(watched.id)
    bench.run(other, "report working; report done '' 'All tests pass.'")
    room.expect_state(other.id, "Done", "All tests pass.", "unread")

    room.open_session(other.id)
    expect(room.session(other.id)).not_to_contain_text("unread")
    assert not bench.call(ShowSession(other.id)).unread


def test_a_message_is_held_with_its_reason_and_can_be_cancelled_or_sent_now(bench, room):
    session = bench.session()
    room.open_session(session.id)
    pending = room.page.get_by_role("list", name="Messages on their way")
    room.type("report working")
    room.expect_state(session.id, "Working")
    room.send_message("echo never")
    expect(pending).to_contain_text("Held · The agent is working.")
    room.button("Cancel: echo never").click()
    expect(pending).to_be_hidden()

    room.type("report idle")
    room.expect_state(session.id, "Idle")
    room.type("  ", enter=False)
    eventually(lambda: room.terminal.evaluate("({ terminal }) => terminal.buffer.active.cursorX") == len("ready>   "))
    room.send_message("echo sent-$((3 + 4))")
    expect(pending).to_contain_text("may hold a draft")
    pending.get_by_role("button", name="Send now").click()
    room.expect_terminal("sent-7")


def test_rename_and_stop_which_asks_first_during_a_turn(bench, room):
    session = bench.session()
    room.open_session(session.id)
    room.button("Rename session").click()
    room.dialog.get_by_role("textbox", name="Name").fill("Refunds")
    room.page.keyboard.press("Enter")
    room.expect_state(session.id, "Refunds")

    room.type("report working")
    room.expect_state(session.id, "Working")
    room.button("Stop").click()
    room.dialog.get_by_role("button", name="Stop").click()
    room.expect_state(session.id, "Stopped")


def test_a_new_or_deleted_file_has_only_its_own_lines(bench, room):
    session = bench.session(bench.project(files={"old.txt": "one\ntwo\n"}))
    bench.write(session, "new.txt", "a\nb\nc\n")
    Path(session.worktree, "old.txt").unlink()
    room.open_session(session.id)
    for path, added, removed in [("new.txt", 3, 0), ("old.txt", 0, 2)]:
        diff = room.open_diff(path)
        expect(diff.locator(".line-insert")).to_have_count(added)
        expect(diff.locator(".line-delete")).to_have_count(removed)


def test_a_diff_loads_monaco_late_and_follows_the_file_without_losing_the_place(bench, room):
    session = bench.session()
    lines = [f"line_{number} = {number}\n" for number in range(400)]
    bench.write(session, "long.py", "".join(lines))
    room.open_session(session.id)
    expect(room.files).to_contain_text("long.py")
    assert not room.page.evaluate("performance.getEntriesByType('resource').some(({ name }) => /monaco/.test(name))")

    diff = room.open_diff("long.py")
    diff.evaluate("({ editor }) => editor.revealLineInCenter(200, 1)")
    expect(diff).to_contain_text("line_200 = 200")
    lines[200] = "line_200 = 'revised'\n"
    bench.write(session, "long.py", "".join(lines))
    expect(diff).to_contain_text("line_200 = 'revised'")

    Path(session.worktree, "long.py").unlink()
    expect(diff).to_be_hidden()


def test_json_and_toml_are_highlighted_and_a_binary_file_is_explained(bench, room):
    session = bench.session()
    files = {"a.json": '{"name": "x", "on": true}\n', "文档/é b.toml": '[tool]\nname = "x" # why\n', "c.bin": b"\0\1\2"}
    for path, content in files.items():
        bench.write(session, path, content)
    room.open_session(session.id)
    colours = "(diff) => new Set([...diff.querySelectorAll('.view-line [class^=mtk]')].map((e) => e.classList[0])).size"
    for path in list(files)[:2]:
        diff = room.open_diff(path)
        eventually(lambda diff=diff: diff.evaluate(colours) >= 4)

    room.node("c.bin").click()
    expect(room.page.get_by_role("region", name="Changes")).to_contain_text("binary")


def test_a_refused_commit_shows_the_hook_and_keeps_the_message_for_its_session(bench, room):
    project = bench.project()
    hook = Path(project.path, ".git/hooks/pre-commit")
    hook.write_text("#!/bin/sh\necho 'app.py:1: line too long'\nexit 1\n")
    hook.chmod(0o755)
    session, other = bench.session(project), bench.session(project)
    bench.write(session, "app.py", "x = 1\n")
    room.open_session(session.id)
    field = room.page.get_by_role("textbox", name="Commit message")
    field.fill("Add the app")
    room.button("Commit 1 file").click()
    expect(room.page.get_by_role("alert")).to_contain_text("app.py:1: line too long")

    room.open_session(other.id)
    expect(field).to_have_value("")
    expect(room.button("Commit")).to_be_disabled()
    room.open_session(session.id)
    expect(field).to_have_value("Add the app")
    hook.unlink()
    expect(room.button("Commit 1 file")).to_be_enabled()
    field.press("Control+Enter")
    expect(room.toast).to_contain_text("Add the app")
    expect(field).to_have_value("")


def test_updates_leave_focus_selection_and_scroll_alone(bench, room):
    session = bench.session()
    for number in range(300):
        bench.write(session, f"file-{number:03}.txt", "x\n")
    room.open_session(session.id)
    expect(room.tab("Changes")).to_have_text("Changes 300")
    files = room.page.get_by_role("tree", name="Changed files")
    files.evaluate("(list) => (list.scrollTop = 2000)")
    field = room.page.get_by_role("textbox", name="Commit message")
    field.fill("Half a thought")
    field.evaluate("(field) => field.setSelectionRange(2, 6)")

    bench.write(session, "last.txt", "x\n")
    bench.run(session, "report blocked question Which?")
    room.expect_state(session.id, "Needs you")
    expect(room.tab("Changes")).to_have_text("Changes 301")

    expect(field).to_be_focused()
    assert field.evaluate("(field) => [field.selectionStart, field.selectionEnd]") == [2, 6]
    assert files.evaluate("(list) => list.scrollTop") == 2000


def test_column_widths_are_remembered(bench, room):
    room.open_session(bench.session().id)
    changes = room.page.get_by_role("region", name="Changes")
    columns, _ = room.terminal_size()
    room.page.get_by_role("separator", name="Width of Changes").hover()
    room.page.mouse.down()
    room.page.mouse.move(680, 400)
    room.page.mouse.up()
    eventually(lambda: room.terminal_size()[0] < columns)
    room.page.reload()
    assert abs(changes.bounding_box()["width"] - 600) < 2
