"""The terminal in the page, against real programs."""

import base64
import re
import shlex
import struct
import zlib
from pathlib import Path
from random import Random

import pytest
from playwright.sync_api import expect

from protocol.images import MAX_IMAGE
from protocol.sessions import RestartSession
from protocol.terminal import ReadScreen
from tests.support.agents import HARNESSES
from tests.support.model_server import Say
from tests.support.pages import ControlRoom
from tests.support.requirements import npm_folder
from tests.support.sandbox import eventually

PASTE = """(field, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""
DROP = """(element, [encoded, padding]) => {
    const dataTransfer = new DataTransfer();
    const bytes = Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0));
    dataTransfer.items.add(new File([bytes, new Uint8Array(padding)], "../shot.png", { type: "image/png" }));
    element.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
COPY_IMAGE = """(encoded) => {
    const image = new Blob([Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0))], { type: "image/png" });
    return navigator.clipboard.write([new ClipboardItem({ "image/png": image })]);
}"""
# At OSC 777 the terminal parses no further, until `resume` is called.
STALL = """({ terminal }) => {
    window.lineFeeds = 0;
    terminal.onLineFeed(() => lineFeeds++);
    const resumed = new Promise((resolve) => (window.resume = resolve));
    terminal.parser.registerOscHandler(777, () => resumed);
}"""
# The page's clock stands still, but for a jump after the key.
TYPE_WHEN_DISCONNECTED = """(element, later) => {
    const now = Date.now();
    Date.now = () => now + (window.typed ? later : 0);
    new MutationObserver(() => {
        if (element.ariaBusy === "true" && !window.typed) element.terminal.input("b"), (window.typed = true);
    }).observe(element, { attributes: true });
}"""
TOP_ROW = "({ terminal: { buffer: { active } } }) => active.getLine(active.viewportY).translateToString(true)"
AT_BOTTOM = "({ terminal: { buffer: { active } } }) => active.viewportY === active.baseY"
# Notes the text of every frame in which a terminal can be seen.
WATCH_FRAMES = """() => {
    window.seen = new Set();
    const look = () => {
        const rows = document.querySelector(".xterm-rows");
        if (rows?.checkVisibility({ opacityProperty: true })) seen.add(rows.textContent.trim());
    };
    const afterPaint = () => requestAnimationFrame(() => setTimeout(() => (look(), afterPaint())));
    afterPaint();
}"""
# Chromium's WebGL runs in software here, which the page would decline.
PRETEND_GPU = """
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
        return getContext.call(this, kind, { ...options, failIfMajorPerformanceCaveat: false });
    };
    const { getParameter } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getParameter = function (name) {
        return name === 0x9246 ? "A graphics card" : getParameter.call(this, name);
    };
"""
LOSE_CONTEXT = """(element) => {
    for (const canvas of element.querySelectorAll("canvas")) {
        canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context").loseContext();
    }
}"""


@pytest.fixture
def session(bench, room):
    session = bench.session()
    room.open_session(session.id)
    room.expect_terminal("ready>")
    return session


def record_input(room, session, first=""):
    """Has the terminal's program write what it receives to a file, and returns a reader of that."""
    room.type(f"stty raw -echo; printf '{first}record%s' ing; cat > input")
    room.expect_terminal("recording")
    file = Path(session.worktree, "input")
    return lambda: file.read_bytes() if file.exists() else b""


def test_scrollback_and_wide_characters_are_there_after_a_reload(room, session):
    room.type(r"seq 2000; printf '\xf0\x9f\xa5\xb0\xe6\x96\x87|'; read")
    room.expect_terminal("🥰文|")
    room.page.reload()
    room.expect_terminal("\n1\n2\n3\n")
    room.expect_terminal("2000\n🥰文|")
    assert room.terminal.evaluate("({ terminal }) => terminal.buffer.active.cursorX") == 5


def test_output_far_beyond_the_flow_control_window_arrives(room, session):
    room.type("seq -f '%070g' 30000; echo end-$((5 + 5))")
    room.expect_terminal("end-10", timeout=90)


