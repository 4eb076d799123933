"""Windows job objects. What a member starts is a member too, and stays one when its parent has exited.

Each is named after its first process, so that any of iCode's processes can find it, as they would a POSIX session.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import cast

import pywintypes
import win32api
import win32con
import win32event
import win32job
import win32process

ENDED = 1  # the exit code of a process that iCode ends

_TO_ENROL = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE
_TO_AWAIT = win32con.SYNCHRONIZE | win32con.PROCESS_QUERY_LIMITED_INFORMATION


class Job:
    """It lasts until it is closed or collected, and for that long no other process gets the first one's pid."""

    def __init__(self, pid: int, *, tethered: bool) -> None:
        """If `tethered`, the members end with it, even when our own process is killed. Raises OSError."""
        with _as_os_error():
            self._process = win32api.OpenProcess(_TO_ENROL | _TO_AWAIT, False, pid)
            self._job = cast(int, win32job.CreateJobObject(None, _name(pid)))  # its stub says None
            if tethered:
                kind = win32job.JobObjectExtendedLimitInformation
                limits = win32job.QueryInformationJobObject(self._job, kind)
                limits["BasicLimitInformation"]["LimitFlags"] |= win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
                win32job.SetInformationJobObject(self._job, kind, limits)
        self.enrol(pid)

    def enrol(self, pid: int) -> None:
        with suppress(pywintypes.error):  # it has exited already
            win32job.AssignProcessToJobObject(self._job, win32api.OpenProcess(_TO_ENROL, False, pid))

    def wait(self) -> int:
        """Blocks until the first process has exited, and gives its exit code."""
        win32event.WaitForSingleObject(self._process, win32event.INFINITE)
        return win32process.GetExitCodeProcess(self._process) & 0xFFFFFFFF

    def close(self) -> None:
        win32api.CloseHandle(self._job)
        win32api.CloseHandle(self._process)


def members(pid: int) -> set[int]:
    with suppress(pywintypes.error):  # there is no such job
        job = _open(pid, win32job.JOB_OBJECT_QUERY)
        return set(win32job.QueryInformationJobObject(job, win32job.JobObjectBasicProcessIdList))
    return set()


def terminate(pid: int) -> None:
    with suppress(pywintypes.error):
        win32job.TerminateJobObject(_open(pid, win32job.JOB_OBJECT_TERMINATE), ENDED)


def _open(pid: int, access: int) -> int:
    return cast(int, win32job.OpenJobObject(access, False, _name(pid)))


def _name(pid: int) -> str:
    return f"icode-job-{pid}"


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except pywintypes.error as error:
        raise OSError(0, error.strerror) from None
