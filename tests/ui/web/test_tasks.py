import json
from pathlib import Path

from playwright.sync_api import expect

from protocol.queue import PauseQueue
from protocol.tasks import AcceptTask, CancelTask, RejectTask
from tests.support.sandbox import eventually

MARKUP = "<img src=x onerror=alert(1)> {{ 6 * 7 }}"


def test_the_queue_is_filled_reordered_paused_and_kept_in_the_backlog(desk, room):
    desk.bench.project()
    desk.setting("tasks.slots", 1)
    room.go("Tasks")
    room.button("Pause queue").click()
    for name in ("one; hold", "two; hold"):
        room.new_task(name)
    room.new_task(MARKUP, backlog=True)
    expect(room.rows("Backlog")).to_contain_text([MARKUP])
    room.button(f"Start: {MARKUP}").click()
    expect(room.rows("Queued")).to_contain_text(["one", "two", MARKUP])

    room.button("Move up: two; hold").click()
    expect(room.rows("Queued")).to_contain_text(["two", "one", MARKUP])
    room.row_menu("one; hold", "Cancel task")
    room.button("Resume the queue").click()
    expect(room.rows("Under way")).to_contain_text(["two"])
    expect(room.rows("Queued")).to_contain_text([MARKUP])

    room.row_menu("two; hold", "Cancel task")
    room.answer("Cancel task")
    expect(room.rows("To review")).to_contain_text([f"Finished: {MARKUP}"])
    room.open_tab("History")
    expect(room.rows("History")).to_have_count(2)


def test_a_retried_task_is_one_row_with_its_attempts_inside(desk, room):
    task = desk.wait(desk.new("write a.txt 1; fail No credit", title="Pay"), status="failed")
    room.go("Tasks")
    room.button("Retry: Pay").click()
    expect(room.dialog.get_by_role("radio", checked=True)).to_be_visible()
    room.answer("Retry afresh")
    desk.wait(task, status="failed", tries=2)
    room.button("Retry: Pay").click()
    room.answer("Continue in the same checkout")

    expect(room.rows("To review")).to_have_count(1)
    expect(room.rows("Failed")).to_have_count(0)
    room.button("3 attempts: Pay").click()
    expect(room.rows("To review")).to_contain_text("Retry in a fresh checkout")
    room.button("Review: Pay").click()
    room.rows("Attempts").last.get_by_role("button").click()
    expect(room.page.get_by_text("checkout of another attempt")).to_be_visible()
    expect(room.button("Accept")).to_be_disabled()


def test_the_workbench_accepts_only_what_was_on_screen(desk, room):
    task = desk.reviewed()
    room.button(f"Review {task.title}").click()
    room.expect_terminal("Finished")
    expect(room.rows("Log").first).to_contain_text("Ready for review")
    expect(room.button("Accept")).to_be_enabled()
    Path(desk.session(task).worktree, "late.txt").write_text("Unseen\n")

    room.decide("Accept")
    room.button("Look again").click()
    assert desk.show(task).outcome is None
    expect(room.files).to_have_count(2)
    room.decide("Accept")
    room.expect_task("Accepted · not in its base")

    room.decide("Clean")
    expect(room.dialog).to_contain_text("uncommitted")
    room.answer("Discard")
    room.button("Restore the checkout").click()
    expect(room.files).to_have_count(2)


def test_rework_a_reply_and_a_typed_prompt_each_begin_an_attempt_across_a_crash(desk, room):
    task = desk.reviewed("first")
    room.visit(f"/tasks/{task.id}")
    room.decide("Reject")
    room.dialog.get_by_role("textbox", name="Reason").fill("second")
    room.answer("Reject")
    desk.wait(task, stage="review", tries=2)
    room.send_message("third")
    desk.wait(task, stage="review", tries=3)
    desk.bench.kill_core()
    desk.bench.type(desk.session(task), "fourth\r")
    expect(room.rows("Attempts")).to_contain_text(["Typed", "Reply", "Rework", "First"])
    room.expect_terminal("Finished: fourth")


def test_history_is_searched_archived_and_restored(desk, room):
    kept, other = desk.reviewed("Rename the cart"), desk.reviewed("Speed up search")
    desk.call(AcceptTask(kept.id))
    desk.call(RejectTask(other.id, "Too clever"))
    room.visit("/tasks/history")
    expect(room.rows("History")).to_contain_text(["Too clever", "Accepted"])
    room.button("Archive all finished").click()
    expect(room.page.get_by_text("No finished tasks")).to_be_visible()
    room.undo()
    room.page.get_by_role("searchbox").fill("CART")
    expect(room.rows("History")).to_have_count(1)
    room.button("Archive: Rename the cart").click()
    room.open_tab("Archived")
    room.button("Restore: Rename the cart").click()
    eventually(lambda: len(desk.ids("history")) == 2)


