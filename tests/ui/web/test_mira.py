"""Mira's page, her drawer and her place in the rail."""

from playwright.sync_api import expect

from protocol.mira import ListPreferences
from protocol.settings import GetSetting
from tests.support.mira import act, answer

MARKDOWN = (
    "Two **things**:\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"
    "[web](https://example.invalid) [bad](javascript:hit()) ![far](https://example.invalid/a.png) <img src=x>"
)


def say(room, text, name="Mira"):
    field = room.page.get_by_role("textbox", name=f"Message to {name}")
    field.fill(text)
    field.press("Enter")
    expect(field).to_have_value("")


def test_a_reply_streams_then_shows_its_actions_with_links_and_old_conversations_are_kept(desk, mira, room):
    desk.bench.project()
    text = answer(MARKDOWN, act("create_task", project="repo", instruction="Tidy up"), act("cancel_task", task="none"))
    mira.will([text[:25], text[25:]], "Just <b>prose</b>")
    room.go("Mira")
    room.button("What needs me?").click()
    log, run_line = room.page.get_by_role("log"), room.page.locator(".run-line")
    expect(log.locator("strong")).to_have_text("things")
    expect(run_line).to_contain_text("Writing")
    expect(run_line).to_contain_text("1,234 thinking tokens")
    expect(room.page.get_by_role("navigation")).to_contain_text("Writing")
    mira.go_on()
    expect(run_line).to_be_hidden()
    expect(log.get_by_role("cell")).to_have_text(["1", "2"])
    expect(log.locator(".prose").get_by_role("link")).to_have_text(["web"])
    expect(log).to_contain_text("[bad](javascript:hit()) ![far](https://example.invalid/a.png) <img src=x>")
    expect(room.rows("Actions")).to_contain_text(["auto-dispatch is off", "There is no task 'none'"])

    room.button("New conversation").click()
    expect(log).not_to_contain_text("things")
    say(room, "Hello")
    expect(log).to_contain_text("Just <b>prose</b>")
    expect(log.get_by_role("alert")).to_contain_text("none of it was run")
    room.button("Older conversation").click()
    expect(log).to_contain_text("things")
    room.page.reload()
    room.rows("Actions").first.click()
    room.expect_task("Proposed")
    expect(room.page.get_by_role("group", name="Auto-dispatch")).to_contain_text("auto-dispatch is off")
    room.page.locator(".bell").click()
    expect(room.rows("Notifications").first).to_contain_text("MiraTidy up")


def test_the_drawer_opens_over_any_view_stops_a_turn_and_an_unseen_reply_is_a_badge(desk, mira, room):
    task = desk.reviewed()
    advice = act("recommend", task=task.id, verdict="rework", reason="It has no test.")
    mira.will(["", ""], ["", answer("Not yet.", advice)])
    room.visit(f"/tasks/{task.id}")
    room.run_command("Talk to Mira")
    expect(room.page.get_by_role("textbox", name="Message to Mira")).to_be_focused()
    say(room, "Think hard")
    expect(room.dialog.locator(".run-line")).to_contain_text("thinking tokens")
    room.dialog.get_by_role("button", name="Stop").click()
    expect(room.dialog.get_by_role("log")).to_contain_text("Stopped.")
    expect(room.button("Send").last).to_be_enabled()
    say(room, "Is it good?")
    room.page.keyboard.press("Escape")
    expect(room.dialog).to_be_hidden()

    mira.go_on()
    expect(room.page.get_by_text("Mira recommends rework: It has no test.")).to_be_visible()
    expect(badge := room.page.get_by_role("img", name="1 unread answer")).to_be_visible()
    room.page.keyboard.press("Control+Shift+G")
    expect(room.dialog.get_by_role("log")).to_contain_text("Not yet.")
    expect(badge).to_be_hidden()


def test_with_no_harness_she_shows_the_needs_and_says_how(sandbox, desk, room):
    task = desk.wait(desk.new("fail No disk"), status="failed")
    (sandbox.bin / "claude").unlink()
    room.go("Mira")
    needs = room.rows("What needs you · made without a model")
    expect(needs).to_contain_text(["No disk"])
    say(room, "What needs me?")
    expect(room.page.get_by_role("navigation")).to_contain_text("No agent")
    expect(needs).to_have_count(1)
    needs.click()
    room.page.wait_for_url(f"**/tasks/{task.id}")


def test_her_settings(workbench, room):
    room.open_settings("Mira")
    room.change_setting("Name", "Ada")
    expect(room.page.get_by_role("navigation")).to_contain_text("Ada")
    room.change_setting("Protected keywords", "wire money, drop table")
    assert workbench.call(GetSetting("mira.protected_keywords")).value == ["wire money", "drop table"]
    room.page.get_by_role("textbox", name="Preference").fill("Be brief")
    room.button("Remember").click()
    room.button("Forget: Be brief").click()
    expect(room.rows("Remembered preferences")).to_have_count(0)
    room.undo()
    expect(room.rows("Remembered preferences")).to_have_count(1)
    assert [each.text for each in workbench.call(ListPreferences())] == ["Be brief"]
