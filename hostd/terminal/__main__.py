import gc
import resource
from contextlib import suppress

import trio

from hostd.terminal.host import Host
from hostd.terminal.posix import PosixBackend
from protocol.daemon import Daemon, run_daemon
from protocol.endpoint import Endpoint
from protocol.profile import Profile

OPEN_FILES = 8192  # macOS starts a process with 256, and every PTY and client takes one


async def main(daemon: Daemon) -> None:
    async with trio.open_nursery() as nursery:
        backend = PosixBackend(nursery)
        await backend.start()  # first, so that sessions keep the user's own limit
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, OPEN_FILES), hard))
        gc.freeze()  # a collection that walked all that is imported would hold up every terminal
        gc.set_threshold(20_000)  # a screen's strokes come and go by the thousand
        host = Host(daemon, backend, nursery)
        await daemon.serve(host.admit)
        await host.end_sessions()
        nursery.cancel_scope.cancel()


if __name__ == "__main__":
    run_daemon(Endpoint.host(Profile.current()), main)
