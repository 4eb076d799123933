"""Addresses, keys, themes and settings."""

from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from protocol.sessions import RenameSession
from protocol.settings import SetSetting

WHITE, DARK = "rgb(255, 255, 255)", "rgb(24, 25, 29)"
# Keys are held for 5 s at most, which a starved machine may need for any step.
ENDLESS_PATIENCE = """() => {
    const set = setTimeout;
    setTimeout = (run, ms, ...more) => ms !== 5000 && set(run, ms, ...more);
}"""


@contextmanager
def suspended(pid):
    server = psutil.Process(pid)
    server.suspend()
    try:
        yield
    finally:
        server.resume()


def test_views_have_addresses_and_moving_between_them_keeps_the_page(bench, room, interface):
    session = bench.session()
    room.page.evaluate("window.sameDocument = true")
    room.go("Sessions")
    room.page.wait_for_url(f"**/sessions/{session.id}")
    room.go("Settings")

    room.page.go_back()
    room.expect_terminal("ready>")
    room.page.go_back()
    expect(room.project("repo")).to_be_visible()
    assert room.page.evaluate("window.sameDocument")
    room.row_menu("repo", "Project settings")
    expect(room.page.get_by_role("heading", name="repo", exact=True)).to_be_focused()

    expect(room.visit("/sessions/ses_none").page.get_by_text("There is no such session")).to_be_visible()
    expect(room.visit("//nowhere").page.get_by_text("There is nothing at this address")).to_be_visible()


def test_the_palette_opens_from_the_terminal_and_gives_the_focus_back(bench, room):
    project = bench.project()
    first, second = bench.session(project), bench.session(project)
    bench.call(RenameSession(second.id, "Retry failed charges"))
    room.open_session(first.id)
    expect(room.terminal.get_by_role("textbox")).to_be_focused()

    room.page.keyboard.press("Control+Shift+K")
    expect(room.page.get_by_role("combobox", name="Command")).to_be_focused()
    room.page.keyboard.press("Escape")
    expect(room.terminal.get_by_role("textbox")).to_be_focused()

    room.run_command("charges retry")
    room.page.wait_for_url(f"**/sessions/{second.id}")
    expect(room.terminal.get_by_role("textbox")).to_be_focused()
    room.run_command("commit message")
    expect(room.page.get_by_role("textbox", name="Commit message")).to_be_focused()
    room.session(second.id).click()
    expect(room.terminal.get_by_role("textbox")).to_be_focused()


def test_no_key_reaches_the_terminal_while_the_palette_or_its_choice_is_on_its_way(sandbox, bench, room, interface):
    session = bench.session()
    room.open_session(session.id)
    room.expect_terminal("ready>")
    room.terminal.get_by_role("textbox").focus()
    room.page.evaluate("window.heard = []; document.addEventListener('keydown', ({ key }) => heard.push(key), true)")
    room.page.evaluate(ENDLESS_PATIENCE)
    keys, command = room.page.keyboard, room.page.get_by_role("combobox", name="Command")
    with suspended(interface.pid):
        for key in ("Control+Shift+K", "a", "ArrowDown", "Tab", "Enter", "Control+Enter", "Escape"):
            keys.press(key)
        assert room.page.evaluate("heard") == ["Control", "Shift"]
    expect(command).to_have_value("")

    command.fill("remove this session")
    expect(room.dialog.get_by_role("option").first).to_contain_text("Remove")
    bench.write(session, "unsaved.txt", "so that it asks")
    with suspended(sandbox.pid("core")):  # the question needs its answer
        keys.press("Enter")
        expect(room.terminal.get_by_role("textbox")).to_be_focused()
        keys.type("y\n")
        assert room.page.evaluate("heard") == ["Control", "Shift", "Enter"]
    room.answer("Cancel")

    room.page.route("**/monaco.js*", lambda _: None)  # it is left waiting
    with room.page.expect_request("**/monaco.js*"):
        keys.press("Control+Shift+P")
        keys.type("README\n")
    expect(room.terminal.get_by_role("textbox")).to_be_focused()
    keys.type("%")
    assert "%" not in room.page.evaluate("heard")
    room.page.unroute_all()
    expect(room.editor("README.md").locator(".monaco-editor.focused")).to_be_visible()

    room.terminal.get_by_role("textbox").focus()
    keys.press("Control+Shift+K")
    other = room.dialog.get_by_role("option", name="Go to Settings")
    command.fill("go to")
    expect(room.dialog.get_by_role("option").first).to_contain_text("Go to")
    with suspended(interface.pid):
        keys.type(" the board")
        other.click()
    room.page.wait_for_url("**/settings")

    with suspended(interface.pid):
        keys.press("Control+k")
        keys.type("new task\nTidy")
    expect(room.dialog.get_by_role("textbox", name="Instruction")).to_have_value("Tidy")


def test_single_keys(bench, room):
    session = bench.session()
    bench.run(session, "report blocked plan 'Three steps'")
    expect(room.needs).to_have_count(1)
    for key, title in [("?", "Keys"), ("n", "New session"), ("Control+k", "Command palette")]:
        room.page.keyboard.press(key)
        expect(room.page.get_by_role("dialog", name=title)).to_be_visible()
        room.page.keyboard.press("Escape")
        expect(room.dialog).to_be_hidden()
    room.page.keyboard.press("j")
    room.page.wait_for_url(f"**/sessions/{session.id}")


@pytest.mark.parametrize(
    ("theme", "system", "colour"), [("light", "dark", WHITE), ("dark", "light", DARK), ("system", "dark", DARK)]
)
def test_the_theme_is_there_before_any_of_the_app_runs(bench, page, interface, theme, system, colour):
    bench.call(SetSetting("ui.theme", theme))
    page.emulate_media(color_scheme=system)
    page.route("**/*.js", lambda route: route.abort())
    page.goto(interface.link)
    expect(page.locator("body")).to_have_css("background-color", colour)
