from playwright.sync_api import expect

from protocol.notifications import ListNotifications
from tests.support.sandbox import eventually


def test_the_drawer_counts_the_unread_and_opens_their_items(desk, room):
    task = desk.reviewed("<b>Bold")
    desk.bench.session("fail Broken")
    bell = room.page.get_by_role("navigation").get_by_role("button", name="Notifications")
    expect(bell.get_by_role("img")).to_have_accessible_name("2 unread notifications")
    bell.click()
    expect(room.rows("Notifications")).to_contain_text(["Broken", "Finished: <b>Bold"])

    room.rows("Notifications").last.get_by_role("button").click()
    room.page.wait_for_url(f"**/tasks/{task.id}")
    expect(bell.get_by_role("img")).to_have_text("1")
    room.run_command("Show the notifications")
    room.button("Mark all as read").click()
    expect(room.page.get_by_text("unread")).to_have_count(0)


def test_the_desktop_is_told_only_once_the_focused_window_is_closed(desktop, desk, room):
    room.go("Tasks")
    desk.reviewed("Watched")
    eventually(lambda: desk.call(ListNotifications()).entries)
    room.page.goto("about:blank")
    desk.reviewed("Away")
    assert [title for title, _ in eventually(desktop.shown)] == ["Ready for review: Away"]
