"""A project's settings, suggestions and approval, and the setup of a new worktree."""

from pathlib import Path

from playwright.sync_api import expect

from protocol.recipes import ShowRecipe
from protocol.sessions import NewSession, ShowSession

UNTIL_GO = "echo installing; until [ -e go ]; do sleep 0.05; done"


def test_a_new_project_offers_suggestions_then_its_commands_and_settings_say_where_each_value_is_from(
    sandbox, bench, room
):
    files = {"uv.lock": "", ".gitignore": ".env\n", ".icode.toml": "run = 'serve'\nbase = 'main'\nsetpu = 'x'\n"}
    repo = sandbox.repo("shop", files)
    (repo / ".env").write_text("KEY=1\n")
    room.button("Add project").click()
    room.dialog.get_by_role("combobox", name="Folder").fill(str(repo))
    room.answer("Add project")
    expect(room.dialog).to_contain_text("from uv.lock")
    room.dialog.get_by_role("checkbox", name="Copy").uncheck()
    room.answer("Accept")
    expect(room.dialog.locator("pre")).to_have_text("serve")
    room.answer("Not now")

    room.row_menu("shop", "Project settings")
    expect(room.setting("Setup")).to_contain_text("From your settings")
    expect(room.setting("Run")).to_contain_text("awaits your approval")
    expect(room.page.get_by_role("tabpanel")).to_contain_text("setpu")
    room.setting("Check").get_by_role("textbox").fill("half typed")
    room.button("Accept the suggestion for Copy").click()
    expect(room.setting("Copy").get_by_role("textbox")).to_have_value(".env")
    expect(room.setting("Check").get_by_role("textbox")).to_have_value("half typed")

    base = room.setting("Base").get_by_role("textbox")
    base.fill("two words")
    base.press("Enter")
    expect(room.setting("Base").get_by_role("alert")).to_contain_text("a branch, tag or commit")
    room.change_setting("Base", "develop")
    room.button("Reset Base").click()
    expect(base).to_have_value("main")
    expect(room.setting("Base")).to_contain_text("From .icode.toml")
    room.setting("Submodules").get_by_role("combobox").select_option("Off")
    expect(room.setting("Submodules")).to_contain_text("From your settings")
    recipe = bench.call(ShowRecipe("shop"))
    assert (recipe.copy, recipe.submodules, recipe.run, recipe.check) == ([".env"], False, None, None)
    assert recipe.setup.startswith("uv sync")


def test_only_what_was_shown_is_approved_and_the_new_session_keeps_its_form(bench, room):
    files = {".icode.toml": "setup = 'sh setup.sh'\nbase = 'main'\n", "setup.sh": "true # \u202eevil\n"}
    project = bench.project(files=files)
    expect(room.project("repo")).to_be_visible()
    room.button("New session").click()
    expect(room.dialog).to_contain_text("by default from main")
    room.dialog.get_by_text("Base, branch and model").click()
    room.dialog.locator("[name=branch]").fill("refunds")
    room.button("Review").click()
    expect(room.dialog.last).to_contain_text("true # <U+202E>evil")

    Path(project.path, "setup.sh").write_text("echo changed\n")
    room.button("Approve").click()
    expect(room.dialog.last).to_contain_text("Nothing was approved")
    expect(room.dialog.last).to_contain_text("echo changed")
    assert bench.call(ShowRecipe(project.id)).setup is None
    room.answer("Approve")
    expect(room.button("Review")).to_be_hidden()
    expect(room.dialog.locator("[name=branch]")).to_have_value("refunds")
    assert bench.call(ShowRecipe(project.id)).setup == "sh setup.sh"


def test_a_skipped_setup_is_approved_as_it_stands_in_the_worktree_and_run(bench, room):
    session = bench.session(bench.project(files={".icode.toml": "setup = 'sh setup.sh'\n", "setup.sh": "true\n"}))
    bench.write(session, "setup.sh", "echo ready-$((20 + 1))\n")
    room.open_session(session.id)
    room.button("Run setup").click()
    expect(room.dialog).to_contain_text(f"setup.sh, in {session.worktree}")
    room.answer("Approve and run")
    room.expect_tab("Setup")
    room.expect_terminal("ready-21")
    expect(room.page.get_by_text("Setup was skipped")).to_be_hidden()


def test_setup_is_shown_until_the_agent_starts_which_takes_no_focus_from_a_field(bench, room):
    bench.set(bench.project(), setup=UNTIL_GO)
    expect(room.project("repo")).to_be_visible()
    session = bench.call(ShowSession(room.new_session("puppet")))
    room.expect_terminal("installing")
    message = room.page.get_by_role("textbox", name="Message", exact=True)
    message.focus()
    bench.write(session, "go", "")
    room.expect_tab("puppet")
    room.expect_terminal("ready>")
    expect(message).to_be_focused()


def test_a_failed_setup_is_a_need_with_its_output_retry_and_start_anyway(bench, room):
    project = bench.project()
    bench.set(project, setup="test -e mended || { echo no such package; exit 3; }")
    retried = bench.call(NewSession(project.id, "puppet", branch="retried"))
    forced = bench.call(NewSession(project.id, "puppet", branch="forced"))
    expect(room.needs).to_contain_text(["Setup exited with code 3. no such package"] * 2)
    room.button("Start anyway: forced").click()
    bench.wait(forced, state="live")

    room.open_session(retried.id)
    room.expect_terminal("no such package")
    bench.write(retried, "mended", "")
    room.button("Retry setup").click()
    room.expect_terminal("ready>")
    expect(room.terminal.get_by_role("textbox")).to_be_focused()
    expect(room.tab("Setup")).to_contain_text("Done")
