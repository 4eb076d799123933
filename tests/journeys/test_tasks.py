"""Three tasks for three real agents, from the queue to the archive, with the window closed while they work."""

import pytest
from playwright.sync_api import expect

from tests.support.model_server import Fail, Say, Use, Write
from tests.support.sandbox import eventually

SLOW = 180_000  # milliseconds, for an agent's first start on a busy machine


@pytest.mark.timeout(900)
def test_from_the_queue_to_the_archive(sandbox, agents, room, interface):
    repo, model = sandbox.repo("shop", {"prices.py": "TEA = 3\n"}), agents.model
    blocked = Use("set_status", {"status": "blocked", "reason": "Which teas?"})
    model.on("Raise the price", Write("price.txt", "4\n"), Say("Tea costs four."))
    model.on("Add a test", Fail())
    model.on("Continue with the task", Write("test_prices.py", "assert TEA\n"), Say("The test is there."))
    model.on("Name the price", Write("test_more.py", "assert TEA == 4\n"), Say("It names the price."))
    model.on("Write a menu", blocked, Say("I have asked."))
    model.on("Only green ones", Write("MENU.md", "# Sencha\n"), Say("The menu is written."))

    room.add_project(repo)
    room.open_settings("Tasks")
    room.change_setting("Slots", "2")
    room.go("Tasks")
    room.button("Pause queue").click()
    for instruction, harness in (("Add a test", "codex"), ("Write a menu", "opencode"), ("Raise the price", "claude")):
        room.new_task(instruction, harness)
    expect(room.rows("Queued")).to_have_count(3)
    room.button("Resume queue").click()
    expect(room.rows("Queued")).to_have_count(1)

    # The queue goes on with no window, and through a crash of the core.
    room.page.goto("about:blank")
    interface.stop()
    sandbox.kill("core")
    for task in sandbox.json("task", "list"):
        sandbox.json("task", "wait", task["id"], "--needs")
    interface.start()
    room.visit("/")
    expect(room.needs).to_have_count(3)
    room.go("Tasks")
    expect(room.rows("Failed")).to_contain_text(["The scripted model refused."])
    expect(room.rows("Waiting").filter(has_text="Which teas?")).to_be_visible()

    room.button("Open: Raise the price").click()
    room.expect_terminal("Do you want to")
    # The dialog ignores keys in its first moments.
    eventually(lambda: "Do you want to" not in room.terminal_text() or room.press("Enter"), pause=1)
    room.expect_task("To review", SLOW)
    room.decide("Reject")
    room.dialog.get_by_role("textbox", name="Reason").fill("Not this year")
    room.dialog.get_by_role("checkbox").uncheck()
    room.answer("Reject")
    room.expect_task("Rejected")

    room.go("Tasks")
    room.button("Open: Write a menu").click()
    room.send_message("Only green ones")
    room.expect_task("To review", SLOW)
    expect(room.open_diff("MENU.md")).to_contain_text("Sencha")
    room.decide("Accept")
    room.expect_task("Accepted")

    room.go("Tasks")
    room.rows("Failed").get_by_role("link").click()
    room.decide("Continue")
    room.expect_task("To review", SLOW)
    room.decide("Reject")
    room.dialog.get_by_role("textbox", name="Reason").fill("Name the price")
    room.answer("Reject")
    expect(room.page.get_by_role("group", name="Summary")).to_have_text("It names the price.", timeout=SLOW)
    expect(room.files).to_have_count(2)
    room.commit("Test the price")
    room.decide("Accept")  # a commit changes no file
    room.expect_task("Accepted · not in its base")

    # Nothing was merged, and every agent is asleep.
    assert sandbox.git(repo, "log", "--format=%s") == "First commit"
    sessions = sandbox.json("session", "list")
    assert [session["state"] for session in sessions] == ["asleep"] * 3
    sandbox.git(repo, "merge", next(session["branch"] for session in sessions if session["harness"] == "codex"))
    room.go("Tasks")
    expect(room.page.get_by_text("No open tasks")).to_be_visible()
    room.open_tab("History")
    expect(room.rows("History").filter(has_text="not in its base")).to_contain_text(["Write a menu"])
    expect(room.rows("History").filter(has_text="not in its base")).to_have_count(1)
    room.button("Archive all finished").click()
    room.open_tab("Archived")
    expect(room.rows("Archived")).to_have_count(3)
    assert sandbox.json("needs") == sandbox.json("notifications") == []
