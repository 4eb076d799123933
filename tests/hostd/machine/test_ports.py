import socket
import subprocess
import sys

import psutil
import pytest
import trio

from hostd.machine import ports
from hostd.machine.birth import birth_of
from hostd.machine.processes import end_tree
from hostd.machine.service import Machine
from protocol.errors import IcodeError
from protocol.machine import FindPortBlock, Listening, ListListening, WatchListening

# Each line of input opens a port and prints it, or closes the last one.
SERVER = """
import socket, sys
servers = []
for line in sys.stdin:
    if line == "open\\n":
        servers.append(socket.create_server(("127.0.0.1", 0)))
        client = socket.create_connection(servers[-1].getsockname())
        print(servers[-1].getsockname()[1], flush=True)
    else:
        servers.pop().close()
"""


async def ask(request, *emit):
    return await Machine().handlers[type(request)](request, *emit)


async def test_a_block_avoids_those_given_out_and_ports_in_use(ports_alone):
    first = await ask(FindPortBlock([]))
    second = await ask(FindPortBlock([first]))
    assert second >= first + 10
    with socket.create_server(("127.0.0.1", second + 9)):
        third = await ask(FindPortBlock([first]))
    assert third >= second + 10
    for port in range(third, third + 10):
        socket.create_server(("127.0.0.1", port)).close()


def test_ephemeral_ports_come_last():
    starts = [block.start for block in ports.candidates([20005], range(20035, 61000))]
    assert starts[:3] == [20020, 61000, 61010]
    assert ports.candidates([], range(1024, 65536))[0] == range(20000, 20010)


async def test_with_every_block_given_out_it_refuses():
    with pytest.raises(IcodeError) as caught:
        await ask(FindPortBlock(list(ports.PORTS[::10])))
    assert caught.value.code == "NO_FREE_PORTS"


async def test_the_ports_of_a_grandchild_are_followed_until_the_tree_ends():
    command = ["sh", "-c", '"$0" -c "$1"; :', sys.executable, SERVER]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    send, changes = trio.open_memory_channel(10)
    with (
        socket.create_server(("127.0.0.1", 0)),  # somebody else's
        subprocess.Popen(command, start_new_session=True, **pipes) as shell,
    ):
        tree = shell.pid, birth_of(psutil.Process(shell.pid))
        async with trio.open_nursery() as nursery:
            nursery.start_soon(ask, WatchListening(*tree), send.send)
            assert await changes.receive() == Listening([])
            for ending in ("close", "exit"):
                shell.stdin.write("open\n")
                opened = Listening([int(shell.stdout.readline())])
                assert await changes.receive() == await ask(ListListening(*tree)) == opened
                if ending == "close":
                    shell.stdin.write("close\n")
                else:
                    await end_tree(*tree)
                assert await changes.receive() == Listening([])
    assert changes.statistics().current_buffer_used == 0
