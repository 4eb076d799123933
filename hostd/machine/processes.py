"""Ends a process with all that it started. The host imports this, so it stays light."""

import os
import signal
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import psutil
import trio

from hostd.machine.birth import birth_of, is_of_this_boot

GRACE_SECONDS = 3.0
KILL_SECONDS = 2.0  # what outlasts SIGKILL is stuck in the kernel, or belongs to another user
POLL_SECONDS = 0.02
START_TOLERANCE = 2.0  # Linux derives start times from its boot time, which wavers by a second as the clock is tuned


def runs(pid: int, started_at: float) -> bool:
    """Whether this very process still runs, and not a later one with its pid."""
    process = _holder_of(pid)
    return process is not None and _started(process, started_at) and _alive(process)


async def end_tree(pid: int, started_at: float, marker: str | None = None) -> None:
    """Ends the process, its session or job, whatever has `marker` as its ICODE_TOKEN, and their descendants.

    The process itself may have exited already. Nothing is reaped, so its parent still gets the exit status.
    """
    members: set[psutil.Process] = set()
    for signals, seconds in _ROUNDS:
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


def find_tree(pid: int, started_at: float, marker: str | None, known: set[psutil.Process]) -> set[psutil.Process]:
    """`known` are the members found earlier, which may have lost their parent since."""
    return set(filter(_alive, _tree(pid if _names_ours(pid, started_at) else None, marker, known)))


def _signal_tree(
    pid: int, started_at: float, marker: str | None, known: set[psutil.Process], signals: tuple[signal.Signals, ...]
) -> set[psutil.Process]:
    members = find_tree(pid, started_at, marker, known)
    if sys.platform == "win32" and _names_ours(pid, started_at):
        jobs.terminate(pid)
    for process in members:
        with suppress(psutil.Error):
            for number in signals:
                process.send_signal(number)
    return members


def _names_ours(pid: int, started_at: float) -> bool:
    """No process gets a pid that still names a session or a job, so without a holder that is the old one."""
    holder = _holder_of(pid)
    return _started(holder, started_at) if holder else is_of_this_boot(started_at)


def _others() -> Iterator[psutil.Process]:
    return filter(None, map(_holder_of, filter(_may_be_ours, set(psutil.pids()) - {0, os.getpid()})))


if sys.platform == "win32":
    from hostd.machine import jobs

    def _may_be_ours(pid: int) -> bool:
        return True

    _ROUNDS = (((signal.SIGTERM,), GRACE_SECONDS),)  # nothing can be asked to end there: psutil terminates it

    def _tree(leader: int | None, marker: str | None, known: set[psutil.Process]) -> set[psutil.Process]:
        enrolled = jobs.members(leader) - {leader} if leader else set()
        members: set[psutil.Process] = set()
        for process in _others():
            with suppress(psutil.Error, OSError):
                if process.pid in enrolled:
                    members.add(process)
                elif process in known or process.pid == leader or _carries(process, marker):
                    members |= {process, *process.children(recursive=True)}  # it sees through a parent's reused pid
        return {process for process in members if process.pid != os.getpid()}

    def _carries(process: psutil.Process, marker: str | None) -> bool:
        return bool(marker) and process.environ().get("ICODE_TOKEN") == marker

else:
    # Interactive shells ignore SIGTERM, and a stopped process acts on nothing until it continues.
    _ROUNDS = (((signal.SIGHUP, signal.SIGTERM, signal.SIGCONT), GRACE_SECONDS), ((signal.SIGKILL,), KILL_SECONDS))

    def _may_be_ours(pid: int) -> bool:
        """Spares a look at the kernel's threads, which are in no session. If we are in one, so is all that we start."""
        with suppress(OSError):
            return os.getsid(pid) != 0 or os.getsid(0) == 0
        return True

    def _tree(leader: int | None, marker: str | None, known: set[psutil.Process]) -> set[psutil.Process]:
        pending: list[psutil.Process] = []
        children: defaultdict[int, list[psutil.Process]] = defaultdict(list)
        for process in _others():
            with suppress(psutil.Error, OSError):
                children[process.ppid()].append(process)
                led = leader and leader in (process.pid, os.getsid(process.pid))
                if led or process in known or _carries(process, marker):
                    pending.append(process)
        members = set()
        while pending:
            members.add(process := pending.pop())
            pending += children.pop(process.pid, [])
        return members

    def _carries(process: psutil.Process, marker: str | None) -> bool:
        own = bool(marker) and process.uids().real == os.getuid()
        return own and process.environ().get("ICODE_TOKEN") == marker


def _holder_of(pid: int) -> psutil.Process | None:
    try:
        return psutil.Process(pid)
    except psutil.Error:
        return None


def _started(process: psutil.Process, at: float) -> bool:
    try:
        return abs(birth_of(process) - at) < START_TOLERANCE
    except psutil.Error:
        return False


def _alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
