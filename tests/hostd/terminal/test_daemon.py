import shutil
import socket
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from protocol.client import Client
from protocol.endpoint import Endpoint
from protocol.errors import IcodeError
from protocol.host import ListTerminals


@pytest.mark.cold
def test_many_clients_at_once_start_one_detached_host(sandbox):
    def connect(_):
        with Client.connect(Endpoint.host(sandbox.profile)) as client:
            return client.welcome.pid

    with ThreadPoolExecutor(6) as pool:
        (pid,) = set(pool.map(connect, range(6)))
    assert psutil.Process(pid) not in psutil.Process().children(recursive=True)


def test_its_socket_and_secret_are_private(host, sandbox):
    endpoint = Endpoint.host(sandbox.profile)
    path = Path(endpoint.read_card().socket)
    assert path.parent.parent == Path(sandbox.env["XDG_RUNTIME_DIR"], "icode")
    assert [stat.S_IMODE(each.stat().st_mode) for each in (path.parent, path, endpoint.card)] == [0o700, 0o600, 0o600]


def test_a_file_at_the_sockets_path_is_left_alone(sandbox):
    path = sandbox.home / "host.sock"
    path.write_text("mine")
    sandbox.setenv(ICODE_HOST_SOCKET=path)
    with pytest.raises(IcodeError) as caught:
        Client.connect(Endpoint.host(sandbox.profile))
    assert (caught.value.code, path.read_text()) == ("SOCKET_PATH_TAKEN", "mine")


def test_it_listens_again_after_a_logout_took_its_socket(host, sandbox):
    terminal = host.run("exec cat")
    shutil.rmtree(Path(sandbox.env["XDG_RUNTIME_DIR"], "icode"))
    assert host.connect().call(ListTerminals()) == [terminal]


def test_an_agents_token_opens_no_terminal(host, sandbox):
    host.run("exec cat", token="token")
    with (
        Client("host", Endpoint.host(sandbox.profile).read_card().socket, "token") as agent,
        pytest.raises(IcodeError) as caught,
    ):
        agent.call(ListTerminals())
    assert caught.value.code == "UNKNOWN_REQUEST"


@pytest.mark.parametrize("rubbish", [b"not json\n", b'{"size": 99999999}\n', b'{"id": 1, "type": "Spawn"}\n'])
def test_a_bad_client_harms_no_other(host, sandbox, rubbish):
    terminal = host.run("exec cat")
    with socket.socket(socket.AF_UNIX) as bad:
        bad.connect(Endpoint.host(sandbox.profile).read_card().socket)
        bad.sendall(rubbish)
        assert b'"error"' in bad.makefile("rb").read()
    assert host.call(ListTerminals()) == [terminal]


def test_a_full_log_is_set_aside_and_stderr_stays_with_the_new_one(sandbox):
    endpoint = Endpoint.host(sandbox.profile)
    endpoint.log.parent.mkdir(parents=True)
    endpoint.log.write_text(old := "x" * 2_000_000)
    inode = endpoint.log.stat().st_ino
    Client.connect(endpoint).close()
    assert endpoint.log.with_suffix(".log.1").read_text() == old
    assert endpoint.log.stat().st_ino == inode
    assert "started as process" in endpoint.log.read_text()[:200]
