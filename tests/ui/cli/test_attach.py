import signal

import pytest

from protocol.terminal import Resize
from tests.support import fake_agent
from tests.support.sandbox import eventually

FULL_SCREEN = r"printf '\e[?1049h\e[?1h\e[?25l\e[?1003h\e[?1006h\e[?1004h\e[>7u%s' full-$((1+1)); read"


@pytest.fixture
def attached(terminal, shell):
    window = terminal("session", "attach", shell["id"])
    window.shows("ready>")
    return window


def test_history_is_there_typing_works_and_detaching_leaves_it_running(sandbox, terminal, shell):
    sandbox.json("session", "send", shell["id"], "seq 1000 1100")
    eventually(lambda: "1099" in sandbox.icode("session", "read", shell["id"]).stdout)
    window = terminal("session", "attach", shell["id"], "--detach-key", "ctrl-q")
    window.shows("1001\n1002")
    window.type("echo last-$((1+1))\r\x11")
    assert window.exit_code() == 0
    window.shows("Detached")
    eventually(lambda: "last-2" in sandbox.icode("session", "read", shell["id"]).stdout)


def test_the_terminal_that_is_typed_in_owns_the_size(sandbox, shell, attached):
    attached.type("stty size\r")
    attached.shows("30 100")
    attached.resize(90, 20)
    eventually(lambda: sandbox.json("session", "read", shell["id"], "--ansi")["columns"] == 90)
    sandbox.client().call(Resize(shell["id"], 1, 40, 10))
    sandbox.json("session", "send", shell["id"], "stty size")
    attached.shows("10 40")
    attached.type("stty size\r")
    attached.shows("20 90")


@pytest.mark.parametrize("ending", ["key", "kitty key", "signal", "exit"])
def test_every_ending_gives_the_terminal_its_modes_back(sandbox, shell, attached, ending):
    attached.type(f"{FULL_SCREEN}\r")
    attached.shows("full-2")
    assert {1049, 1003} <= set(attached.state()[0])
    match ending:
        case "key" | "kitty key":
            attached.type("\x1d" if ending == "key" else "\x1b[93;5u")
        case "signal":
            attached.process.send_signal(signal.SIGTERM)
        case "exit":
            sandbox.json("session", "stop", shell["id"])
    assert attached.exit_code() == 0
    assert attached.state() == attached.first_state
    assert b"\x1b[<99u" in attached.received.rpartition(b"full-2")[2]
    attached.shows("The session exited" if ending == "exit" else "Detached")


def test_a_crashed_core_is_started_again_and_a_stopped_one_is_waited_for(sandbox, attached):
    attached.type(f"{FULL_SCREEN}\r")
    attached.shows("full-2")
    sandbox.kill("core")
    eventually(lambda: attached.text() and b"full-2" in attached.received.partition(b"Waiting for")[2])
    sandbox.json("stop")
    eventually(lambda: attached.state()[0] == attached.first_state[0])
    assert sandbox.pid("core") is None
    sandbox.json("status")
    eventually(lambda: 1049 in attached.state()[0])
    attached.type("\recho back-$((1+1))\r")
    attached.shows("back-2")


def test_the_detach_key_works_while_the_core_hangs(sandbox, attached):
    [core] = [process for process in sandbox.processes() if process.pid == sandbox.pid("core")]
    core.suspend()
    attached.type("lost\x1d")
    assert attached.exit_code() == 0
    assert attached.state() == attached.first_state


def test_a_viewer_that_fell_behind_catches_up(sandbox, shell, attached):
    sandbox.json("session", "send", shell["id"], "seq -f %0100g 60000; echo end-$((1+1))")
    eventually(lambda: "end-2" in sandbox.icode("session", "read", shell["id"]).stdout, timeout=90)
    attached.shows("end-2")
    assert len(attached.received) < 6_000_000


def test_attaching_and_detaching_mark_the_session_seen(sandbox, terminal, project):
    fake_agent.install(sandbox)
    name = sandbox.json("session", "new", "repo", "--prompt", "one")["id"]
    eventually(lambda: sandbox.json("session", "show", name)["unread"])
    window = terminal("session", "attach", name)
    window.shows("Finished: one")
    assert not sandbox.json("session", "show", name)["unread"]
    window.type("two\r")
    eventually(lambda: sandbox.json("session", "show", name)["unread"])
    window.type("\x1d")
    assert window.exit_code() == 0
    assert not sandbox.json("session", "show", name)["unread"]


def test_an_exited_session_shows_its_last_screen(sandbox, terminal, shell):
    sandbox.json("session", "send", shell["id"], "exit 3")
    eventually(lambda: sandbox.json("session", "show", shell["id"])["state"] == "exited")
    window = terminal("session", "attach", shell["id"], "--json")
    assert window.exit_code() == 0
    window.shows("exit 3")
    window.shows('"reason": "exited", "exit_code": 3')


def test_a_pipe_cannot_attach(sandbox):
    assert sandbox.refusal("session", "attach", "any")["code"] == "NOT_A_TERMINAL"
