"""Settings and Diagnostics."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from actors.settings.rules import KEYS
from protocol.settings import GetSetting
from tests.support.sandbox import eventually
from ui.web.settings.keys import SECTIONS
from ui.web.wording.recipes import as_typed


def test_every_setting_is_in_one_section_and_offers_only_values_that_it_takes():
    shown = [(name, key) for section in SECTIONS.values() for name, key in section.keys.items()]
    assert sorted(name for name, _ in shown) == sorted(KEYS)
    for name, key in shown:
        if key.choices:
            assert KEYS[name].default in [KEYS[name].rule.typed(name, choice) for choice in key.choices]


@pytest.mark.parametrize("name", ["mira.protected_paths", "editor.command"])
@pytest.mark.parametrize("value", [["a,b", "c"], ["it's, “so”"], ["two words", "[x]"], [r"C:\tools\x", "'"]])
def test_a_list_that_is_saved_as_it_is_shown_stays_the_same(name, value):
    assert KEYS[name].rule.typed(name, as_typed(value)) == value


def test_settings_are_found_saved_and_reset(sandbox, bench, room):
    def value(key):
        return bench.call(GetSetting(key)).value

    for section in SECTIONS.values():
        room.open_settings(section.title)
        expect(room.page.locator(".setting-row .caption")).to_have_text([key.title for key in section.keys.values()])
    for path in (sandbox.profile.config, sandbox.profile.database, Path(bench.session().worktree).parents[1]):
        expect(room.rows("Files of the profile").get_by_text(str(path), exact=True)).to_be_visible()

    room.run_command("ui.theme")
    expect(room.page.get_by_role("combobox", name="Theme")).to_be_focused()
    room.page.keyboard.press("End")
    expect(room.page.locator("html")).to_have_css("color-scheme", "dark")
    room.run_command("Reset Theme")
    expect(room.page.locator("html")).to_have_css("color-scheme", "light")
    room.undo()
    eventually(lambda: value("ui.theme") == "dark")

    room.open_settings("Harnesses")
    room.button("Add harness").click()
    room.dialog.get_by_label("Name").fill("puppet")
    room.dialog.get_by_label("Command").fill("echo {prompt}")
    room.page.keyboard.press("Control+Enter")
    expect(room.dialog.get_by_role("alert")).to_contain_text("You have a harness named puppet")
    room.dialog.get_by_label("Name").fill("parrot")
    room.answer("Save")
    expect(room.setting("Default harness")).to_contain_text("parrot")
    room.run_command("Default harness: parrot")
    eventually(lambda: value("sessions.harness") == "parrot")
    room.button("Remove the harness puppet").click()
    expect(room.rows("Your own harnesses")).to_have_text(["parrotecho '{prompt}'EditRemove"])

    slots, stagger = (room.setting(title).get_by_role("textbox") for title in ("Slots", "Stagger"))
    room.open_settings("Tasks")
    expect(slots).to_have_value("4")
    slots.fill("07")
    room.open_settings("Files")
    room.open_settings("Tasks")
    expect(stagger).to_have_value("20")
    expect(slots).to_have_value("07")
    sandbox.config("[tasks]\nslots = 2\nresume_stagger = 5\n[ui]\ncolour = 1\n")
    room.page.evaluate("dispatchEvent(new Event('focus'))")  # back from the editor
    expect(room.page.get_by_role("status").filter(has_text="ui.colour")).to_be_visible()
    expect(stagger).to_have_value("5")
    expect(slots).to_have_value("07")
    room.button("Save Slots").click()
    expect(slots).to_have_value("7")
    stagger.fill("9")
    room.button("Undo the edit of Stagger").click()
    expect(stagger).to_have_value("5")
    room.visit("/settings/tasks")
    expect(slots).to_have_value("7")
    expect(stagger).to_have_value("5")


def test_diagnostics_work_with_the_core_stopped_and_can_be_copied(sandbox, bench, room):
    session = bench.session()
    shutil.rmtree(session.worktree)
    sandbox.json("stop")
    room.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    room.run_command("diagnostics")
    expect(room.page.get_by_role("row").filter(has_text=session.id)).to_contain_text("missing")
    expect(room.page.get_by_role("region", name="Report")).to_contain_text("Not running")

    room.run_command("Copy the report")
    expect(room.toast).to_contain_text("Copied")
    copied = room.page.evaluate("navigator.clipboard.readText()")
    assert set(sandbox.icode("diag").stdout.split()) <= set(copied.split())
    assert (room.page.url.endswith("/diagnostics"), sandbox.pid("core")) == (True, None)
