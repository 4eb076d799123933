"""The title bar and the edges, by X's own pointer."""

from tests.support.requirements import program
from tests.support.sandbox import eventually


def is_maximised(window):
    return "MAXIMIZED" in window.property("_NET_WM_STATE")


def has_system_frame(window):
    return window.property("_NET_FRAME_EXTENTS") not in ("", "0, 0, 0, 0")


def test_the_frame_follows_the_theme_and_works_while_the_page_shows_a_dialog(sandbox, closed_window):
    sandbox.setenv(QT_QUICK_BACKEND=None, QTWEBENGINE_CHROMIUM_FLAGS=None)  # drawn as it is for people
    window = closed_window.open()
    assert not has_system_frame(window)
    assert window.property("WM_CLASS") == '"icode", "icode"'
    eventually(lambda: window.title() == "Projects · iCode")
    window.place(200, 200, 900, 600)
    eventually(lambda: window.colour_at(300, 210) == "#f7f7f8")
    window.room.run_command("Theme: Dark")
    eventually(lambda: window.colour_at(300, 210) == "#131417")
    window.room.button("Add project").click()
    window.room.dialog.wait_for()

    window.drag(200, 16, (5, 5), until=lambda: window.box()[0] > 230)
    left, top, *size = window.box()
    assert (left > 230, top > 230, size) == (True, True, [900, 600])

    window.place(200, 200, 900, 600)
    window.drag(-2, -2, (5, 5), until=lambda: window.box()[2] > 930)
    left, top, width, height = window.box()
    assert (left, top, height > 630) == (200, 200, True)

    window.place(200, 200, 900, 600)
    window.drag(2, 300, (-5, 0), until=lambda: window.box()[0] < 170)
    left, top, width, height = window.box()
    assert (left + width, top, height) == (1100, 200, 600)

    window.place(200, 200, 900, 600)
    window.press("Maximise")
    eventually(lambda: is_maximised(window) and window.page.evaluate("innerWidth === screen.width"))
    window.point(200, 16)
    window.x("click", "--repeat", 2, "--delay", 20, 1)
    eventually(lambda: not is_maximised(window) and window.box() == (200, 200, 900, 600))

    window.press("Minimise")
    eventually(lambda: "HIDDEN" in window.property("_NET_WM_STATE"))


def test_it_opens_as_it_was_closed_and_closing_it_stops_no_agent(sandbox, window):
    window.room.add_project(sandbox.repo())
    session = window.room.new_session("shell")
    before = sandbox.json("session", "show", session)
    window.place(120, 90, 1100, 700)
    window.press("Maximise")
    eventually(lambda: is_maximised(window))
    window.page.get_by_role("textbox", name="Commit message").fill("Half a thought")
    window.page.evaluate("addEventListener('pagehide', () => localStorage.setItem('last words', 'kept'))")

    window.press("Close")
    assert window.interface.process.wait(30) == 0
    window.interface.stop()
    assert window.processes() == []
    after = sandbox.json("session", "show", session)
    assert (after["state"], after["pid"]) == ("live", before["pid"])

    window.open()
    eventually(lambda: is_maximised(window))
    assert window.page.evaluate("localStorage.getItem('last words')") == "kept"
    window.room.open_session(session)
    eventually(lambda: window.page.get_by_role("textbox", name="Commit message").input_value() == "Half a thought")
    window.press("Maximise")
    eventually(lambda: window.box() == (120, 90, 1100, 700))

    assert window.interface.stop() == 0  # Ctrl-C closes both
    assert window.all() == []


def test_a_setting_gives_it_the_systems_frame_which_closes_even_a_page_that_hangs(sandbox, closed_window):
    sandbox.config('[ui]\nframe = "system"\n')
    window = closed_window.open()
    assert has_system_frame(window)
    eventually(lambda: tuple(window.page.evaluate("[innerWidth, innerHeight]")) == window.box()[2:])

    with window.page.expect_console_message(lambda message: message.text == "hanging"):
        window.page.evaluate("setTimeout(() => { console.log('hanging'); for (;;); })")
    window.x("key", "alt+F4")
    assert window.interface.process.wait(60) == 0


def test_it_takes_the_systems_frame_where_the_system_will_not_move_it(sandbox, closed_window):
    assert sandbox.run(program("xprop"), "-root", "-remove", "_NET_SUPPORTED").returncode == 0  # as a plain one has it
    window = closed_window.open()

    def is_framed():
        [window.id] = window.all() or [window.id]
        return has_system_frame(window)

    window.drag(200, 16, (5, 5), until=is_framed)
    eventually(lambda: tuple(window.page.evaluate("[innerWidth, innerHeight]")) == window.box()[2:])
    window.room.go("Tasks")