def test_the_page_never_answers_a_query(room, session):
    room.terminal.evaluate("({ terminal }) => { window.sent = []; terminal.onData((text) => sent.push(text)) }")
    queries = (
        r"\033[c\033[>c\033[5n\033[6n\033[?6n\033[?2026$p\033[4$p\033P$qm\033\\\033]11;?\007\033]4;1;?\007\033[18t"
    )
    record_input(room, session, queries)
    sent = room.page.evaluate("sent")
    assert [text for text in sent if text.startswith("\x1b")] == []


def test_keys_reach_the_program_and_shift_enter_breaks_the_line(room, session):
    received = record_input(room, session)
    for key in ["n", "?", "Shift+Enter", "Control+k", "Escape", "Tab", "Enter"]:
        room.press(key)
    eventually(lambda: received() == b"n?\x1b\r\x0b\x1b\t\r")
    expect(room.dialog).to_be_hidden()


def test_a_paste_larger_than_one_message_arrives_whole(room, session):
    received = record_input(room, session)
    text = "é文 " * 200_000
    room.terminal.get_by_role("textbox").evaluate(PASTE, text)
    eventually(lambda: len(received()) == len(text.encode()), timeout=90)
    assert received().decode() == text


def test_copy_and_paste_by_key(room, session):
    received = record_input(room, session)
    room.terminal.evaluate("({ terminal }) => terminal.select(0, terminal.buffer.active.cursorY, 9)")
    room.press("Control+Shift+C")
    room.press("Control+Shift+V")
    eventually(lambda: received() == b"recording")


def test_the_viewer_in_use_sets_the_size_and_the_other_follows(room, session, interface):
    wide = room.terminal_size()
    small = ControlRoom(room.page.context.new_page(), interface)
    small.page.set_viewport_size({"width": 390, "height": 600})
    room.button("Rename session").focus()
    small.visit(f"/sessions/{session.id}")
    eventually(lambda: room.terminal_size() == small.terminal_size() < wide)

    room.type("stty size")
    eventually(lambda: room.terminal_size() == small.terminal_size() == wide)
    room.expect_terminal(f"{wide[1]} {wide[0]}")


def test_an_exit_shows_its_code_and_last_words_and_restart_attaches_anew(room, session):
    room.type("echo last-$((4 + 4)); exit 3")
    room.expect_state(session.id, "Exited · code 3")
    room.page.reload()
    room.expect_terminal("last-8")
    expect(room.button("Stop")).to_be_disabled()

    room.button("Restart puppet").click()
    eventually(lambda: room.terminal_text().strip() == "ready>")
    room.type("echo again-$((4 + 5))")
    room.expect_terminal("again-9")


def test_a_restart_from_elsewhere_reattaches_without_taking_the_focus(bench, room, session):
    room.type("echo first-$((0 + 1))")
    room.expect_terminal("first-1")
    field = room.page.get_by_role("textbox", name="Commit message")
    field.focus()
    bench.call(RestartSession(session.id))
    eventually(lambda: room.terminal_text().strip() == "ready>" == bench.call(ReadScreen(session.id)).text.strip())
    expect(field).to_be_focused()


def test_a_character_split_between_two_outputs_is_whole(bench, room, session):
    room.type(r"stty -echo; printf 'split%s\xe2\x80' :; read; printf '\x94|'")
    room.expect_terminal("split:")
    bench.run(session, "")
    room.expect_terminal("split:—|")


def test_pasted_text_cannot_end_its_own_bracket(room, session):
    received = record_input(room, session, r"\033[?2004h")
    room.terminal.get_by_role("textbox").evaluate(PASTE, "one\x1b[201~\ntwo")
    eventually(lambda: received() == "\x1b[200~one␛[201~\rtwo\x1b[201~".encode())


def test_composed_text_is_sent_once_and_its_enter_does_not_submit(room, session):
    room.type(r"(while printf '\0337\033[1;70H%s\0338' $RANDOM; do sleep 0.02; done &)")
    received = record_input(room, session)
    browser = room.page.context.new_cdp_session(room.page)
    for steps in (["ㅎ", "하", "한"], ["ㄱ", "그", "글"]):
        for text in steps:
            browser.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "windowsVirtualKeyCode": 229})
            browser.send("Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1})
        expect(room.terminal.locator(".composition-view")).to_have_text(text)
        enter = {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229, "modifiers": 8 * (text == "글")}
        browser.send("Input.dispatchKeyEvent", enter)
        browser.send("Input.insertText", {"text": text})
    eventually(lambda: len(received()) >= 6)
    room.press(".")
    eventually(lambda: received() == "한글.".encode())


def png(side):
    """Noise, so that the file is as large as its pixels."""

    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    pixels = b"".join(b"\0" + Random(row).randbytes(3 * side) for row in range(side))
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, [header, b"IDAT" + zlib.compress(pixels), b"IEND"]))