def test_the_palette_presses_the_button_that_was_chosen_or_none(desk, room):
    desk.call(PauseQueue())
    first, second, third = (desk.new("Nightly") for _ in range(3))
    room.go("Tasks")
    expect(room.rows("Queued")).to_have_count(3)
    options = room.dialog.get_by_role("option")

    def look_for(text):
        room.page.keyboard.press("Control+k")
        room.page.get_by_role("combobox", name="Command").fill(text)

    look_for("nightly")
    expect(options).to_have_text(["Nightlyrepo · Task · Queued"] * 3)
    room.page.keyboard.press("Escape")
    expect(room.dialog).to_be_hidden()

    look_for("cancel nightly")
    expect(options).to_have_text([f"Cancel task: NightlyOn this page, {place} of 3" for place in (1, 2, 3)])
    options.nth(1).click()
    eventually(lambda: desk.ids("history") == [second.id])
    expect(room.rows("Queued")).to_have_count(2)

    look_for("cancel nightly")
    expect(options).to_have_text([f"Cancel task: NightlyOn this page, {place} of 2" for place in (1, 2)])
    desk.call(CancelTask(first.id))
    expect(room.page.locator(".entry").filter(has_text="Nightly")).to_have_count(1)
    room.page.keyboard.press("Enter")
    expect(room.toast).to_contain_text("no longer on this page")
    assert desk.ids("open") == [third.id]


def test_a_long_queue_comes_in_pages_and_the_palette_finds_any_task(desk, room):
    desk.call(PauseQueue())
    tasks = [desk.new(f"Number #{number}") for number in range(30)]
    room.go("Tasks")
    room.button("Next page: Queued").click()
    expect(room.rows("Queued")).to_have_count(5)
    room.run_command("Cancel task: Number #28")  # an item of its row's menu
    expect(room.toast).to_contain_text("is cancelled")
    room.run_command("Archive all finished tasks")
    expect(room.toast).to_contain_text("Archived 1 task")
    room.run_command("Number #28")
    room.page.wait_for_url(f"**/tasks/{tasks[28].id}")
    room.page.keyboard.press("Control+k")
    room.page.get_by_role("combobox", name="Command").fill("umber")
    room.page.get_by_role("option", name="Show all 29 open tasks that match").click()
    expect(room.page.get_by_role("searchbox")).to_have_value("umber")
    room.run_command("Number #29")  # the digits alone may be in another task's id
    room.page.wait_for_url(f"**/tasks/{tasks[29].id}")
    expect(room.page.get_by_text("This task waits in the queue")).to_be_visible()
    room.visit("/tasks/tsk_none")
    expect(room.page.get_by_role("alert")).to_contain_text("There is no task")


def test_a_limit_is_shown_and_lifted(desk, room):
    desk.setting("tasks.resume_stagger", 0)
    desk.wait(desk.new("limit 7200"), waits_for="limited")
    room.go("Tasks")
    expect(room.rows("Waiting")).to_contain_text(["Limited"])
    room.button("Resume Claude Code").click()
    expect(room.rows("To review")).to_have_count(1)


def test_a_supervisor_is_started_from_its_project_and_its_proposals_are_decided(desk, room):
    project = desk.bench.project()
    room.visit(f"/projects/{project.id}/tasks")
    room.button("Start supervisor").click()
    calls = (f"tool propose_task {json.dumps({'instruction': name})}" for name in ("Good", "Bad"))
    room.dialog.get_by_role("textbox", name="Prompt").fill("; ".join(calls))
    room.dialog.get_by_role("button", name="Start supervisor").click()
    expect(room.rows("Sessions").last).to_contain_text("Supervisor")

    room.go("Tasks")
    room.button("Decline: Bad").click()
    room.button("Edit: Good").click()
    room.dialog.get_by_role("textbox", name="Instruction").fill("Better")
    room.answer("Save")
    room.button("Approve: Better").click()
    expect(room.rows("To review")).to_contain_text(["Finished: Better"])
    expect(room.rows("Proposed")).to_have_count(0)


def test_a_projects_slots_and_servers_are_set(sandbox, desk, room):
    room.visit(f"/projects/{desk.bench.project().id}/settings")
    room.change_setting("Slots", "2")
    room.button("Add an MCP server").click()
    for name, text in {"Name": "db", "Command or URL": "db-mcp 'a b'", "Variables or headers": "KEY"}.items():
        room.dialog.get_by_role("textbox", name=name).fill(text)
    room.button("Add server").click()
    expect(room.dialog.get_by_role("alert")).to_contain_text("Put =")
    room.dialog.get_by_role("textbox", name="Variables").fill("KEY=value")
    room.answer("Add server")
    room.button("Import MCP servers").click()
    room.dialog.get_by_role("textbox").fill('{"mcpServers": {"web": {"url": "http://localhost/mcp"}, "db": {}}}')
    room.answer("Import")
    expect(room.toast).to_contain_text("db was skipped")
    room.button("Remove web").click()
    room.answer("Remove")

    expect(room.rows("MCP servers")).to_contain_text(["db-mcp 'a b' · with KEY"])
    assert [server["command"] for server in sandbox.json("project", "mcp", "list", "repo")] == [["db-mcp", "a b"]]
    assert sandbox.json("project", "show", "repo")["slots"] == 2
