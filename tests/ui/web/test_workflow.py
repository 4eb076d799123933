from playwright.sync_api import expect

from protocol.gates import PublishTask
from protocol.tasks import ListTasks, Selection
from tests.support import fake_agent
from tests.support.sandbox import eventually

MARKUP = "<img src=x onerror=alert(1)> {{ 1 + 1 }}"


def test_a_planned_task_is_made_by_its_form_and_moved_on_the_board_by_drag_and_keys(sandbox, desk, room):
    desk.bench.project(), desk.bench.project("other")
    desk.setting("tasks.approve_plans", True)
    fake_agent.leave_errands(sandbox.home, "hold")
    room.run_command("Go to the board")
    room.button("New planned task").click()
    room.dialog.get_by_role("combobox", name="Project").select_option(label="repo")
    room.dialog.get_by_role("textbox", name="Title").fill(MARKUP)
    room.dialog.get_by_role("textbox", name="Description").fill('tool set_plan {"plan": "Think"}; end')
    room.dialog.get_by_text("Also in other projects").click()
    room.dialog.get_by_role("checkbox", name="other", exact=True).check()
    expect(room.dialog.locator("[type=radio]:checked")).to_have_count(1)
    room.answer("Add task")

    def card(stage):
        return room.rows(stage).get_by_role("link").filter(has_text=MARKUP)

    card("Backlog").drag_to(room.page.locator("[data-stage=review]"))
    expect(room.toast).to_contain_text("The task is in the backlog. Start it first.")
    card("Backlog").drag_to(room.page.locator("[data-stage=planning]"))
    expect(card("Planning")).to_contain_text("Plan to approve", timeout=60_000)
    room.row_menu(MARKUP, "Edit plan")
    room.dialog.get_by_role("textbox", name="Plan").fill("Do; write a.txt a; end")
    room.answer("Save plan")
    card("Planning").press("Shift+ArrowRight")
    expect(card("Implementing")).to_contain_text("Review gate", timeout=60_000)
    expect(card("Implementing")).to_be_focused()
    eventually(lambda: fake_agent.errands(sandbox.home), 60)

    room.page.keyboard.press("Enter")
    expect(room.files).to_contain_text(["a.txt"])
    room.rows("Checkouts").get_by_role("button", name="other").click()
    expect(room.files).to_have_count(0)
    room.button("Cancel gate").click()
    room.expect_task("Held up")
    room.decide("Run review gate")
    room.expect_task("To review", 60_000)
    room.run_command("Go to the board")
    room.button("List").click()
    card("Review").press("Shift+ArrowRight")
    room.answer("Merge")
    expect(card("Done")).to_contain_text("Merged")


def test_a_race_is_compared_picked_and_cleaned_up(desk, room):
    desk.bench.project(files={"test_a.py": "def test_a(): pass\n"})
    desk.setting("harness.terse.command", "sh -c 'rm test_a.py' {prompt}")
    room.go("Tasks")
    room.button("New task").click()
    room.dialog.get_by_role("textbox", name="Instruction").fill("Look around")
    room.dialog.get_by_text("Race it against").click()
    room.dialog.get_by_role("textbox", name="Rivals").fill("terse")
    room.dialog.locator("[type=radio][value=claude]").check()
    room.answer("Add task")
    room.button("Review: Look around").click(timeout=60_000)
    expect(room.page.get_by_role("table", name="Race").get_by_role("row")).to_contain_text(["Cost", "$0.01", "1 file"])
    room.row_menu("2. terse", "Diff against 1. Claude Code")
    expect(room.dialog).to_contain_text("-def test_a")
    room.answer("Close")
    room.button("Pick 2. terse").click()
    room.expect_task("To review")
    room.rows("Worth a second look").get_by_role("button", name="This test file is deleted").click()
    expect(room.page.get_by_role("group", name="Diff of test_a.py")).to_be_visible()
    room.run_command("Clean the other attempts")
    expect(room.toast).to_contain_text("Removed 1 checkout")
    room.decide("Accept")
    room.expect_task("Accepted")
    (desk.worktree(desk.call(ListTasks(Selection("history"))).tasks[0]) / "late.txt").write_text("x")
    room.expect_task("changed since")
    room.decide("Accept")
    room.expect_task("not in its base")


def test_the_inbox_and_the_loop_back(github, desk, room):
    hub = github.host(desk.bench.project().path)
    task = desk.call(PublishTask(desk.reviewed().id))
    hub.comment(1, MARKUP, author="stranger", association="NONE")
    asking = hub.open_pull(
        "mend", author="bob", teams=["core"], title=MARKUP, body='; tool approve_review {"body": "Good"}; end'
    )
    kept, dropped = hub.open_pull("kept"), hub.open_pull("dropped")
    room.run_command("Go to the inbox")
    room.button("Refresh").click()
    room.button(f"Close: #{dropped.number} {dropped.title}").click()
    room.answer("Close it")
    expect(room.rows("Yours, with no task")).to_have_count(1)
    room.button(f"Import: #{kept.number} {kept.title}").click()
    room.expect_task("Backlog")
    room.run_command("Go to the inbox")
    room.button(f"Open task: #{asking.number} {MARKUP}").click()
    room.decide("Start review")
    room.expect_task("To submit", 60_000)
    room.decide("Submit review")
    room.answer("Submit review")
    room.expect_task("Reviewed")
    assert (dropped.state, [(it.state, it.body) for it in asking.reviews]) == ("closed", [("APPROVED", "Good")])

    room.visit(f"/tasks/{task.id}")
    expect(room.rows("Comments to send")).to_contain_text([f"stranger (no collaborator): {MARKUP}"])
    room.button("Send to its agent").click()
    desk.wait(task, tries=2, situation="review")
    room.run_command("Cancel task")
    room.dialog.get_by_role("checkbox", name="Close #1").check()
    room.answer("Cancel task")
    assert hub.pulls[1].state == "closed"
