"""The host runs in this process, so that its objects can be counted."""

import gc

import trio

from hostd.screen.screen import Screen
from hostd.terminal.host import Host
from hostd.terminal.posix import open_backend
from hostd.terminal.terminal import Terminal
from protocol.daemon import Daemon
from protocol.endpoint import Endpoint
from protocol.host import ForgetTerminal, Kill, Spawn
from protocol.terminal import ReadScreen


def held(kind):
    return [each for each in gc.get_objects() if type(each) is kind]


async def test_an_ended_terminal_frees_its_screen_and_a_forgotten_one_all(sandbox, nursery):
    daemon = Daemon(Endpoint.host(sandbox.profile))
    daemon.is_secret = bool
    handlers = Host(daemon, await open_backend(nursery), nursery).admit("secret")

    async def call(request):
        return await handlers[type(request)](request)

    await call(Spawn("s", ("sh", "-c", "echo Hello; exec cat"), str(sandbox.home), sandbox.env, columns=123))
    while "Hello" not in (await call(ReadScreen("s"))).text:
        await trio.sleep(0.01)
    assert [screen.columns for screen in held(Screen)].count(123) == 1

    await call(Kill("s", 1))
    assert [screen.columns for screen in held(Screen)].count(123) == 0
    assert "Hello" in (await call(ReadScreen("s"))).text

    await call(ForgetTerminal("s", keep_saved=True))
    gc.collect()
    assert not [terminal for terminal in held(Terminal) if terminal.session == "s"]
    assert "Hello" in (await call(ReadScreen("s"))).text
