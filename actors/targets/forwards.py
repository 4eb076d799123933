"""Lets this machine's browser reach a server that listens on an SSH guest's loopback, through the relay."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import trio

from actors.toolkit.supervisor import Supervisor
from protocol.address import LOOPBACK
from protocol.errors import IcodeError
from wsl_relay.mux import Channel, splice

MAX_FORWARDS = 64  # for each guest; the oldest makes way


class Forwards:
    """Each listens on a port that the system picks, so that it never takes one which a local server wants."""

    def __init__(self, open_channel: Callable[[str], Channel], supervisor: Supervisor) -> None:
        self._open_channel, self._supervisor = open_channel, supervisor
        self._open: dict[int, tuple[int, trio.CancelScope]] = {}  # by the guest's port
        self._turn = trio.Lock()

    async def local_port(self, port: int) -> int:
        async with self._turn:
            if port not in self._open:
                if len(self._open) >= MAX_FORWARDS:
                    self._open.pop(next(iter(self._open)))[1].cancel()
                [listener], scope = await trio.open_tcp_listeners(0, host=LOOPBACK), trio.CancelScope()
                self._open[port] = listener.socket.getsockname()[1], scope
                self._supervisor.start(f"forward of port {port}", partial(self._serve, listener, port, scope))
        return self._open[port][0]

    async def _serve(self, listener: trio.SocketListener, port: int, scope: trio.CancelScope) -> None:
        async def join(stream: trio.SocketStream) -> None:
            with suppress(IcodeError):  # the link is down, and the browser sees its connection close
                await splice(stream, self._open_channel(str(port)))

        with scope:
            await trio.serve_listeners(join, [listener])
