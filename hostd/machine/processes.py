"""Ends a process with all that it started. The host imports this, so it stays light."""

import os
import signal
from collections import defaultdict
from contextlib import suppress

import psutil
import trio

GRACE_SECONDS = 3.0
KILL_SECONDS = 2.0  # what outlasts SIGKILL is stuck in the kernel, or belongs to another user
POLL_SECONDS = 0.02
START_TOLERANCE = 2.0  # Linux derives start times from its boot time, which wavers by a second as the clock is tuned

# Interactive shells ignore SIGTERM, and a stopped process acts on nothing until it continues.
_ASK = (signal.SIGHUP, signal.SIGTERM, signal.SIGCONT)


def runs(pid: int, started_at: float) -> bool:
    """Whether this very process still runs, and not a later one with its pid."""
    process = _holder_of(pid)
    return process is not None and _started(process, started_at) and _alive(process)


async def end_tree(pid: int, started_at: float, marker: str | None = None) -> None:
    """Ends the process, the session that it leads, whatever has `marker` as its ICODE_TOKEN, and their descendants.

    The process itself may have exited already. Nothing is reaped, so its parent still gets the exit status.
    """
    members: set[psutil.Process] = set()
    for signals, seconds in ((_ASK, GRACE_SECONDS), ((signal.SIGKILL,), KILL_SECONDS)):
        # Each round looks again, for what was forked during the last one.
        deadline = trio.current_time() + seconds
        while trio.current_time() < deadline:
            members = await trio.to_thread.run_sync(_signal_tree, pid, started_at, marker, members, signals)
            if not members:
                return
            with trio.move_on_at(deadline):
                while await trio.to_thread.run_sync(any, map(_alive, members)):  # noqa: ASYNC110 (not our children)
                    await trio.sleep(POLL_SECONDS)


async def end_marked(marker: str) -> None:
    """For processes whose pid is not known. None has started at the epoch, so only the marker counts."""
    await end_tree(os.getpid(), 0.0, marker)


def strangers(pids: list[int], ours: list[tuple[int, float]], port: int) -> list[int]:
    """Both signs are needed: a detached process leaves the tree, and one that sets its title loses its variables."""
    members = {process.pid for root in ours for process in find_tree(*root, None, set())}
    found = []
    for pid in set(pids) - members:
        with suppress(psutil.Error):
            if psutil.Process(pid).environ().get("ICODE_PORT") != str(port):
                found.append(pid)
    return found


def _signal_tree(
    pid: int, started_at: float, marker: str | None, known: set[psutil.Process], signals: tuple[signal.Signals, ...]
) -> set[psutil.Process]:
    members = find_tree(pid, started_at, marker, known)
    for process in members:
        with suppress(psutil.Error):
            for number in signals:
                process.send_signal(number)
    return members


def find_tree(pid: int, started_at: float, marker: str | None, known: set[psutil.Process]) -> set[psutil.Process]:
    """`known` are the members found earlier, which may have lost their parent since."""
    # The kernel gives no process a pid that still names a session, so without a holder the session is the old one.
    holder = _holder_of(pid)
    pid_is_ours = _started(holder, started_at) if holder else started_at >= psutil.boot_time()
    pending: list[psutil.Process] = []
    children: defaultdict[int, list[psutil.Process]] = defaultdict(list)
    for other in set(psutil.pids()) - {0, os.getpid()}:
        with suppress(psutil.Error, OSError):
            process = psutil.Process(other)
            children[process.ppid()].append(process)
            if process in known or (pid_is_ours and pid in (other, os.getsid(other))) or _carries(process, marker):
                pending.append(process)
    members = set()
    while pending:
        members.add(process := pending.pop())
        pending += children.pop(process.pid, [])
    return set(filter(_alive, members))


def _carries(process: psutil.Process, marker: str | None) -> bool:
    return bool(marker) and process.uids().real == os.getuid() and process.environ().get("ICODE_TOKEN") == marker


def _holder_of(pid: int) -> psutil.Process | None:
    try:
        return psutil.Process(pid)
    except psutil.Error:
        return None


def _started(process: psutil.Process, at: float) -> bool:
    try:
        return abs(process.create_time() - at) < START_TOLERANCE
    except psutil.Error:
        return False


def _alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
