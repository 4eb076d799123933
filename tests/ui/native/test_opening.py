"""One window for each profile, notifications, and the browser in its place."""

import shlex
import signal
import sys
from importlib import metadata
from urllib.request import urlopen

import psutil
import pytest
from playwright.sync_api import expect

from protocol.notifications import ListNotifications
from tests.support.pages import Interface
from tests.support.sandbox import eventually


def minimise(window):
    window.x("windowminimize", "--sync", window.id)
    eventually(lambda: not window.page.evaluate("document.hasFocus()"))


def test_a_second_start_raises_the_window_as_it_is(sandbox, desktop, window):
    window.room.go("Tasks")
    window.page.evaluate("window.sameDocument = true")
    minimise(window)

    assert sandbox.json("ui", "--native")["pid"] == window.interface.pid
    eventually(window.is_active)
    assert (window.all(), len(window.processes()), desktop.opened()) == ([window.id], 1, [])
    assert window.page.evaluate("[window.sameDocument, location.pathname]") == [True, "/tasks"]


def test_the_desktop_is_told_only_without_the_focus_and_a_click_brings_it(sandbox, desktop, closed_window, desk):
    window = closed_window.open()
    sandbox.json("config", "set", "ui.port", window.interface.port)
    window.room.go("Schedules")
    window.page.evaluate("window.sameDocument = true")
    desk.reviewed("Watched")
    eventually(lambda: desk.call(ListNotifications()).entries)
    minimise(window)
    task = desk.reviewed("Away")
    assert [title for title, _ in eventually(desktop.shown)] == ["Ready for review: Away"]

    desktop.click()
    eventually(window.is_active)
    expect(window.page.get_by_role("heading", name="Away")).to_be_visible()
    assert window.page.evaluate("[window.sameDocument, location.pathname]") == [True, f"/tasks/{task.id}"]

    desktop.send("org.dunstproject.cmd0.NotificationCloseAll")  # they cover the button
    window.press("Close")
    assert window.interface.process.wait(30) == 0
    task = desk.reviewed("Closed")
    eventually(lambda: len(desktop.shown()) == 2 and desktop.displayed() == 1)
    desktop.click()
    assert window.attach().page.url.endswith(f"/tasks/{task.id}")
    assert desktop.opened() == []
    desktop.send("org.dunstproject.cmd0.NotificationCloseAll")
    window.press("Close")
    eventually(lambda: not sandbox.processes(argument="ui.web"))


def test_it_leaves_an_interface_that_it_did_not_start_and_follows_it_to_another_port(sandbox, closed_window):
    with Interface(sandbox):
        sandbox.json("ui", "--native")
        window = closed_window.attach()
    with Interface(sandbox) as second:
        sandbox.json("ui", "--native")
        window.page.wait_for_url(f"{second.origin}/")
        window.room.loaded().go("Tasks")
        window.press("Close")
        eventually(lambda: not window.processes())
        assert urlopen(sandbox.json("ui", "--no-open")["url"]).status == 200
        assert second.process.poll() is None


def test_where_the_window_cannot_open_it_says_why_and_opens_the_browser(sandbox, desktop, closed_window):
    sandbox.setenv(DISPLAY=None)
    interface = closed_window.interface.start()
    assert eventually(desktop.opened) == [interface.link]
    said = sandbox.logs()["interface.log"]
    assert "The window could not open" in said
    assert "could not connect to display" in said
    assert urlopen(interface.link).status == 200


def test_a_window_that_crashes_gives_way_to_the_browser(sandbox, desktop, closed_window):
    interface = closed_window.interface.start()
    eventually((sandbox.profile.home / "window/preferred").exists, 90)
    [process] = closed_window.processes()
    process.rlimit(psutil.RLIMIT_CORE, (0, 0))
    process.send_signal(signal.SIGABRT)

    [link] = eventually(desktop.opened)
    assert link != interface.link and urlopen(link).status == 200
    assert "The window has crashed" in sandbox.logs()["interface.log"]


@pytest.mark.slow
def test_without_the_extra_it_names_the_command_and_opens_the_browser(sandbox, desktop):
    # iCode's own metadata, but for one more package in the extra, which is not installed.
    (record := sandbox.root / "site/icode-0.dist-info").mkdir(parents=True)
    lacking = "Requires-Dist: not-here>=2,<3; extra == 'native'\nRequires-Dist: attrs>=1000; extra == 'native'\n"
    text = metadata.distribution("icode").read_text("METADATA")
    (record / "METADATA").write_text(text.replace("Requires-Dist:", f"{lacking}Requires-Dist:", 1))
    sandbox.setenv(PYTHONPATH=record.parent)

    with Interface(sandbox, [*sandbox.command, "ui"], how="--native") as interface:
        assert eventually(desktop.opened) == [interface.link]
    [command] = [line.partition("run: ")[2] for line in sandbox.logs()["interface.log"].splitlines() if "run: " in line]
    assert shlex.split(command) == [sys.executable, "-m", "pip", "install", "not-here<3,>=2", "attrs>=1000"]
    assert command in sandbox.icode("desktop", "install").stderr


@pytest.mark.slow
def test_no_ticket_goes_where_a_desktop_would_log_it(sandbox, desktop):
    sandbox.setenv(DISPLAY=None)
    with Interface(sandbox):
        result = sandbox.icode("ui", "--native")
    assert "ticket=" in eventually(desktop.opened)[0]
    assert "ticket=" not in result.stdout + result.stderr


def test_a_window_that_is_not_to_be_opened_is_wrong_usage(sandbox):
    assert sandbox.icode("ui", "--native", "--no-open").returncode == 2


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_it_goes_with_the_interface_that_opened_it(window, how):
    window.interface.stop(how)
    eventually(lambda: not window.processes())
