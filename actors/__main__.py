import trio

from actors.core.core import Core
from actors.demo.home import enter_if_demo
from actors.store.store import open_store
from actors.toolkit.supervisor import Supervisor
from protocol.daemon import Daemon, run_daemon
from protocol.endpoint import Endpoint
from protocol.heap import keep_heap_small
from protocol.importing import settle_imports
from protocol.profile import Profile


async def main(daemon: Daemon) -> None:
    settle_imports()
    keep_heap_small()
    async with open_store(daemon.endpoint.profile.database) as store, trio.open_nursery() as nursery:
        core = Core(daemon, store, Supervisor(nursery))
        await core.start()
        await daemon.serve(core.admit)
        nursery.cancel_scope.cancel()


if __name__ == "__main__":
    enter_if_demo(profile := Profile.current())
    run_daemon(Endpoint.core(profile), main)
