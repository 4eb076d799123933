import json
import os
import signal
import subprocess

import pytest

from hostd.terminal import journal
from hostd.terminal.keys import classify, without_answers
from protocol.errors import IcodeError
from protocol.host import Deliver, InstallHelpers, ReadJournal
from protocol.terminal import WriteInput
from tests.support.sandbox import eventually


def facts(host):
    return [(entry.kind, entry.text) for entry in host.journal()]


def run_hook(host, payload, token="token"):
    command = host.call(InstallHelpers()).hook_command
    return lambda: subprocess.run(
        command,
        shell=True,
        input=payload,
        env=host.sandbox.env | {"ICODE_TOKEN": token},
        capture_output=True,
        timeout=20,
    )


def test_the_journal_holds_statuses_hooks_keys_and_the_exit_but_no_typed_text(host):
    host.run(r"printf '\e]7501;state=working\e\\ready'; read password; exit 2", token="token")
    host.shows("ready")
    run_hook(host, b'{"a": 1}')()
    eventually(lambda: len(facts(host)) == 2)
    host.call(WriteInput("s", 1, b"secret\r"))
    host.ended()
    assert facts(host) == [("status", "state=working"), ("hook", '{"a": 1}'), ("keys", "tttttte"), ("exit", "2")]
    assert [entry.number for entry in host.call(ReadJournal("s", 1, 2)).entries] == [3, 4]


def test_a_hook_does_not_overtake_the_first_status(host, sandbox):
    os.mkfifo(fifo := sandbox.home / "fifo")
    host.run(f"read go < {fifo}; printf '\\e]7501;state=idle\\a'; echo > {fifo}; exec cat", token="token")
    hook = run_hook(host, b"{}")
    os.kill(pid := sandbox.pid("host"), signal.SIGSTOP)
    try:
        fifo.write_text("\n")
        fifo.read_text()
        hook()
    finally:
        os.kill(pid, signal.SIGCONT)
    eventually(lambda: len(facts(host)) == 2)
    assert facts(host) == [("status", "state=idle"), ("hook", "{}")]


@pytest.mark.parametrize("news", ["keystroke", "hook", "status", "delivery"])
def test_a_delivery_is_refused_after_any_news(host, news):
    fifo = host.sandbox.home / "fifo"
    os.mkfifo(fifo)
    host.run(f"cat {fifo} & exec cat", token="token")
    {
        "keystroke": lambda: host.call(WriteInput("s", 1, b"x")),
        "hook": run_hook(host, b"{}"),
        "status": lambda: fifo.write_text("\x1b]7501;state=blocked\x1b\\"),
        "delivery": lambda: host.call(Deliver("s", 1, 0, "first", "one")),
    }[news]()
    eventually(host.journal)
    with pytest.raises(IcodeError) as caught:
        host.call(Deliver("s", 1, 0, "late", "too late"))
    assert caught.value.code == "OVERTAKEN"
    host.call(Deliver("s", 1, 1, "current", "in time"))
    host.shows("in time")
    assert "too late" not in host.text()


def test_a_delivery_is_a_paste_where_the_program_asked_for_that(host):
    host.run(r"stty raw -echo; printf '\e[?2004hready'; exec cat -v")
    host.shows("ready")
    host.call(Deliver("s", 1, 0, "m", "one"))
    host.shows("^[[200~one^[[201~^M")


def test_a_line_that_the_kernel_would_cut_is_refused(host):
    host.run("exec cat")
    with pytest.raises(IcodeError) as caught:
        host.call(Deliver("s", 1, 0, "m", "x" * 5000))
    assert caught.value.code == "LINE_TOO_LONG"


@pytest.mark.parametrize("state", ["up", "hung", "down", "deleted", "wrong token"])
def test_the_hook_takes_all_its_input_and_succeeds_in_silence(host, sandbox, state):
    host.run("exec cat", token="token")
    payload = json.dumps({"tool_response": "x" * 5_000_000}).encode()
    command = host.call(InstallHelpers()).hook_command
    if state == "hung":
        os.kill(sandbox.pid("host"), signal.SIGSTOP)
    elif state == "down":
        sandbox.kill("host")
    elif state == "deleted":
        (sandbox.profile.run / "helpers/hook.py").unlink()
    token = "other" if state == "wrong token" else "token"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, shell=True, env=sandbox.env | {"ICODE_TOKEN": token}, **pipes) as hook:
        hook.stdin.write(payload)  # raises if the hook stops reading
        assert hook.communicate(timeout=20) == (b"", b"")
    assert hook.returncode == 0
    if state == "up":
        assert eventually(lambda: facts(host)) == [("hook", payload[: 64 * 1024].decode())]
    elif state == "wrong token":
        assert facts(host) == []


async def test_an_overflowing_journal_keeps_the_newest_and_says_so():
    full = journal.Journal()
    for number in range(journal.MAX_ENTRIES + 5):
        full.add("status", str(number))
    page = await full.read(0, wait=False)
    assert (page.lost, page.entries[0].number, page.entries[-1].number) == (True, 6, journal.MAX_ENTRIES + 5)
    assert not (await full.read(5, wait=False)).lost


@pytest.mark.parametrize(
    ("typed", "keys"),
    [
        ("añ漢\x7f\r", "tttbe"),
        ("\x03", "c"),
        ("\x1b", "x"),
        ("\x1b\r", "o"),
        ("\x1b[A\t", "oo"),
        ("\x1b[200~one\rtwo\x1b[201~", "o"),
        ("\x1b[I\x1b[O\x1b[<35;1;2M\x1b[<64;1;2M\x1b[5~", ""),
        ("\x1b[<0;1;2M\x1b[<0;1;2m", "m"),
        ("\x1b[97u\x1b[97;1:3u\x1b[13u\x1b[99;5u\x1b[13;2u\x1b[57441;2u", "teco"),
        ("x" * 1000, "o"),
    ],
)
def test_what_keys_do_to_a_draft(typed, keys):
    assert classify(typed.encode()) == keys


@pytest.mark.parametrize(
    "key", [b"\x1b[1;2R", b"\x1b[A", b"\x1b]", b"\x1bP", b"\x1b[13u", b"\x1b[200~\x1b[0n\x1b[201~"]
)
def test_keys_are_not_mistaken_for_answers(key):
    assert without_answers(key) == key