def drop(room, content, padding=0):
    room.terminal.evaluate(DROP, [base64.b64encode(content).decode(), padding])


def typed_path(received):
    eventually(lambda: received().endswith(b" "))
    (path,) = shlex.split(received().decode())
    return Path(path)


def test_a_dropped_image_is_stored_outside_the_repository_and_its_path_typed(sandbox, room, session):
    received, image = record_input(room, session), png(1250)
    assert len(image) > 4 * 2**20
    drop(room, image)
    path = typed_path(received)
    assert (path.parent, path.suffix) == (sandbox.profile.home / "images", ".png")
    assert path.read_bytes() == image


@pytest.mark.parametrize("key", ["Control+Shift+V", "Shift+Insert"])
def test_an_image_on_the_clipboard_is_pasted(room, session, key):
    received = record_input(room, session)
    room.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    room.page.evaluate(COPY_IMAGE, base64.b64encode(png(8)).decode())
    room.press(key)
    assert typed_path(received).read_bytes()[:24] == png(8)[:24]  # the browser encodes the rest anew


def test_what_is_no_image_or_too_large_is_refused_with_the_reason(sandbox, room, session):
    received = record_input(room, session)
    drop(room, b"#!/bin/sh", padding=600_000)
    expect(room.terminal.get_by_role("status")).to_contain_text("only PNG, JPEG, GIF and WebP")
    drop(room, png(8), padding=MAX_IMAGE)
    expect(room.terminal.get_by_role("status")).to_contain_text("at most 20 MiB")
    room.press("x")
    eventually(lambda: received() == b"x")
    assert not list(sandbox.profile.home.glob("images/*"))


@pytest.mark.parametrize("harness", HARNESSES)
def test_a_real_agent_takes_a_line_break_and_an_image(sandbox, agents, bench, room, harness):
    agents.model.on("say hello", Say("Hello there."))
    session = bench.session(harness=harness, prompt="say hello")
    room.open_session(session.id)
    room.expect_terminal("Hello there.", timeout=90)
    room.type("first line", enter=False)
    room.press("Shift+Enter")
    room.type("second line ", enter=False)
    drop(room, png(8))
    eventually(lambda: re.search(r"\[Image #?1\]", room.terminal_text()))
    (spaced := sandbox.root / "Application Support.png").write_bytes(png(8))  # as in a profile on macOS
    room.terminal.get_by_role("textbox").evaluate(PASTE, shlex.quote(str(spaced)))
    eventually(lambda: re.search(r"\[Image #?2\]", room.terminal_text()))
    room.press("Enter")
    eventually(lambda: any(r"first line\nsecond line" in str(request.body) for request in agents.model.requests))


def test_search_goes_from_the_newest_match_into_the_scrollback(room, session):
    room.type("clear; echo Ne''edle one; seq 300; echo ne''edle two; seq 300; echo do''ne")
    room.expect_terminal("done")
    room.press("Control+Shift+F")
    field = room.page.get_by_role("searchbox", name="Find in the terminal")
    tally = room.page.get_by_role("search").get_by_role("status")
    expect(field).to_be_focused()
    field.press_sequentially("needle")
    expect(tally).to_have_text("2 of 2")
    expect(room.terminal).to_contain_text("needle two")
    field.press("Enter")
    expect(tally).to_have_text("1 of 2")
    expect(room.terminal).to_contain_text("Needle one")
    field.fill("Needle")
    expect(tally).to_have_text("1 of 1")
    room.page.evaluate((npm_folder("bundle") / "axe-core/axe.min.js").read_text())
    assert room.page.evaluate("async () => (await axe.run('[role=search]')).violations") == []
    field.fill(".*")
    expect(tally).to_have_text("No match")
    field.press("Escape")
    expect(field).to_be_hidden()
    expect(room.terminal.get_by_role("textbox")).to_be_focused()
    room.run_command("Find in the terminal")
    expect(field).to_be_focused()


