"""Editing beside an agent that writes to the same files."""

import base64
from pathlib import Path

import pytest
from playwright.sync_api import expect

from protocol.editor import MAX_TEXT, KeepText, ReadText, ShowEditor
from protocol.settings import SetSetting
from tests.support.odd_files import ODD_FILES
from tests.support.sandbox import eventually

TEXT = "".join(f"line {number}\n" for number in range(1, 101))
PIXEL = base64.b64decode("R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==")


@pytest.fixture
def session(bench, room):
    session = bench.session(bench.project(files={"app.txt": TEXT, "other.txt": "other\n"}))
    room.open_session(session.id)
    return session


@pytest.fixture
def file(session):
    return Path(session.worktree, "app.txt")


def test_a_clean_file_reloads_in_place_while_the_agent_rewrites_it(workbench, room):
    workbench.project(files={"app.txt": TEXT, ".gitignore": ".env\n"})
    session = workbench.wait(workbench.session("write .env A=1"), activity="done")
    room.open_session(session.id)
    editor = room.open_file("app.txt", ":50:3")
    workbench.send(session, "run sed -i -e '1i first' -e '$a last' app.txt")
    room.expect_text("app.txt", f"first\n{TEXT}last\n")
    expect(editor).to_contain_text("Ln 51, Col 3")
    room.expect_unsaved("app.txt", False)

    room.open_file(".env")
    workbench.send(session, "write .env A=2")
    room.expect_text(".env", "A=2\n")
    workbench.send(session, "run rm .env")
    expect(room.page.get_by_text(".env is not there.")).to_be_visible()
    workbench.send(session, "write .env A=3")
    room.expect_text(".env", "A=3\n")


def test_a_save_never_overwrites_the_agents_write_unseen(bench, session, file, room):
    def both_write(agents):
        room.open_file("app.txt", ":1")
        room.page.keyboard.type("mine ")
        room.expect_unsaved("app.txt")
        bench.run(session, f"echo {agents} > app.txt")
        expect(banner).to_contain_text("changed on disk")

    banner = room.page.locator(".conflict")
    both_write("first")
    room.page.keyboard.press("Control+s")
    pair = room.page.get_by_role("group", name="On disk, and yours")
    expect(pair).to_contain_text("first")
    expect(pair).to_contain_text("mine line 1")
    expect(pair.locator(".modified .monaco-editor.focused, .modified.focused").first).to_be_visible()
    assert file.read_text() == "first\n"

    room.button("Reload").click()
    room.expect_text("app.txt", "first\n")
    room.undo()
    room.expect_text("app.txt", f"mine {TEXT}")
    room.button("Keep").click()
    expect(banner).to_be_hidden()
    bench.run(session, "echo second > app.txt")
    room.button("Compare").click()
    expect(pair).to_contain_text("second")
    room.button("Keep").click()
    expect(pair).to_be_hidden()
    expect(room.editor("app.txt").locator(".monaco-editor.focused")).to_be_visible()
    room.save("app.txt")
    assert file.read_text() == f"mine {TEXT}"

    both_write("third")
    file.unlink()
    expect(banner).to_contain_text("deleted on disk")
    room.button("Keep").click()
    expect(banner).to_be_hidden()
    room.save("app.txt")
    assert file.read_text() == f"mine mine {TEXT}"


def test_unsaved_text_and_tabs_outlast_a_reload_and_crashes_and_guard_the_removal(sandbox, bench, session, file, room):
    room.open_file("other.txt")
    room.open_file("app.txt")
    room.page.keyboard.type("one ")
    room.page.reload()  # at once
    room.expect_text("app.txt", f"one {TEXT}")
    expect(room.file_tab("other.txt")).to_be_visible()

    room.interface.kill()
    sandbox.kill("core")
    room.editor("app.txt").get_by_role("textbox").focus()
    room.page.keyboard.type("two ")
    expect(room.editor("app.txt").get_by_role("alert").first).to_contain_text("only in this browser")
    with room.page.expect_navigation():
        room.interface.start()
    room.expect_text("app.txt", f"one two {TEXT}")
    assert sandbox.json("file", "show", session.id, "app.txt")["text"] == f"one two {TEXT}"
    assert file.read_text() == TEXT

    room.session_menu("Remove")
    expect(room.dialog).to_contain_text("1 file with unsaved text in the editor")
    room.answer("Stop and discard")
    room.undo()
    room.expect_text("app.txt", f"one two {TEXT}")


