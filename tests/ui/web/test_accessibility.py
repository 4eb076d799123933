"""Every screen, as axe sees it and at the sizes that it must fit."""

from pathlib import Path

from playwright.sync_api import expect

from protocol.projects import AddBase, SetProject
from protocol.schedules import Cadence, NewSchedule, RunSchedule
from protocol.sessions import NewSession, RenameSession, SendMessage
from protocol.tasks import AcceptTask, Entrant, RetryTask
from protocol.undo import SaveCheckpoint
from tests.support import fake_agent
from tests.support.history import days_ago, history
from tests.support.mira import act, answer


def test_the_screens_of_targets(sandbox, workbench, guests, room, check):
    workbench.guest = guest = guests("wsl")
    workbench.session(harness="shell")
    room.button("Add project").click()
    room.dialog.get_by_role("combobox", name="Target").fill("wsl:Debian")
    room.page.keyboard.press("Tab")
    expect(room.dialog).to_contain_text("There is no distribution")
    check()
    room.page.keyboard.press("Escape")
    guest.cut()
    expect(room.button(f"Connect now: {guest.name}")).to_be_visible()
    check()
    room.open_settings("Targets")
    expect(room.rows("Targets").last).to_contain_text("Unreachable")
    room.rows("Targets").last.scroll_into_view_if_needed()
    check()
    room.go("Sessions")
    expect(room.page.get_by_text("this session may still be running")).to_be_visible()
    check()


def test_nothing_is_serious_and_nothing_sticks_out(bench, room, check):
    check()

    project = bench.project("a-project-whose-name-goes-on-and-on-and-on-and-on", {"app.py": "price = 1\n"})
    bench.call(SetProject(project.id, "bypass_permissions", "true"))
    session = bench.session(project)
    bench.call(
        RenameSession(session.id, "Retry failed charges with back-off, at most five times, and then tell someone")
    )
    bench.write(session, "app.py", "price = 2  # in cents\n")
    bench.run(session, f"report blocked permission {'very-long-' * 20}")
    expect(room.needs).to_have_count(1)
    bench.call(SendMessage(session.id, "Then run the tests"))
    check()

    for key in ["n", "a", "?", "Control+k"]:
        room.page.keyboard.press(key)
        expect(room.dialog).to_be_visible()
        check()
        room.page.keyboard.press("Escape")
        expect(room.dialog).to_be_hidden()

    room.go("Sessions")
    room.expect_terminal("ready>")
    check()
    room.run_command("Go to the changes")
    room.open_diff("app.py")
    check()
    room.open_settings("Harnesses")
    expect(room.page.get_by_role("group", name="Harnesses")).to_contain_text("puppet")
    check()
    room.open_settings("Profile")
    check()
    room.open_settings("Diagnostics")
    expect(room.page.get_by_role("table", name="Sessions")).to_contain_text(session.id)
    check()


def test_nor_in_source_control(sandbox, bench, room, check):
    project = bench.project(files={"app.py": "price = 1\n"})
    session = bench.session(project)
    bench.write(session, "app.py", "price = 2\n")
    bench.write(session, f"{'a-folder-with-a-long-name/' * 4}new.py", "x\n")
    room.go("Sessions")
    room.expect_terminal("ready>")
    room.run_command("Go to the changes")
    assert room.open_diff("app.py").bounding_box()["height"] > 300
    expect(room.page.locator(".line-delete span").get_by_text("1", exact=True)).to_be_visible()  # in its own colour
    room.add_note("Too dear")
    room.button("Add a note").click()
    expect(room.page.get_by_role("form", name="Note")).to_be_visible()
    check()
    room.button("Cancel the note").click()
    room.commit("Raise the price")
    room.open_tab("History")
    room.open_diff("app.py")
    check()
    Path(project.path, "app.py").write_text("price = 3\n")
    sandbox.git(project.path, "commit", "--all", "-m", "Another price")
    room.git_menu("Update from main")
    expect(room.page.get_by_role("group", name="Merge of app.py")).to_have_attribute("aria-busy", "false")
    room.git_menu("Continue the merge")
    expect(room.page.locator(".failure")).to_be_visible()
    check()