def test_ctrl_click_opens_web_addresses_and_no_others(room, session):
    links = r"http://localhost/plain\n\033]8;;http://localhost/named\007named\033]8;;\007\n"
    room.type(rf"clear; printf '\033]8;;javascript:alert(1)\007script\033]8;;\007\n{links}'; echo do''ne")
    room.expect_terminal("done")
    room.page.evaluate("() => { window.opened = []; window.open = (url) => opened.push(url) }")
    screen = room.terminal.locator(".xterm-screen")
    height = screen.bounding_box()["height"] / room.terminal_size()[1]
    for row, modifiers in [(1, []), (0, ["Control"]), (1, ["Control"]), (2, ["Control"])]:
        position = {"x": 15, "y": (row + 0.5) * height}
        screen.hover(position=position)
        if row:
            expect(screen).to_have_class(re.compile("xterm-cursor-pointer"))
        screen.click(position=position, modifiers=modifiers)
    assert room.page.evaluate("opened") == ["http://localhost/plain", "http://localhost/named"]
    expect(room.terminal.get_by_title("http://localhost/named")).to_be_visible()


def test_the_font_size_changes_the_terminals_size_and_is_remembered(room, session):
    columns = room.terminal_size()[0]
    for _ in range(4):
        room.press("Control+=")
    eventually(lambda: room.terminal_size()[0] < 0.8 * columns)
    room.page.reload()
    room.expect_terminal("ready>")
    assert room.terminal.evaluate("({ terminal }) => terminal.options.fontSize") == 16
    room.run_command("Terminal font: default size")
    eventually(lambda: room.terminal_size()[0] == columns)


def scroll_up(room):
    """Returns the top row in view."""
    room.type("seq 400; echo do''ne")
    room.expect_terminal("done")
    for _ in range(3):
        room.press("Shift+PageUp")
    assert not room.terminal.evaluate(AT_BOTTOM)
    return room.terminal.evaluate(TOP_ROW)


def test_a_reader_keeps_their_place_under_output_a_redraw_and_a_new_snapshot(sandbox, bench, room, session):
    top = scroll_up(room)
    bench.run(session, "seq 1000 1200")
    room.expect_terminal("1200\nready>")
    assert room.terminal.evaluate(TOP_ROW) == top

    bench.run(session, r"printf '\033[H\033[2J\033[3J'; seq 500")
    room.expect_terminal("500\nready>")
    eventually(lambda: room.terminal.evaluate(TOP_ROW) == top)

    room.terminal.evaluate("({ terminal }) => new Promise((done) => terminal.write('only here', done))")
    sandbox.kill("core")
    eventually(lambda: room.terminal_text().endswith("500\nready>"))
    eventually(lambda: room.terminal.evaluate(TOP_ROW) == top)


def test_once_what_was_being_read_is_cleared_the_view_follows_the_output(bench, room, session):
    scroll_up(room)
    bench.run(session, r"printf '\033[H\033[2J\033[3J'; seq 1000 1200")
    room.expect_terminal("1200\nready>")
    assert room.terminal.evaluate(AT_BOTTOM)


def test_a_recent_session_is_back_without_a_connection_or_an_old_frame(bench, room, session):
    room.type(r"printf '\033[?1049h\033[Hthe ol%s long frame' d; read; printf '\033[H\033[2Jne%s' w; read")
    expect(room.terminal).to_contain_text("the old long frame")
    kept = room.terminal.evaluate_handle("({ terminal }) => terminal")
    room.open_session(bench.session(bench.project("other")).id)
    bench.run(session, "")
    eventually(lambda: kept.evaluate("({ buffer }) => buffer.active.getLine(0).translateToString(true)") == "new")

    sockets = []
    room.page.on("websocket", lambda socket: sockets.append(socket))
    room.page.evaluate(WATCH_FRAMES)
    room.open_session(session.id)
    room.page.wait_for_function("seen.has('new')")
    assert set(room.page.evaluate("[...seen]")) <= {"ready>", "new"}
    assert not sockets
    room.press("Enter")
    room.expect_terminal("new\nready>")


def test_a_session_that_restarted_while_hidden_shows_only_its_new_run(bench, room, session):
    room.type("echo first-$((0 + 1))")
    expect(room.terminal).to_contain_text("first-1")
    room.go("Projects")
    bench.call(RestartSession(session.id))
    bench.wait(session, state="live", incarnation=2)
    room.page.evaluate(WATCH_FRAMES)
    room.open_session(session.id)
    room.page.wait_for_function("seen.has('ready>')")
    assert not any("first-1" in frame for frame in room.page.evaluate("[...seen]"))