def test_closing_asks_about_unsaved_text_and_a_second_window_shows_the_same(session, file, room):
    room.open_file("app.txt")
    room.page.keyboard.type("typed ")
    second = type(room)(room.page.context.new_page(), room.interface).visit(f"/sessions/{session.id}")
    second.expect_text("app.txt", f"typed {TEXT}")
    room.page.keyboard.type("more ")
    second.expect_text("app.txt", f"typed more {TEXT}")
    second.page.close()

    room.file_tab("app.txt").get_by_title("Close").click()
    room.answer("Don't save")
    expect(room.file_tab("app.txt")).to_be_hidden()
    room.undo()
    room.expect_text("app.txt", f"typed more {TEXT}")
    room.file_menu("Close")
    room.answer("Save")
    expect(room.file_tab("app.txt")).to_be_hidden()
    assert file.read_text() == f"typed more {TEXT}"


def test_odd_files_are_saved_with_only_the_edit_changed(bench, session, room):
    for name, content in ODD_FILES.items():
        bench.write(session, name, content)
        file = Path(session.worktree, name)
        room.open_file(name)
        room.page.keyboard.insert_text("§")
        room.save(name)
        start = 3 * content.startswith(b"\xef\xbb\xbf")
        assert file.read_bytes() == content[:start] + "§".encode() + content[start:], name
        room.page.keyboard.press("Backspace")
        room.save(name)
        assert file.read_bytes() == content, name


def test_what_is_no_utf8_text_says_so_and_is_never_saved_damaged(bench, session, room):
    for name, content, said in [
        ("a.bin", b"\0\1\2", "is a binary file"),
        ("huge.log", b"x" * (MAX_TEXT + 1), "larger than 4 MiB"),
        ("old.txt", b"caf\xe9\r\n", "old.txt is not UTF-8"),
    ]:
        bench.write(session, name, content)
        room.quick_open(name)
        expect(room.page.get_by_role("alert").filter(has_text=said)).to_be_visible()
    room.button("Reopen with encoding").click()
    room.dialog.get_by_label("Encoding").select_option("cp1252")
    room.answer("Reopen")
    room.expect_text("old.txt", "café\n")
    room.open_file("old.txt", ":2")
    room.page.keyboard.insert_text("€日")
    room.page.keyboard.press("Control+s")
    expect(room.page.locator(".sheet .banner.bad")).to_contain_text("has no '日', which is on line 2")
    room.page.keyboard.press("Backspace")
    room.save("old.txt")
    assert Path(session.worktree, "old.txt").read_bytes() == b"caf\xe9\r\n\x80"


