"""The terminal in the page, against real programs."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from protocol.sessions import RestartSession
from protocol.terminal import ReadScreen
from tests.support.pages import ControlRoom
from tests.support.sandbox import eventually

PASTE = """(field, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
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
