import html
import json
import re
from datetime import UTC, datetime, time, timedelta
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest
from attrs import evolve

from actors.notifications import table
from actors.notifications.rules import is_quiet
from actors.toolkit.text import printable
from protocol.needs import Need
from protocol.notifications import HoldFocus, ListNotifications
from protocol.projects import SetProject
from protocol.sessions import MarkSeen, RenameSession
from protocol.tasks import AcceptTask, ArchiveTask, RestoreTask, SendToTask
from tests.support import fake_agent
from tests.support.database import database
from tests.support.odd_texts import HIT, MARKUP, ODD_TEXTS
from tests.support.sandbox import eventually

NOW = datetime(2027, 1, 1, tzinfo=UTC)


def entries(desk):
    return desk.call(ListNotifications()).entries[::-1]


def told(desk, expected):
    def check():
        assert [(each.kind, each.text, each.read) for each in entries(desk)] == expected
        return True

    eventually(check)


def test_a_task_is_told_once_for_each_thing_whatever_restarts(desk):
    task = desk.wait(desk.new("permit make"), status="waiting")
    told(desk, [("permission", "Bash: make", False)])
    desk.bench.kill_core()
    desk.bench.type(desk.session(task), "\r")
    earlier = [("permission", "Bash: make", True)]
    told(desk, [*earlier, ("review", "Finished: permit make", False)])

    desk.bench.kill_core()
    desk.call(SendToTask(task.id, "fail No credit"))
    earlier += [("review", "Finished: permit make", True)]
    told(desk, [*earlier, ("failed", "No credit", False)])
    assert {entry.address for entry in entries(desk)} == {f"/tasks/{task.id}"}

    desk.call(AcceptTask(task.id))
    desk.call(ArchiveTask(task.id))
    told(desk, [])
    desk.call(RestoreTask(task.id))
    told(desk, [*earlier, ("failed", "No credit", True)])


def test_a_request_to_delete_is_told_once_and_so_is_an_agent_that_stands_still(desk):
    task = desk.working('tool request_delete {"reason": "Done"}; hold')
    asked = ("proposal", "Its agent asks to drop the task: Done", False)
    told(desk, [asked])
    desk.release(task)
    summary = desk.wait(task, stage="review").summary
    other = desk.wait(desk.new("permit make"), waits_for="dialog")
    earlier = [asked, ("review", summary, True)]
    told(desk, [*earlier, ("permission", "Bash: make", False)])
    desk.bench.type(desk.session(other), "\x1b")
    interrupted = ("interrupted", "Its agent was interrupted, and waits for a prompt.", False)
    told(desk, [*earlier, ("permission", "Bash: make", True), interrupted])


def test_a_direct_agents_turns_are_told_even_if_they_ended_with_no_core(sandbox, desk):
    session = desk.bench.session("one")
    told(desk, [("done", "Finished: one", False)])
    desk.call(MarkSeen(session.id))
    desk.bench.send(session, "hold; fail Broken")
    desk.bench.wait(session, activity="working")
    desk.bench.kill_core()
    fake_agent.release(session.worktree)
    told(desk, [("done", "Finished: one", True), ("failed", "Broken", False)])
    assert "Broken" in sandbox.icode("notifications", "--read").stdout
    assert [entry["read"] for entry in sandbox.json("notifications")] == [True, True]
    assert "desktop did not take" in eventually(lambda: desk.call(ListNotifications()).problem)


@pytest.mark.slow
def test_the_desktop_shows_it_as_text_and_a_click_opens_its_item_with_no_window_open(desktop, desk):
    desk.setting("ui.port", 19263)  # below the ports of checkouts, and those that the system hands out
    task = desk.reviewed("<b>Tom & Jerry")
    eventually(desktop.displayed)
    text = "repo · Finished: &lt;b&gt;Tom &amp; Jerry"
    assert eventually(desktop.shown) == [("Ready for review: <b>Tom & Jerry", text)]

    desktop.click()
    [link] = eventually(desktop.opened)
    assert (urlsplit(link).path, urlopen(link).status) == (f"/tasks/{task.id}", 200)
    assert entries(desk)[0].read


@pytest.mark.slow
def test_the_desktop_takes_any_odd_text_and_shows_it_as_text(sandbox, desktop, desk):
    """As a session's title, its project's name, and its agent's last message."""
    session, odd = desk.bench.wait(desk.bench.session(), activity="idle"), ODD_TEXTS["markup"]
    desk.call(RenameSession(session.id, odd))
    desk.call(SetProject(session.project, "name", odd))
    (sandbox.home / "said").write_text(json.dumps(" ".join(ODD_TEXTS.values())))
    desk.bench.send(session, f"quote {sandbox.home / 'said'}")
    [(title, markup)] = eventually(desktop.shown)
    assert (title, markup) == (printable(title), printable(markup))
    assert title.startswith(f"Done: {MARKUP}")
    assert (markup.count(html.escape(MARKUP, quote=False)), "<" in markup) == (2, False)
    assert re.search(r" ab a\W? caf\W? x+…$", markup)
    assert not list(sandbox.root.rglob(HIT))


@pytest.mark.slow
def test_the_desktop_is_spared_while_a_window_has_the_focus_and_in_quiet_hours(sandbox, desktop, desk):
    def finish(name):
        desk.reviewed(name)
        eventually(lambda: name in [entry.title for entry in entries(desk)])

    with sandbox.client() as window:
        next(window.subscribe(HoldFocus()))
        finish("Focused")
    now = datetime.now().astimezone()
    desk.setting("notifications.quiet_hours", f"{now - timedelta(hours=1):%H:%M}-{now + timedelta(hours=1):%H:%M}")
    finish("Quiet")
    desk.setting("notifications.quiet_hours", "")
    finish("Away")
    assert [title for title, _ in eventually(desktop.shown)] == ["Ready for review: Away"]


def test_the_budget_is_hourly_and_a_burst_is_one():
    db, need = database(), Need("question", "one", "ses", None, "Title", "Why?", NOW)

    def titles(minute, *sessions):
        needs = [evolve(need, session=session) for session in sessions]
        banners = table.take_in(db, table.Sighting(NOW, 0, needs, {}, {}, 3), NOW + timedelta(minutes=minute))
        return [banner.title for banner in banners]

    assert titles(0, "a") == ["Has a question: Title"]
    assert titles(1, "a") == []
    assert titles(2, *"abcde") == ["4 things need you"]
    assert titles(3, "f", "g") == ["2 things need you"]
    assert titles(59, "h") == []
    assert titles(61, "h", "i") == ["Has a question: Title"]
    assert len(table.newest(db)) == 9


def test_a_need_that_outlasts_the_kept_entries_is_not_told_again():
    db, need = database(), Need("question", "one", "old", None, "Title", "Why?", NOW)
    for batch in range(6):
        others = [evolve(need, session=f"{batch} {number}") for number in range(400)]
        table.take_in(db, table.Sighting(NOW, 0, [need, *others], {}, {}, 0), NOW)
    assert table.take_in(db, table.Sighting(NOW, 0, [need], {}, {}, 9), NOW) == []
    assert db.execute("SELECT count(*) FROM notifications").get == table.KEPT + 1


@pytest.mark.parametrize(
    ("hours", "quiet"), [("", []), ("22:00-7:00", [0, 6, 22, 23]), ("07:00 – 22:00", [7, 21]), ("0:00-0:00", None)]
)
def test_quiet_hours(hours, quiet):
    asked = [0, 6, 7, 21, 22, 23]
    assert [hour for hour in asked if is_quiet(hours, time(hour))] == (asked if quiet is None else quiet)
