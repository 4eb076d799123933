"""The terminals beside the agent's, Run's port, and the editor."""

import shlex
import sys

from playwright.sync_api import expect

from tests.support.sandbox import eventually

SERVE = f"{shlex.quote(sys.executable)} -m http.server --bind 127.0.0.1 $ICODE_PORT"


def test_shells_open_as_tabs_or_a_split_which_is_remembered(bench, room):
    room.open_session(bench.session().id)
    room.new_terminal("New shell")
    room.expect_tab("Shell")
    room.type("echo beside-$((1 + 1))")
    room.expect_terminal("beside-2")
    room.tab("Shell").press("ArrowLeft")
    room.page.keyboard.press("Enter")
    room.expect_tab("puppet")
    assert room.terminal_text().strip() == "ready>"

    room.button("Split").click()
    expect(room.terminals).to_have_count(2)
    room.page.reload()
    expect(room.terminals).to_have_count(2)
    room.expect_terminal("beside-2")

    room.type("exit 4")
    expect(room.tab("Shell")).to_contain_text("Exited · code 4")
    room.run_command("Restart terminal")
    expect(room.tab("Shell")).to_have_text("Shell")
    room.button("Close terminal: Shell").click()
    expect(room.tab("Shell")).to_be_hidden()
    room.expect_terminal("ready>")


def test_run_asks_for_its_command_once_and_links_to_its_port(ports_alone, bench, room):
    project = bench.project(files={"index.html": "the app", "favicon.ico": ""})
    bench.set(project, check="echo 1 test failed; exit 1")
    session = bench.session(project)
    room.open_session(session.id)
    room.button("Run").click()
    room.dialog.get_by_role("textbox", name="Run command").fill(SERVE)
    room.answer("Save and run")
    link = room.page.get_by_role("link", name=f"Open localhost:{session.port}")
    with room.page.context.expect_page() as opened:
        link.click()
    expect(opened.value.locator("body")).to_have_text("the app")

    room.run_command("Check the work")
    expect(room.tab("Check")).to_contain_text("Exited · code 1")
    room.expect_terminal("1 test failed")
    room.open_tab("Run")
    room.button("Close terminal: Run").click()
    expect(link).to_be_hidden()


def test_the_worktree_opens_in_the_editor_of_the_settings(sandbox, bench, room):
    session, opened = bench.session(), sandbox.root / "opened"
    sandbox.script("my-editor", f'echo "$@" > {opened}')
    room.open_settings("Sessions")
    room.change_setting("Editor", "my-editor --new {path}")
    room.open_session(session.id)
    room.session_menu("Open in editor")
    eventually(lambda: opened.read_text() == f"--new {session.worktree}\n")
