from playwright.sync_api import expect

from protocol.tasks import NewTask
from tests.support.history import days_ago, history


def test_it_is_live_and_gives_its_values_to_pointer_keys_and_readers(sandbox, desk, room):
    page = room.page
    room.go("Dashboard")
    expect(page.get_by_text("Nothing in these days")).to_be_visible()
    project = desk.bench.project()
    with history(sandbox) as past:
        past.usage(project.id, "codex", days_ago(20), 1500, 20, None)
        stuck = past.failed_task(project.id, "<b>Old</b>", days_ago(60))
    desk.call(NewTask(project.id, "Later", backlog=True))

    chart = page.get_by_role("slider", name="Created and finished")
    chart.hover(position={"x": chart.bounding_box()["width"] - 2, "y": 50})
    expect(chart.locator(".readout")).to_contain_text("Created1Finished0")
    chart.press("Home")
    expect(chart).to_have_attribute("aria-valuenow", "0")
    expect(chart.locator(".readout")).to_contain_text("Created0")
    expect(page.get_by_role("region", name="Cost")).to_contain_text("The cost is unknown")
    expect(page.get_by_role("table", name="Tokens and cost by harness")).to_contain_text("Codex1.5k20unknown")
    room.button("Table of Backlog size").click()
    values = page.get_by_role("group", name="Values of Backlog size").get_by_role("cell")
    expect(values).to_have_text(["1", *["0"] * 29])

    room.button("7 days").click()
    expect(values).to_have_count(7)
    expect(page.get_by_role("region", name="Tokens")).to_contain_text("No harness has reported")
    room.visit("/dashboard/365")
    expect(chart).to_have_attribute("aria-valuemax", "52")
    room.rows("Stuck tasks").get_by_role("link", name="<b>Old</b>").click()
    page.wait_for_url(f"**/tasks/{stuck.id}")


def test_a_failure_takes_the_place_of_the_figures_until_it_is_tried_again(sandbox, bench, room):
    sandbox.expect_traceback = True
    with history(sandbox) as past:
        past.db.execute("INSERT INTO events VALUES (NULL, 'no time', 'task.created', 'prj_1', NULL, 'tsk_1', '{}')")
    room.go("Dashboard")
    expect(room.page.get_by_role("alert")).to_contain_text("failed")
    expect(room.page.get_by_text("Reading the event log")).to_be_hidden()
    with history(sandbox) as past:
        past.db.execute("DELETE FROM events WHERE at = 'no time'")
    room.button("Try again").click()
    expect(room.page.get_by_text("Nothing in these days")).to_be_visible()
    expect(room.button("Try again")).to_be_hidden()
