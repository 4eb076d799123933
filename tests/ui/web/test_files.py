"""The explorer, quick open and search."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from protocol.editor import ShowEditor
from tests.support.sandbox import eventually

FILES = {
    ".gitignore": "build/\n.env\n",
    "README.md": "# A project\n",
    "src/app.py": "".join(f"line_{number} = {number}\n" for number in range(1, 201)),
    "src/util/text_tools.py": "def shout(text):\n    return text.upper()  # Needle\n",
    "docs/guide.md": "A needle, and needles.\n",
}


@pytest.fixture
def session(bench, room):
    session = bench.session(bench.project(files=FILES))
    room.open_session(session.id)
    return session


def names(folder):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*"))


def test_the_explorer_follows_the_disk_with_marks_and_holds_only_what_is_in_view(bench, session, room):
    room.open_tab("Files")
    expect(room.row("src")).to_have_attribute("aria-expanded", "false")
    expect(room.row(".git")).to_have_count(0)
    bench.run(session, "echo more >> src/app.py; echo new > new.txt; mkdir build; touch .env build/out{1..3000}.o")
    expect(room.row("new.txt")).to_have_attribute("title", "new.txt\nuntracked")
    expect(room.row("src")).to_have_attribute("title", "src\nmodified")
    expect(room.row(".env")).to_have_attribute("title", ".env\nignored")
    room.row("src").click()
    expect(room.row("src/app.py")).to_have_text("app.pyM")

    room.row("build").click()
    expect(room.row("build/out2.o")).to_have_attribute("title", "build/out2.o\nignored")
    bench.run(session, "rm build/out2.o")
    expect(room.row("build/out2.o")).to_be_hidden()
    assert room.page.get_by_role("tree", name="Files").get_by_role("treeitem").count() < 60
    room.page.reload()
    expect(room.row("build/out1.o")).to_be_visible()


def test_files_are_made_renamed_copied_dragged_and_deleted_and_all_of_it_is_undone(session, room):
    top = Path(session.worktree)
    before = names(top)
    room.open_tab("Files")
    room.row_action("docs", "New file")
    room.dialog.get_by_label("Name").fill("deep/notes.txt")
    room.answer("Create")
    expect(room.editor("docs/deep/notes.txt").locator(".monaco-editor.focused")).to_be_visible()
    room.page.keyboard.type("typed")
    room.expect_unsaved("docs/deep/notes.txt")

    room.row_action("docs", "Rename")
    room.dialog.get_by_label("Name").fill("src")
    room.button("Rename").click()
    expect(room.dialog).to_contain_text("src is there already")
    room.dialog.get_by_label("Name").fill("manual")
    room.answer("Rename")
    room.expect_text("manual/deep/notes.txt", "typed")
    room.save("manual/deep/notes.txt")
    assert (top / "manual/deep/notes.txt").read_text() == "typed"

    room.file_menu("Close all")
    expect(room.file_tab("manual/deep/notes.txt")).to_be_hidden()
    room.row_action("README.md", "Duplicate")
    room.row("README copy.md").drag_to(room.row("src"))
    expect(room.row("src/README copy.md")).to_be_visible()
    room.row("src").click()
    room.page.keyboard.press("Delete")
    expect(room.row("src")).to_be_hidden()
    assert not (top / "src").exists()

    expect(room.toast).to_contain_text("Moved src to the trash.")
    room.undo()
    expect(room.toast).to_contain_text("Put back src.")
    for said in ("to README copy.md", "README copy.md to the trash", "manual to docs", "notes.txt to the trash"):
        room.page.get_by_role("tree", name="Files").press("Control+z")
        expect(room.toast).to_contain_text(said)
    assert names(top) == before
    room.run_command("Restore a file from the trash")
    room.answer("Restore docs/deep/notes.txt")
    eventually(lambda: (top / "docs/deep/notes.txt").read_text() == "typed")


def test_the_explorer_works_by_keyboard_alone(session, room):
    room.page.get_by_role("navigation").get_by_role("link").first.focus()
    room.page.keyboard.press("e")
    expect(room.row("docs")).to_be_visible()
    expect(room.page.get_by_role("tree", name="Files")).to_be_focused()
    room.page.keyboard.press("Home")
    room.page.keyboard.press("ArrowRight")
    expect(room.row("docs/guide.md")).to_be_visible()
    room.page.keyboard.press("ArrowDown")
    room.page.keyboard.press("F2")
    expect(room.dialog.get_by_label("Name")).to_be_focused()
    room.page.keyboard.type("howto\n")
    expect(room.row("docs/howto.md")).to_have_attribute("aria-selected", "true")
    expect(room.row("docs/howto.md")).to_contain_class("active")
    room.page.keyboard.press("Shift+F10")
    expect(room.page.get_by_role("menuitem", name="Duplicate")).to_be_visible()
    room.page.keyboard.press("Escape")
    expect(room.page.get_by_role("tree", name="Files")).to_be_focused()
    room.page.keyboard.press("Enter")
    expect(room.editor("docs/howto.md").locator(".monaco-editor.focused")).to_be_visible()
    room.page.keyboard.press("Alt+w")
    expect(room.file_tab("docs/howto.md")).to_be_hidden()


def test_quick_open_is_fuzzy_puts_recent_files_first_and_goes_to_a_line(bench, session, room):
    room.quick_open("txtls")
    room.editor("src/util/text_tools.py")
    expect(room.open_file("src/app.py", ":150:6")).to_contain_text("Ln 150, Col 6")
    expect(room.editor("src/app.py")).to_contain_text("line_150")

    bench.write(session, "made/just_now.py", "")
    room.page.keyboard.press("Control+p")
    options = room.dialog.get_by_role("option")
    expect(options.first).to_have_text("app.pysrc")
    expect(options.nth(1)).to_have_text("text_tools.pysrc/util")
    room.page.keyboard.type("justn")
    expect(options).to_have_text(["just_now.pymade"])


def test_a_path_in_the_terminal_opens_the_file(bench, session, room):
    def follow(line, column):
        bench.run(session, f"clear; printf '%s\\n' '{line}'")
        eventually(lambda: room.terminal_text().startswith(line))
        screen = room.terminal.locator(".xterm-screen")
        place = {"x": (column + 0.5) * screen.bounding_box()["width"] / room.terminal_size()[0], "y": 6}
        screen.hover(position={"x": 5, "y": 200})
        screen.hover(position=place)
        expect(room.terminal.locator(".xterm-cursor-pointer")).to_be_visible()
        screen.click(position=place, modifiers=["Control"])

    follow("错误 at src/app.py:42:3: no such name", 10)
    expect(room.editor("src/app.py")).to_contain_text("Ln 42, Col 3")
    follow('File "util/text_tools.py", line 2, in shout', 10)
    expect(room.editor("src/util/text_tools.py")).to_contain_text("Ln 2, Col 1")
    follow("/etc/passwd:1", 3)
    expect(room.dialog.get_by_role("combobox")).to_have_value("/etc/passwd:1")
    expect(room.dialog.get_by_role("option")).to_have_count(0)


PATHS_IN = {
    "⏺ Update(src/app.py)": ["src/app.py"],
    "see README.md, then [docs/a.md].": ["README.md", "docs/a.md"],
    "app/[id]/page.tsx(12,5): error": ["app/[id]/page.tsx(12,5)"],
    "Makefile:7: *** missing separator": ["Makefile:7"],
    "文档/é.md#L3 at 12:30:01, version 1.2.3": ["文档/é.md#L3"],
    "https://example.com/a.html": [],
}


def test_what_counts_as_a_path_in_a_terminal(session, room):
    find = "async (lines) => { const m = await import('terminal_paths'); return lines.map(m.pathsIn); }"
    found = room.page.evaluate(find, list(PATHS_IN))
    assert [[each["text"] for each in line] for line in found] == list(PATHS_IN.values())


def test_search_with_its_switches_and_globs_opens_a_hit(bench, session, room):
    bench.write(session, "build/ignored.txt", "needle\n")
    bench.write(session, "fresh.txt", "😀 a needle\n")
    room.run_command("Search in the files")
    form, tally = room.page.get_by_role("search"), room.page.locator(".tally-line")
    expect(form.get_by_label("Search for")).to_be_focused()
    room.page.keyboard.type("needle")
    expect(tally).to_contain_text("3 lines in 3 files")
    form.get_by_label("Match case").check()
    expect(tally).to_contain_text("2 lines in 2 files")
    form.get_by_label("Files to exclude").fill("*.{md,rst}")
    expect(tally).to_contain_text("1 line in 1 file")

    room.page.get_by_title("fresh.txt:1").click()
    selected = "({ editor }) => editor.getModel().getValueInRange(editor.getSelection())"
    eventually(lambda: room.editor("fresh.txt").evaluate(selected) == "needle")
    assert [tab.fleeting for tab in bench.call(ShowEditor(session.id)).tabs] == [True]
    form.get_by_label("Regular expression").check()
    form.get_by_label("Search for").fill("line_(")
    expect(room.page.get_by_role("alert").filter(has_text="missing closing parenthesis")).to_be_visible()
    form.get_by_label("Search for").fill(r"_19\d\b")
    expect(tally).to_contain_text("10 lines in 1 file")
    room.open_tab("Changes")
    room.open_tab("Files")
    expect(tally).to_contain_text("10 lines in 1 file")
