"""Answers the requests of a target on the machine that this runs on: in the core for `local`, else in the relay."""

from contextlib import suppress

import psutil
import trio

from hostd.checkout.service import Checkouts
from hostd.machine.service import Machine
from protocol.endpoint import Endpoint
from protocol.errors import unreachable
from protocol.hosting import HostCard, KillHost, StartHost
from protocol.launch import ensure_running
from protocol.server import Handlers


def target_handlers(host: Endpoint) -> Handlers:
    async def start(_: StartHost) -> HostCard:
        await trio.to_thread.run_sync(ensure_running, host, abandon_on_cancel=True)
        if not (card := host.read_card()):
            raise unreachable("host", "is not running")
        return HostCard(card.socket, card.secret, card.pid)

    async def kill(request: KillHost) -> None:
        if host.is_held_by(request.pid):
            with suppress(psutil.NoSuchProcess):
                psutil.Process(request.pid).kill()

    machine = Machine()
    return {**machine.handlers, **Checkouts(machine).handlers, StartHost: start, KillHost: kill}