def test_nor_on_the_way_from_setup_to_removal(bench, room, check):
    files = {".icode.toml": "teardown = 'sh down.sh'\nfaulty = 1\n", "down.sh": "# \u202e\n", "uv.lock": ""}
    project = bench.project("a-project-whose-name-goes-on-and-on-and-on-and-on", files)
    room.row_menu(project.name, "Project settings")
    room.button("Review").click()
    expect(room.dialog).to_be_visible()
    check()
    room.answer("Approve")
    check()

    bench.set(project, setup="echo no such package; exit 1")
    session = bench.wait(bench.call(NewSession(project.id, "puppet")), state="setup_failed")
    bench.call(SaveCheckpoint(session.id))
    bench.write(session, "very-long-" * 12, "x\n")
    room.go("Projects")
    expect(room.needs).to_have_count(1)
    check()
    room.go("Sessions")
    room.expect_terminal("no such package")
    room.button("Split").click()
    expect(room.page.get_by_text("Its terminal will be here")).to_be_visible()
    check()
    room.run_command("Take a checkpoint")
    expect(room.toast).to_contain_text("Took a checkpoint")
    room.run_command("Go to the checkpoints")
    expect(room.checkpoints.first.get_by_role("button").first).to_be_focused()
    room.open_diff("very-long-" * 12)
    check()

    room.run_command("Remove this session")
    expect(room.dialog).to_contain_text("uncommitted")
    check()
    room.answer("Discard")
    expect(room.button("Restore")).to_be_visible()
    check()
    room.run_command("Removed sessions and branches")
    expect(room.page.get_by_role("list", name="Kept branches")).to_be_visible()
    check()


def test_nor_among_tasks_schedules_and_notifications(desk, room, check):
    long = "Retry failed charges with back-off, at most five times, " + "and-then-" * 12
    project = desk.bench.project()
    desk.setting("tasks.slots", 1)
    desk.call(AcceptTask(desk.reviewed(title=long).id))
    failed = desk.wait(desk.new(f"fail {long}"), status="failed")
    desk.call(RetryTask(failed.id, same_checkout=True))
    desk.wait(failed, stage="review")
    desk.wait(desk.new("limit 7200"), waits_for="limited")
    desk.new(long, backlog=True)
    schedule = desk.call(NewSchedule(project.id, long, Cadence("weekdays", "09:00"), "America/Argentina/Buenos_Aires"))
    desk.call(RunSchedule(schedule.id))

    def check_dialog(command):
        room.run_command(command)
        expect(room.dialog).to_be_visible()
        check()
        room.page.keyboard.press("Escape")
        expect(room.dialog).to_be_hidden()

    room.go("Tasks")
    expect(room.rows("Backlog")).to_have_count(1)
    check()
    for command in ("New task", "New schedule", "Start supervisor", "Show the notifications"):
        check_dialog(command)
    room.rows("To review").get_by_role("link").click()
    expect(room.button("Accept")).to_be_enabled()
    check()
    check_dialog("Reject the work")
    room.run_command("Go to the task history")
    expect(room.rows("History")).to_have_count(1)
    check()
    room.go("Schedules")
    expect(room.rows("Schedules")).to_have_count(1)
    check()
    room.rows("Schedules").get_by_role("link").click()
    expect(room.rows("Runs")).to_have_count(1)
    check()


def test_a_key_pressed_as_a_dialog_closes_is_not_lost(room):
    room.page.keyboard.press("a")
    expect(room.dialog.get_by_role("combobox", name="Folder")).to_be_focused()
    room.dialog.evaluate("""(dialog) => {
        dialog.close();
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "?", bubbles: true }));
    }""")
    expect(room.page.get_by_role("dialog", name="Keys")).to_be_visible()


def test_the_files(bench, room, check):
    session = bench.session(bench.project(files={"src/app.py": "one = 1\n", ".gitignore": "*.log\n"}))
    bench.write(session, "src/app.py", "one = 2  # changed\n")
    bench.write(session, "out.log", "")
    bench.write(session, "a.md", "# Title\n\n[a](https://example.invalid) `b`\n\n| c |\n|---|\n| d |\n")
    room.page.keyboard.press("Control+k")
    room.page.get_by_role("combobox", name="Command").fill(session.title)
    room.page.keyboard.press("Enter")
    expect(room.terminal).to_have_attribute("aria-busy", "false")
    editor = room.open_file("src/app.py")
    expect(editor.locator(".byline")).to_be_visible()
    expect(room.row("out.log")).to_be_visible()
    check()
    room.page.keyboard.type("x")
    room.expect_unsaved("src/app.py")
    bench.write(session, "src/app.py", "one = 3\n")
    expect(room.button("Compare")).to_be_visible()
    room.open_tab("Search")
    room.page.get_by_label("Search for").fill("one")
    expect(room.page.get_by_title("src/app.py:1")).to_be_visible()
    check()
    room.open_file("a.md")
    room.button("Preview").click()
    room.open_tab("Timeline")
    expect(room.page.get_by_role("heading", name="Title")).to_be_visible()
    check()