def test_a_hidden_terminal_that_floods_is_let_go_and_attached_anew(bench, room):
    sockets = []
    room.page.on("websocket", lambda socket: sockets.append(socket))
    session = bench.session()
    room.open_session(session.id)
    room.go("Projects")
    bench.run(session, "until [ -e enough ]; do seq -f '%070g' 2000; sleep 0.05; done; echo end-$((5 + 5))")
    eventually(lambda: room.page.evaluate("true") and sockets[0].is_closed())  # events come only during a call
    bench.write(session, "enough", "")
    room.open_session(session.id)
    room.expect_terminal("end-10", timeout=90)


def test_webgl_falls_back_to_the_dom_and_is_tried_three_times(bench, room):
    room.page.add_init_script(PRETEND_GPU)
    room.visit(f"/sessions/{bench.session().id}")
    room.expect_terminal("ready>")
    canvases, rows = room.terminal.locator("canvas"), room.terminal.locator(".xterm-rows")
    for attempt in range(3):
        expect(canvases.first).to_be_attached()
        expect(rows).to_have_count(0)
        room.terminal.evaluate(LOSE_CONTEXT)
        expect(rows).to_contain_text("ready>")
        room.button("Rename session").focus()
        room.type(f"echo loss-$((1 + {attempt}))")
    expect(rows).to_contain_text("loss-3")
    expect(canvases).to_have_count(0)


def test_a_page_that_falls_behind_skips_to_the_hosts_screen(bench, room, session):
    room.terminal.evaluate(STALL)
    bench.run(session, r"printf '\033]777;\007'; seq -f '%070g' 100000; echo end-$((5 + 5))")
    eventually(lambda: "end-10\nready>" in bench.call(ReadScreen(session.id)).text)
    room.page.evaluate("resume(true)")
    room.expect_terminal("end-10\nready>")
    eventually(lambda: room.terminal_text()[-300_000:] == bench.call(ReadScreen(session.id)).text[-300_000:])
    assert room.page.evaluate("lineFeeds") < 30_000


def test_a_program_that_ends_in_a_flood_leaves_its_scrollback(bench, room, session):
    room.terminal.evaluate(STALL)
    bench.run(session, r"printf '\033]777;\007'; seq -f '%070g' 20000; exit 3")
    room.expect_state(session.id, "Exited · code 3")
    room.page.evaluate("resume(true)")
    room.expect_terminal("018000\n")
    room.expect_terminal("020000\n")


def test_huge_counts_do_not_freeze_the_page_and_a_restart_brings_the_colours_back(bench, room, session):
    look = "({ terminal }) => [terminal._core._themeService.colors.background.css, terminal.options.cursorBlink]"
    usual = room.terminal.evaluate(look)
    room.type(r"printf '\033]11;#ffffff\007\033[?12hx'; printf '\033[2147483647%s' b S T L M I Z; echo en''d")
    room.expect_terminal("end")
    assert room.terminal.evaluate(look) == ["#ffffff", True]
    bench.call(RestartSession(session.id))
    eventually(lambda: room.terminal.evaluate(look) == usual)


@pytest.mark.parametrize(("later", "arrives"), [(0, b"abc"), (60_000, b"ac")], ids=["briefly", "for long"])
def test_keys_typed_while_disconnected_arrive_or_are_said_to_be_lost(sandbox, room, session, later, arrives):
    received = record_input(room, session)
    room.press("a")
    eventually(received)
    room.terminal.evaluate(TYPE_WHEN_DISCONNECTED, later)
    sandbox.kill("core")
    room.page.wait_for_function("window.typed")
    if later:
        expect(room.page.get_by_text("was not sent")).to_be_visible()
    room.press("c")
    eventually(lambda: received() == arrives)


def test_a_reader_keeps_their_place_through_a_long_flood(bench, room, session):
    top = scroll_up(room)
    bench.run(session, r"timeout 4 yes progress progress progress | tr '\n' '\r'; echo; echo en''d")
    room.expect_terminal("end", timeout=60)
    eventually(lambda: room.terminal.evaluate(TOP_ROW) == top)
