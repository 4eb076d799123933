"""From a new task to its landing, with no pointer."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.pages import Interface
from tests.support.sandbox import eventually


@pytest.fixture
def interface(sandbox, workbench):
    with Interface(sandbox) as running:
        yield running


def test_a_task_is_written_reviewed_and_landed_by_keyboard_alone(workbench, room):
    page, keys = room.page, room.page.keyboard

    def run(command):
        """Without waiting for the palette, as a quick typist does."""
        keys.press("Control+Shift+K")
        keys.type(f"{command}\n")

    def expect_focus(role, name):
        expect(page.get_by_role(role, name=name, exact=isinstance(name, str))).to_be_focused()

    project = workbench.project(files={"app.py": "price = 1\n"})
    asking = workbench.wait(workbench.session("permit touch allowed"), activity="waiting")
    expect(room.needs).to_have_count(1)
    keys.press("j")
    room.expect_terminal("touch allowed")
    expect_focus("textbox", "Terminal input")

    run("new task")  # its Enter would approve the command, if it reached the terminal
    expect_focus("textbox", "Instruction")
    keys.type("write app.py price = 2")
    expect(room.button("Add task")).to_be_enabled()
    keys.press("Control+Enter")
    expect_focus("textbox", "Terminal input")
    assert workbench.show(asking).activity == "waiting"
    keys.press("Enter")
    eventually(Path(asking.worktree, "allowed").exists)

    keys.press("Shift+Escape")
    keys.press("g")
    expect(room.rows("To review")).to_have_count(1)
    keys.press("ArrowDown")
    expect_focus("link", re.compile("To review"))
    keys.press("Enter")
    expect(room.files).to_have_count(1)
    keys.press("]")
    expect_focus("textbox", "app.py after")
    keys.press("c")
    expect_focus("textbox", "Note")
    keys.type("Too dear")
    keys.press("Control+Enter")
    expect_focus("textbox", "app.py after")
    expect(room.button("Send 1 note")).to_be_visible()
    run("send the notes")
    expect(room.rows("Attempts")).to_contain_text(["Completed", "Completed"])
    expect(room.button("Accept")).to_be_enabled()
    keys.press("Control+k")
    keys.type("price = 2")  # a title leads to its task, and to no decision on it
    expect(room.dialog.get_by_role("option").first).to_have_text("write app.py price = 2repo · Task · To review")
    keys.press("Escape")
    expect(room.dialog).to_be_hidden()
    run("accept")
    room.expect_task("Accepted")

    run("land")
    expect(room.dialog.get_by_role("button", name="Land", exact=True)).to_be_enabled()
    keys.press("Control+Enter")
    expect(room.button("Undo landing")).to_be_visible()
    assert Path(project.path, "app.py").read_text() == "price = 2\n"