def test_mira(desk, mira, room, check):
    task = desk.wait(desk.new("fail No disk"), status="failed")
    actions = act("read_log"), act("create_task", project="repo", instruction="Tidy"), act("retry_task", task="none")
    mira.tell("Go", answer("", *actions), answer(f"**One** [link](https://example.invalid), `{task.id}`"))
    mira.tell("More", {"error": "No conversation found"}, "Not JSON")
    mira.tell("And?", {"error": "Rate limit reached"})
    mira.begin("Wait", ["", ""])
    room.page.keyboard.press("Control+g")
    expect(room.dialog.get_by_role("log")).to_contain_text("made without a model")
    expect(room.dialog.get_by_role("button", name="Stop")).to_be_visible()
    check()
    room.page.keyboard.press("Escape")
    room.go("Mira")
    expect(room.page.get_by_role("log")).to_contain_text("Wait")
    check()


def test_the_dashboard_and_the_registry(sandbox, bench, room, check):
    project, long = bench.project("a-project-whose-name-goes-on-and-on-and-on-and-on"), "very-long-" * 12
    with history(sandbox) as past:
        past.task(project.id, "tsk_1", ("attempt.queued", days_ago(3)), ("task.merged", days_ago(2)))
        past.usage(project.id, "claude", days_ago(2), 1_234_567, 89_000, 1234.5)
        past.usage(project.id, "codex", days_ago(1), 1500, 20, None)
        past.failed_task(project.id, long, days_ago(5))
    room.go("Dashboard")
    room.button("Table of Tokens").click()
    room.page.get_by_role("slider", name="Cost").focus()
    check()
    sandbox.repo(long)
    bench.call(AddBase(str(Path(project.path).parent)))
    Path(project.path, ".git/HEAD").unlink()
    room.open_settings("Projects")
    expect(room.rows("Repositories")).to_contain_text(["Unavailable", "Unmanaged"])
    check()


def test_nor_in_the_planned_workflow_races_and_landings(sandbox, github, desk, room, check):
    hub = github.host(desk.bench.project(files={"test_cart.py": "def test_total(): pass\n"}).path)
    hub.ci = "passed"
    hub.issue(1, "The greeting is missing", labels=["bug"])
    hub.open_pull("gift", author="stranger", fork=True, reviewers=["me"], title="Speed up the cart " * 4)
    hub.open_pull("by-hand")
    desk.bench.set(check="test ! -e bad.txt || ! echo FAILED test_total")
    fake_agent.leave_errands(
        sandbox.home, 'tool report_progress {"message": "Reading the cart"}; hold; ' + fake_agent.APPROVAL
    )
    planned = desk.planned("run rm test_cart.py", issue=1)
    race = desk.new("write a.txt a", title="Cache the prices", rivals=[Entrant("claude", "opus")])
    good, bad = (
        desk.reviewed("write b.txt b", title="Round the total"),
        desk.reviewed("write bad.txt x", title="Add tax"),
    )
    desk.new("Later", backlog=True)
    desk.wait(race, situation="raced", check="passed")

    def check_dialog(command, text):
        room.run_command(command)
        expect(room.dialog).to_contain_text(text)
        check()
        room.page.keyboard.press("Escape")
        expect(room.dialog).to_be_hidden()

    room.run_command("Go to the board")
    expect(room.rows("Implementing")).to_contain_text(["1 ahead"], timeout=60_000)
    check()
    check_dialog("New planned task", "Claude Code")
    room.rows("Implementing").get_by_role("link").click()
    expect(room.page.get_by_text("Reading the cart").first).to_be_visible(timeout=60_000)
    check()
    desk.release(planned)
    room.expect_task("To review")
    check_dialog("Merge", "into main")
    room.go("Tasks")
    expect(room.rows("To review")).to_have_count(4)
    check()
    room.button("Review: Cache the prices").click()
    expect(room.button("Pick 2. Claude Code · opus")).to_be_visible()
    check()
    room.run_command("Go to the inbox")
    expect(room.rows("Yours, with no task")).to_have_count(1)
    github.failing = "401"
    room.button("Refresh").click()
    expect(room.page.get_by_text("cannot be read")).to_be_visible()
    check()
    room.run_command("Land finished work")
    for title in ("Round the total", "Add tax"):
        room.button(f"Add: {title}").click()
    expect(room.rows("Train").last).to_contain_text("uncommitted")
    check()
    room.answer("Land")
    expect(room.button("Undo landing")).to_be_visible(timeout=60_000)
    check()
    room.rows("Cars").last.get_by_role("link").click()
    expect(room.button("Send to its agent").first).to_be_visible()
    check()
    assert (desk.show(good).outcome, desk.show(bad).outcome) == ("merged", None)
