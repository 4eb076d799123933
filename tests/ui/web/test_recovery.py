"""An open page outlives the processes behind it."""

import os
import signal

from playwright.sync_api import expect

from protocol.system import StopCore
from tests.support.sandbox import eventually

# For what may come and go between two of Playwright's looks.
WATCH_FOR = """(text) => new MutationObserver(() => (window.seen ||= document.body.innerText.includes(text)))
    .observe(document.body, { childList: true, characterData: true, subtree: true })"""


def test_a_killed_core_is_started_again_and_the_terminal_reattaches(sandbox, bench, room):
    session = bench.session()
    room.open_session(session.id)
    room.type("echo before-$((1 + 1))")
    room.expect_terminal("before-2")
    room.page.evaluate("window.sameDocument = true")

    room.page.evaluate(WATCH_FOR, banner := "Reconnecting to iCode's core")
    sandbox.kill("core")
    room.page.wait_for_function("window.seen")
    expect(room.page.get_by_text(banner)).to_be_hidden()

    room.type("echo after-$((2 + 2)) | tee new.txt")
    room.expect_terminal("after-4")
    assert room.terminal_text().count("before-2") == 1
    expect(room.files).to_contain_text("new.txt")
    assert room.page.evaluate("window.sameDocument")


def test_a_stopped_core_stays_stopped_until_someone_starts_it(sandbox, bench, room):
    bench.call(StopCore())
    expect(room.page.get_by_text("core is stopped")).to_be_visible()
    assert sandbox.pid("core") is None
    room.button("Start").click()
    eventually(lambda: sandbox.pid("core"))
    expect(room.page.get_by_text("iCode's core")).to_be_hidden()

    os.kill(sandbox.pid("core"), signal.SIGTERM)
    expect(room.page.get_by_text("core is stopped")).to_be_visible()
    sandbox.client()
    expect(room.page.get_by_text("iCode's core")).to_be_hidden()


def test_a_core_that_cannot_start_says_why(sandbox, bench, room):
    bench.call(StopCore())
    expect(room.page.get_by_text("core is stopped")).to_be_visible()
    eventually(lambda: not sandbox.profile.database.with_name("icode.sqlite-wal").exists())
    sandbox.profile.database.write_text("not a database")
    room.button("Start").click()
    expect(room.page.get_by_text("could not start")).to_contain_text("icode.sqlite")

    sandbox.profile.database.unlink()
    room.button("Try again").click()
    expect(room.page.get_by_text("iCode's core")).to_be_hidden()


def test_the_page_comes_back_as_it_was_after_the_interface_is_killed(bench, room, interface):
    session = bench.session()
    bench.write(session, "notes.txt", "a note\n")
    room.open_session(session.id)
    room.open_diff("notes.txt")
    room.page.get_by_role("textbox", name="Commit message").fill("Half a thought")

    interface.kill()
    expect(room.page.get_by_text("Connection lost")).to_be_visible()
    room.type("echo meanwhile-$((3 + 3))")
    room.expect_terminal("meanwhile-6")
    interface.start()

    expect(room.page.get_by_text("Connection lost")).to_be_hidden()
    expect(room.page.get_by_role("group", name="Diff of notes.txt")).to_contain_text("a note")
    expect(room.page.get_by_role("textbox", name="Commit message")).to_have_value("Half a thought")
    room.expect_terminal("meanwhile-6")
