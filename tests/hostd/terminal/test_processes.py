import os
import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from attrs import evolve

from hostd.machine.birth import birth_of
from hostd.machine.processes import runs
from protocol.errors import IcodeError
from protocol.host import Deliver, Kill, ListTerminals, ReadJournal
from protocol.terminal import Attach, ReadScreen, Resize, WriteInput
from tests.support.sandbox import eventually


def refusal(call, *arguments):
    with pytest.raises(IcodeError) as caught:
        call(*arguments)
    return caught.value.code


def test_asking_twice_at_once_gives_one_process(host):
    clients = [host.connect() for _ in range(6)]
    with ThreadPoolExecutor(6) as pool:
        answers = set(pool.map(lambda client: client.call(host.request("exec cat")), clients))
    assert [answer.incarnation for answer in answers] == [1]


def test_an_ended_session_gets_a_new_incarnation_and_old_handles_are_refused(host):
    host.run("exit 3")
    assert host.ended().exit_code == 3
    assert host.run("exec cat").incarnation == 2
    for stale in (
        WriteInput("s", 1, b"x"),
        Resize("s", 1, 80, 24),
        Kill("s", 1),
        ReadScreen("s", 1),
        ReadJournal("s", 1, 0),
        Deliver("s", 1, 0, "m", "x"),
    ):
        assert refusal(host.call, stale) == "STALE_INCARNATION"
    assert refusal(list, host.connect().subscribe(Attach("s", 1))) == "STALE_INCARNATION"
    assert host.text() == ""


def test_incarnations_go_on_from_those_of_an_earlier_host(host):
    assert host.run("exec cat", after=7).incarnation == 8


def test_a_viewer_starts_nothing(host):
    assert refusal(list, host.connect().subscribe(Attach("absent"))) == "NO_TERMINAL"
    assert host.call(ListTerminals()) == []


@pytest.mark.parametrize(
    "fault", [{"cwd": "/no/such/folder"}, {"argv": ("no-such-program",)}, {"argv": ("true", "x" * 3_000_000)}]
)
def test_a_failed_start_is_an_error_and_leaves_no_copy_of_the_host(host, sandbox, fault):
    before = len(sandbox.processes())
    assert refusal(host.call, evolve(host.request("true"), **fault)) == "SPAWN_FAILED"
    assert host.call(ListTerminals()) == []
    eventually(lambda: len(sandbox.processes()) == before)
    assert host.run("exec cat").running


def test_a_program_starts_as_it_would_in_any_terminal(host):
    host.run("stty size; stty -a | grep -o -- '-\\?iutf8'; yes | head -n1; ulimit -n; trap -p; ls /dev/fd/ | xargs")
    host.ended()
    limit = host.sandbox.run("bash", "-c", "ulimit -n").stdout.strip()
    assert host.text().splitlines() == ["40 120", "iutf8", "y", limit, "0 1 2 3"]


def test_the_exit_is_reported_while_a_child_still_holds_the_terminal(host):
    host.run("trap '' HUP; sleep 600 & echo child $!; exit 5")
    assert host.ended().exit_code == 5
    child = psutil.Process(int(host.text().split()[1]))
    started = birth_of(child)
    host.call(Kill("s", 1))
    assert not runs(child.pid, started)


def test_closing_its_terminal_is_not_an_exit(host):
    terminal = host.run("exec sleep 600 <&- >&- 2>&-")
    eventually(lambda: psutil.Process(terminal.pid).name() == "sleep")
    assert host.call(ListTerminals())[0].running
    os.kill(terminal.pid, signal.SIGKILL)
    assert host.ended().exit_code == 137


def test_kill_ends_a_stubborn_program_and_the_children_it_detached(host, sandbox):
    before = len(sandbox.processes())
    request = host.request("trap '' HUP TERM; (setsid sleep 600 &); echo ready; sleep 600", token="mark")
    host.call(evolve(request, env=request.env | {"ICODE_TOKEN": "mark"}))
    host.shows("ready")
    assert host.call(Kill("s", 1)).exit_code == 137
    assert len(sandbox.processes()) == before


def test_input_that_nobody_reads_holds_up_no_other_session(host):
    host.run("stty raw -echo; echo ready; exec sleep 600", "deaf")
    host.shows("ready", "deaf")
    host.call(WriteInput("deaf", 1, b"x" * 3_000_000))
    assert refusal(host.call, WriteInput("deaf", 1, b"x" * 3_000_000)) == "INPUT_FULL"
    host.run("exec cat")
    host.call(WriteInput("s", 1, b"hello"))
    host.shows("hello")


def test_large_input_arrives_whole(host):
    host.run("stty raw -echo; echo ready; head -c 1000000 | wc -c")
    host.shows("ready")
    host.call(WriteInput("s", 1, b"x" * 1_000_000))
    host.shows("1000000")


def test_sessions_outlive_the_spawner(host, sandbox):
    terminal = host.run("read line")
    psutil.Process(terminal.pid).parent().kill()
    eventually(lambda: "the spawner died" in sandbox.logs()["host.log"])
    assert host.run("exec cat", "next").running
    host.call(WriteInput("s", 1, b"\r"))
    assert host.ended().exit_code is None
