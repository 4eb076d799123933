"""Loopback TCP, which Windows always uses. Elsewhere ICODE_TRANSPORT asks for it."""

import asyncio
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from protocol import asyncio_client
from protocol.address import LOOPBACK, at_port, port_of
from protocol.client import Client
from protocol.endpoint import Card, Endpoint, make_private_folder
from protocol.errors import IcodeError
from protocol.host import InstallHelpers, ListTerminals, ReadJournal, Spawn
from tests.support.sandbox import eventually


@pytest.fixture
def endpoint(sandbox):
    sandbox.setenv(ICODE_TRANSPORT="tcp")
    return Endpoint.host(sandbox.profile)


@pytest.mark.parametrize(
    "address", ["/run/127.0.0.1:80", "127.0.0.1:", "127.0.0.1:x", "127.0.0.1:65536", "localhost:80", r"C:\host.sock"]
)
def test_nothing_but_a_port_on_loopback_is_a_tcp_address(address):
    assert (port_of(address), port_of(at_port(65535))) == (None, 65535)


@pytest.mark.cold
def test_many_clients_at_once_start_one_detached_host_on_loopback_alone(endpoint):
    def connect(_):
        with Client.connect(endpoint) as client:
            return client.welcome.pid

    with ThreadPoolExecutor(4) as pool:
        (pid,) = set(pool.map(connect, range(4)))
    host = psutil.Process(pid)
    assert host not in psutil.Process().children(recursive=True)
    listening = [tuple(each.laddr) for each in host.net_connections("tcp") if each.status == psutil.CONN_LISTEN]
    assert listening == [(LOOPBACK, port_of(endpoint.read_card().socket))]


def test_only_the_secret_on_the_card_opens_it(endpoint):
    Client.connect(endpoint).close()
    card = endpoint.read_card()
    with pytest.raises(IcodeError) as refused:
        Client("host", card.socket, "0" * 64)
    assert refused.value.code == "FORBIDDEN"

    async def ask():
        async with asyncio_client.open_connection("host", card) as connection:
            return await connection.call(ListTerminals())

    assert asyncio.run(ask()) == []


def test_a_program_that_has_taken_a_killed_hosts_port_is_told_nothing(endpoint):
    with socket.create_server((LOOPBACK, 0)) as other:
        make_private_folder(endpoint.folder)
        endpoint.write_card(Card(at_port(other.getsockname()[1]), "secret", os.getpid()))
        with Client.connect(endpoint) as client:
            assert client.call(ListTerminals()) == []
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()


def test_a_killed_host_is_replaced(sandbox, endpoint):
    with Client.connect(endpoint) as first:
        sandbox.kill("host")
    with Client.connect(endpoint) as second:
        assert second.welcome.pid != first.welcome.pid


def test_a_hook_reaches_the_journal(sandbox, endpoint):
    with Client.connect(endpoint) as host:
        agent = "import subprocess, sys; subprocess.run(sys.argv[1], shell=True, input=b'fired'); input()"
        argv = (sys.executable, "-c", agent, host.call(InstallHelpers()).hook_command)
        host.call(Spawn("s", argv, str(sandbox.home), sandbox.env | {"ICODE_TOKEN": "token"}, "token"))
        journal = ReadJournal("s", 1, 0, wait=False)
        eventually(lambda: ("hook", "fired") in [(each.kind, each.text) for each in host.call(journal).entries])
