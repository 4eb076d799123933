import json
import signal
import subprocess

from tests.support.mira import act, answer
from tests.support.sandbox import eventually


def test_talking_and_looking_back(sandbox, workbench, mira):
    workbench.project()
    mira.will(answer("Noted \x1b[2J.", act("remember", text="Be brief")), "No JSON", answer("Hello again."))
    assert sandbox.icode("mira", "-", stdin="Be brief\n").stdout == (
        "Noted [2J.\n✓ Done: Remember a preference · Remembered: Be brief\n"
    )
    invalid = sandbox.icode("mira", "More", "--json")
    shown = json.loads(invalid.stdout)
    assert (invalid.returncode, shown["error"]["code"], shown["reply"]) == (1, "INVALID_ANSWER", "No JSON")
    assert sandbox.json("mira", "Hello", "--new")["actions"] == []

    latest, first = sandbox.json("mira", "--list")
    assert (latest["title"], "Hello again." in sandbox.icode("mira").stdout) == ("Hello", True)
    assert len(sandbox.json("mira", "--conversation", first["id"])["turns"]) == 2
    [preference] = sandbox.json("mira", "--preferences")
    assert sandbox.json("mira", "--forget", preference["id"]) == preference
    assert (sandbox.icode("mira", "a", "--list").returncode, sandbox.refusal("mira", " ")["code"]) == (2, "BAD_VALUE")


def test_ctrl_c_stops_her(sandbox, mira):
    mira.will(["", ""])
    with subprocess.Popen([*sandbox.command, "mira", "Go"]) as command:
        eventually(lambda: mira.asked)
        command.send_signal(signal.SIGINT)
    assert ([turn.status for turn in mira.turns()], sandbox.json("mira", "--stop")) == (["stopped"], {"stopped": False})


def test_on_a_terminal_the_reply_streams_and_is_then_laid_out(mira, terminal):
    text = answer("**Bold** <b>tag</b> and more")
    mira.will([text[:22], text[22:]])
    shown = terminal("mira", "Go")
    shown.shows("Writing")
    mira.go_on()
    shown.shows("Bold <b>tag</b> and more")
