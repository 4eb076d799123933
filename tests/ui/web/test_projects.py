"""The home page, and its dialogs."""

import re

from playwright.sync_api import expect

from protocol.projects import ShowProject
from protocol.sessions import ShowSession


def test_a_first_run_explains_what_to_do_and_notices_an_installed_agent(sandbox, room):
    expect(room.page.get_by_text("Add a git repository")).to_be_visible()
    expect(room.page.get_by_role("group", name="Agents")).to_contain_text("@openai/codex")
    expect(room.button("New session")).to_have_attribute("title", "Add a project first.")

    sandbox.script("codex", "exit 1")
    room.button("Check again").click()
    expect(room.page.get_by_role("group", name="Agents")).to_contain_text("Probe failed")
    sandbox.script("codex", "echo codex-cli 1.2.3")
    room.button("Retry").click()
    expect(room.page.get_by_text("No agent is installed yet")).to_be_hidden()


def test_a_plain_folder_is_completed_and_initialised_only_when_asked(sandbox, room):
    folder = sandbox.home / "sketches"
    folder.mkdir()
    room.page.keyboard.press("a")
    expect(room.dialog).to_contain_text("trusts it for agents")
    field = room.dialog.get_by_role("combobox", name="Folder")
    field.fill("~/ske")
    expect(room.dialog.get_by_role("option")).to_have_count(1)
    field.press("Tab")
    expect(field).to_have_value(re.compile("/sketches/$"))

    field.press("Enter")
    expect(room.button("Initialise and add")).to_be_visible()
    assert not (folder / ".git").exists()
    room.button("Initialise and add").click()
    expect(room.project("sketches")).to_be_visible()


def test_needs_say_why_and_the_filters_count(bench, room):
    billing, shop, _ = bench.project("billing"), bench.project("shop"), bench.project("handbook")
    asking, working = bench.session(billing), bench.session(shop)
    bench.run(asking, "report blocked permission 'Run alembic upgrade head?'")
    bench.run(working, "report working")

    expect(room.needs).to_contain_text(["Permission · now"])
    expect(room.needs).to_contain_text("Run alembic upgrade head?")
    expect(room.page.get_by_role("navigation").get_by_role("img", name="1 need")).to_be_visible()
    expect(room.page).to_have_title("(1) Projects · iCode")
    expect(room.project("shop")).to_contain_text("1 working")
    for button, names in [("Needs you 1", ["billing"]), ("Live 2", ["billing", "shop"]), ("Idle 1", ["handbook"])]:
        room.button(button).click()
        expect(room.page.get_by_role("rowheader")).to_have_count(len(names))
        for name in names:
            expect(room.project(name)).to_be_visible()

    room.needs.get_by_role("button", name="Open").click()
    room.expect_state(asking.id, "Needs you", "Run alembic upgrade head?")


def test_ages_advance_in_the_browser(bench, room):
    bench.run(bench.session(), "report blocked question Which?")
    room.page.clock.install()
    room.visit()
    expect(room.needs).to_contain_text("Question · now")
    room.page.clock.set_system_time(room.page.evaluate("Date.now()") / 1000 + 245)
    room.page.clock.fast_forward(5000)
    expect(room.needs).to_contain_text("Question · 4m")


def test_pin_rename_remove_and_undo(bench, room):
    bench.project("alpha")
    bench.project("omega")
    for name in ["omega", "alpha"]:
        room.button(f"Pin {name}").click()
        expect(room.page.get_by_role("rowheader").first).to_contain_text(name)
        room.button(f"Unpin {name}").click()

    room.row_menu("omega", "Rename")
    room.dialog.get_by_role("textbox", name="Name").fill("zeta")
    room.page.keyboard.press("Enter")
    expect(room.dialog).to_be_hidden()
    expect(room.page.get_by_role("rowheader")).to_contain_text(["zeta", "alpha"])  # no row moves under the menu
    room.row_menu("zeta", "Remove")
    expect(room.project("zeta")).to_be_hidden()
    room.button("Undo").click()
    expect(room.project("zeta")).to_be_visible()


def test_a_refused_removal_says_why(bench, room):
    bench.session()
    room.row_menu("repo", "Remove")
    expect(room.page.get_by_role("alert")).to_contain_text("session")
    expect(room.project("repo")).to_be_visible()


def test_bypass_takes_a_warning_and_shows_a_badge(bench, room):
    project = bench.project()
    room.row_menu("repo", "Bypass permission prompts")
    expect(room.dialog).to_contain_text("without asking")
    assert not bench.call(ShowProject(project.id)).bypass_permissions
    room.button("Bypass prompts").click()
    expect(room.project("repo")).to_contain_text("Bypass")

    room.row_menu("repo", "Restore permission prompts")
    expect(room.project("repo")).not_to_contain_text("Bypass")


def test_a_refused_session_keeps_what_was_typed(bench, room):
    bench.project()
    room.button("New session in repo").click()
    expect(room.dialog.get_by_role("radio", name="Claude Code")).to_be_disabled()
    room.dialog.get_by_role("radio", name="Shell").check()
    room.dialog.get_by_text("Base, branch and model").click()
    room.dialog.get_by_label("Branch").fill("fix/typo")
    room.dialog.get_by_label("Base").fill("nowhere")
    room.button("Start session").click()
    expect(room.dialog.get_by_role("alert")).to_contain_text("nowhere")

    room.dialog.get_by_label("Base").fill("main")
    room.button("Start session").click()
    room.page.wait_for_url("**/sessions/*")
    session = bench.call(ShowSession(room.page.url.rpartition("/")[2]))
    assert (session.harness, session.branch) == ("shell", "fix/typo")