def test_a_file_near_the_limit_is_edited_and_saved(bench, session, room):
    bench.write(session, "big.txt", content := "é a line of some length\r\n" * (MAX_TEXT // 27))
    room.open_file("big.txt")
    room.page.keyboard.type("x")
    room.save("big.txt")
    assert Path(session.worktree, "big.txt").read_bytes() == f"x{content}".encode()
    room.editor("big.txt").evaluate("({ editor }) => editor.trigger('keyboard', 'paste', { text: 'y'.repeat(500000) })")
    expect(room.editor("big.txt").locator(".banner")).to_contain_text("That edit was undone")
    room.page.keyboard.type("z")
    room.save("big.txt")
    assert Path(session.worktree, "big.txt").read_bytes() == f"xz{content}".encode()


def test_a_reload_in_place_keeps_an_indent_that_was_saved(bench, session, file, room):
    file.write_text("    a\n")
    room.open_file("app.txt", ":1:6")
    room.page.keyboard.press("Enter")
    room.save("app.txt")
    bench.run(session, "echo b >> app.txt")
    room.expect_text("app.txt", "    a\n    \nb\n")


def test_files_in_a_tasks_workbench_with_two_texts_of_one_file(sandbox, desk, room):
    task = desk.reviewed()
    room.visit(f"/tasks/{task.id}")
    room.open_tab("Files")
    [text] = sandbox.client().subscribe(ReadText(task.session, "a.txt"))
    room.open_file("a.txt")
    room.page.keyboard.type("here ")
    room.expect_unsaved("a.txt")
    desk.call(KeepText(task.session, "a.txt", "elsewhere", text.origin, b"there\n"))
    room.button("Show the other").click()
    room.expect_text("a.txt", "there\n")
    room.button("Drop the other").click()
    room.open_tab("Changes")
    room.page.keyboard.press("Control+s")
    eventually(lambda: Path(desk.session(task).worktree, "a.txt").read_text() == "there\n")


def test_gutter_marks_peek_revert_blame_and_the_timeline(sandbox, bench, session, room):
    sandbox.git(session.worktree, "mv", "app.txt", "renamed.txt")
    sandbox.git(session.worktree, "commit", "-m", "Rename it")
    bench.write(session, "renamed.txt", committed := TEXT.replace("line 9\n", "nine\n"))
    sandbox.git(session.worktree, "commit", "-am", "Spell out nine")
    bench.write(session, "renamed.txt", "new\n" + committed.replace("line 3\n", "three\n").replace("line 6\n", ""))
    editor = room.open_file("renamed.txt", ":9")
    expect(editor.locator(".byline")).to_contain_text("Spell out nine")
    for kind in ("added", "changed", "removed"):
        expect(editor.locator(f".gutter-mark.{kind}")).to_have_count(1)

    editor.locator(".gutter-mark.changed").click()
    expect(editor.locator(".peeked")).to_have_text("line 3")
    expect(editor.locator(".byline")).to_contain_text("Not committed")
    for left in (2, 1, 0):
        room.button("Revert change").click()
        expect(editor.locator(".gutter-mark")).to_have_count(left)
        room.page.keyboard.press("Alt+F3")
    room.expect_text("renamed.txt", committed)

    room.open_tab("Timeline")
    expect(room.rows("Commits of this file")).to_contain_text(["Spell out", "Rename it", "First commit · as app.txt"])
    room.rows("Commits of this file").first.click()
    expect(room.page.get_by_role("group", name="Diff of renamed.txt")).to_contain_text("nine")
    room.button("Back to the file").click()
    room.expect_text("renamed.txt", committed)


def test_find_and_replace_go_to_line_and_highlighting(bench, session, file, room):
    editor = room.open_file("app.txt")
    room.file_menu("Find and replace")
    editor.get_by_role("textbox", name="Find").fill("line 10")
    editor.get_by_role("textbox", name="Replace").fill("ten")
    editor.get_by_role("button", name="Replace All").click()
    room.save("app.txt")
    assert file.read_text() == TEXT.replace("line 10", "ten")
    room.file_menu("Go to a line")
    expect(editor.locator(".quick-input-widget input").first).to_be_attached()
    expect(editor.locator(".quick-input-box input")).to_be_focused()
    room.page.keyboard.type("77\n")
    expect(editor).to_contain_text("Ln 77, Col 1")

    for name, text in {
        "a.json": '{"a": 1}',
        "a.toml": 'a = "b"  # c',
        "a.diff": "-a\n+b",
        "a.py": "def a(): 1",
    }.items():
        bench.write(session, name, text)
        expect(room.open_file(name).locator(".view-line [class^=mtk]:not(.mtk1)").first).to_be_visible()


def test_previews_show_images_and_markdown_and_nothing_in_them_is_active(bench, session, room):
    bench.write(session, "docs/dot.gif", PIXEL)
    bench.write(session, "docs/a.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="7" onload="console.error(1)"/>')
    page = "# Title\n\n<img src=x onerror=hit()> ![dot](dot.gif) ![far](https://example.invalid/a.png)\n\n"
    bench.write(session, "docs/a.md", page + "[bad](javascript:hit()) [web](https://example.invalid) [it](../app.txt)")
    room.quick_open("docs/dot.gif")
    expect(room.page.get_by_role("img", name="docs/dot.gif")).to_have_js_property("naturalWidth", 1)
    room.open_file("docs/a.svg")
    room.button("Preview").click()
    expect(room.page.get_by_role("img", name="docs/a.svg")).to_have_js_property("naturalWidth", 7)

    room.open_file("docs/a.md", ":1:3")
    room.page.keyboard.type("New ")
    room.button("Preview").click()
    preview = room.page.get_by_role("group", name="Preview of docs/a.md")
    expect(preview.get_by_role("heading")).to_have_text("New Title")
    expect(preview).to_contain_text("<img src=x onerror=hit()>")
    expect(preview.get_by_role("img")).to_have_js_property("naturalWidth", 1)
    expect(preview.get_by_role("link")).to_have_text(["web"])
    preview.get_by_role("button", name="it").click()
    room.expect_text("app.txt", TEXT)


def test_the_preferences_apply_and_auto_save_keeps_up_with_typing(bench, session, file, room):
    room.open_settings("Files")
    room.change_setting("Font size", "17")
    room.change_setting("Tab width", "8")
    for title in ("Wrap", "Auto-save"):
        room.setting(title).get_by_role("combobox").select_option("true")
        expect(room.toast).to_contain_text(f"Saved: {title}")
    bench.call(SetSetting("files.blame", "false"))
    room.open_session(session.id)
    editor = room.open_file("app.txt")
    options = (
        "({ editor: e }) => [e.getRawOptions().fontSize, e.getRawOptions().wordWrap, e.getModel().getOptions().tabSize]"
    )
    eventually(lambda: editor.evaluate(options) == [17, "on", 8])
    for typed in ("a", "ab", "abc"):
        room.page.keyboard.type(typed[-1])
        eventually(lambda typed=typed: file.read_text() == typed + TEXT)
    room.expect_unsaved("app.txt", False)
    assert (editor.locator(".byline").count(), bench.call(ShowEditor(session.id)).tabs[0].problem) == (0, None)


ANY_REWRITE = """async () => {
    const { editOf, modelOf } = await import("editor_buffers");
    const { monaco } = document.querySelector(".text-editor");
    let seed = 7;
    const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
    const pieces = ["a", "b", " ", "\\n", "\\n", "😀", "\\uFEFF"];
    const text = () => Array.from({ length: random(12) }, () => pieces[random(pieces.length)]).join("");
    return Array.from({ length: 600 }, () => [text(), text()]).filter(([before, after]) => {
        const [model, lines] = [modelOf(monaco, before, "a.txt"), after.split("\\n")];
        const hunks = monaco.hunks(model.getLinesContent(), lines);
        model.applyEdits(hunks.map((it) => editOf(model, it.original, it.modified, lines)));
        const result = model.getValue(1);
        model.dispose();
        return result !== after;
    });
}"""


def test_reloading_in_place_gives_exactly_the_new_text(session, room):
    room.open_file("app.txt")
    assert room.page.evaluate(ANY_REWRITE) == []


def test_a_text_is_served_only_to_the_page_and_only_as_json(bench, session, room):
    bench.write(session, "page.html", "<script>hit()</script>")
    address = f"/_icode/text/{session.id}?path="
    get, behind_prefix = room.page.request.get, room.interface.origin + room.page.evaluate("path_prefix") + address
    assert get(f"{room.interface.origin}{address}page.html").status == 401
    served = get(f"{behind_prefix}page.html")
    assert (served.headers["content-type"], served.headers["x-content-type-options"]) == ("application/json", "nosniff")
    assert get(f"{behind_prefix}..%2Fa").json()["error"]["code"] == "BAD_PATH"
