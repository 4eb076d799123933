import gc
import sys

import trio

from hostd.terminal.host import Host
from protocol.daemon import Daemon, run_daemon
from protocol.endpoint import Endpoint
from protocol.importing import settle_imports
from protocol.profile import Profile

if sys.platform == "win32":
    from hostd.terminal.conpty import open_backend
else:
    from hostd.terminal.posix import open_backend


async def main(daemon: Daemon) -> None:
    async with trio.open_nursery() as nursery:
        backend = await open_backend(nursery)
        settle_imports()
        gc.set_threshold(20_000)  # a screen's strokes come and go by the thousand
        host = Host(daemon, backend, nursery)
        await daemon.serve(host.admit)
        await host.end_sessions()
        nursery.cancel_scope.cancel()


if __name__ == "__main__":
    run_daemon(Endpoint.host(Profile.current()), main)
