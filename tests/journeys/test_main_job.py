"""Three real agents on one repository, from the first sign-in to their commits, across a crash."""

import pytest
from playwright.sync_api import expect

from protocol.terminal import ReadScreen
from tests.support.model_server import Hold, Say, Shell, Write
from tests.support.sandbox import eventually

pytestmark = pytest.mark.cold

SLOW = 180_000  # milliseconds, for an agent's first start on a busy machine


@pytest.mark.timeout(600)
def test_the_main_job(sandbox, agents, place, room, interface):
    repo = place.repo("shop", {"prices.py": "TEA = 3\n"})
    claude_thinks, codex_thinks = Hold(), Hold()
    agents.model.on("raise the price", claude_thinks, Shell("echo 'TEA = 4' > prices.py"), Say("Tea costs four."))
    agents.model.on("add a test", codex_thinks, Write("test_prices.py", "assert TEA\n"), Say("The test is there."))
    agents.model.on("write a menu", Write("MENU.md", "# Our teas\n"), Say("The menu is written."))

    room.add_project(repo, place.name)
    opencode = room.new_session("opencode", "write a menu")
    codex = room.new_session("codex", "add a test")
    claude = room.new_session("claude")
    shell = room.new_session("shell")
    room.type("until [ -e ../leave ]; do sleep 0.1; done; echo left-$((6 * 7)); exit 5")
    sessions = {session["id"]: session for session in sandbox.json("session", "list")}
    assert len({session["worktree"] for session in sessions.values()}) == 4

    # The list says who is working and who is done.
    room.open_session(claude)
    room.expect_state(claude, "Idle", timeout=SLOW)
    room.expect_terminal("for shortcuts")
    room.type("raise the price", enter=False)
    room.expect_terminal("raise the price")
    room.press("Enter")
    room.expect_state(claude, "Working")
    room.expect_state(codex, "Working", timeout=SLOW)
    room.expect_state(opencode, "Done", timeout=SLOW)
    room.open_session(opencode)
    room.expect_terminal("The menu is written.")

    # With the interface and the core dead, the agents carry on.
    interface.kill()
    sandbox.kill("core")
    claude_thinks.release()
    codex_thinks.release()
    (place.outside(sessions[shell]["worktree"]) / "../leave").touch()
    with place.host() as host:
        for session, text in ((claude, "Do you want to proceed?"), (codex, "The test is there."), (shell, "left-42")):
            eventually(lambda session=session, text=text: text in host.call(ReadScreen(session)).text, 90)
    assert sandbox.pid("core") not in [process.pid for process in sandbox.processes()]

    # No new sign-in, and nothing is lost: it says who needs me, and why.
    room.page.goto("about:blank")
    interface.start()
    room.visit("/")
    expect(room.needs).to_contain_text(["echo 'TEA = 4' > prices.py"])
    room.open_session(shell)
    room.expect_terminal("left-42")
    room.expect_state(shell, "Exited", "5")
    room.expect_state(codex, "Done")
    room.expect_state(claude, "Needs you")
    room.open_session(claude)
    room.expect_terminal("Do you want to proceed?")
    room.press("Enter")
    room.expect_state(claude, "Done")

    results = {
        claude: ("Tea costs four.", "prices.py", "TEA = 4"),
        codex: ("The test is there.", "test_prices.py", "assert TEA"),
        opencode: ("The menu is written.", "MENU.md", "# Our teas"),
    }
    for session, (last_words, path, line) in results.items():
        room.open_session(session)
        room.expect_terminal(last_words)
        expect(room.files).to_have_count(1)
        expect(room.open_diff(path)).to_contain_text(line)
        room.commit(f"Change {path}")
        committed = place.git(repo, "show", "--name-only", "--format=%s", f"icode/{session}")
        assert committed == f"Change {path}\n\n{path}"
        assert sandbox.json("session", "show", session)["pid"] == sessions[session]["pid"]
    assert place.git(repo, "status", "--porcelain", "--branch") == "## main"
