"""The ports that a process tree listens on. No system tells of a new one, so watching polls."""

from contextlib import suppress

import psutil
import trio

from hostd.machine.processes import find_tree
from protocol.machine import Listening
from protocol.server import Emit

FIRST_PAUSE = 0.1
LONGEST_PAUSE = 5.0
BACK_OFF = 1.2


async def list_listening(pid: int, started_at: float) -> Listening:
    members = await trio.to_thread.run_sync(find_tree, pid, started_at, None, set[psutil.Process]())
    return await trio.to_thread.run_sync(_listening, members)


async def watch_listening(pid: int, started_at: float, emit: Emit[Listening]) -> None:
    members: set[psutil.Process] = set()
    told, pause = None, FIRST_PAUSE
    while True:
        members = await trio.to_thread.run_sync(find_tree, pid, started_at, None, members)
        if (found := await trio.to_thread.run_sync(_listening, members)) != told:
            await emit(found)
            told, pause = found, FIRST_PAUSE
        if not members:
            return
        await trio.sleep(pause)
        pause = min(pause * BACK_OFF, LONGEST_PAUSE)


def _listening(processes: set[psutil.Process]) -> Listening:
    ports: set[int] = set()
    for process in processes:
        with suppress(psutil.Error):
            ports |= {each.laddr.port for each in process.net_connections("tcp") if each.status == psutil.CONN_LISTEN}
    return Listening(sorted(ports))
