"""A profile's one window as other processes see it, without Qt: a lock that it holds, and a file that it obeys."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import filelock
from attrs import asdict, frozen

from protocol.endpoint import make_private_folder, write_private
from protocol.errors import IcodeError
from protocol.profile import Profile

START_SECONDS = 60
CLOSE_SECONDS = 10
QUOTED_LINES = 6
NO_CACHES = {"QT_DISABLE_SHADER_DISK_CACHE": "1"}  # which would outlast a demo
LINUX_REMEDY = (
    "It needs a display and Qt's libraries. On Debian or Ubuntu, run: sudo apt install libegl1 libnss3 "
    "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0 libxkbfile1"
)


@frozen
class Call:
    """What the window is to do. With no link it closes."""

    link: str | None = None  # signs in, if the window needs that; it is a secret, so never an argument
    page: str | None = None  # None leaves it where it is


@frozen
class WindowHandle:
    profile: Profile

    @property
    def folder(self) -> Path:
        """For what it remembers."""
        return self.profile.home / "window"

    @property
    def inbox(self) -> Path:
        return self.profile.run / "window"

    def lock(self) -> filelock.BaseFileLock:
        return filelock.FileLock(self.profile.run / "window.lock", mode=0o600)

    def is_open(self) -> bool:
        try:
            with self.lock().acquire(blocking=False):
                return False
        except filelock.Timeout:
            return True

    def is_preferred(self) -> bool:
        """Whether it is open, or was opened more recently than a browser."""
        return self.is_open() or self._preference.exists()

    def forget_preference(self) -> None:
        self._preference.unlink(missing_ok=True)

    def show(self, link: str, page: str | None) -> subprocess.Popen[bytes] | None:
        """Opens it or brings it to the front, and returns once it has: with its process, if it started one."""
        self._send(Call(link, page))
        started, deadline = None, time.monotonic() + START_SECONDS
        while self._call.exists():
            if started is None and not self.is_open():  # asked each time, since it may have been about to close
                started = self._start()
            if started and started.poll():
                raise self._failure("could not open")
            if time.monotonic() > deadline:
                raise self._failure("does not answer")
            time.sleep(0.05)
        make_private_folder(self.folder)
        self._preference.touch()
        return started

    def wait_closed(self, started: subprocess.Popen[bytes] | None) -> None:
        """Raises if that process crashes. It takes its first call before it draws, which is where drivers fail."""
        if started and _is_crash(started.wait()):
            raise self._failure("has crashed", remedy="")
        with self.lock().acquire(poll_interval=0.25):
            pass

    def close(self) -> None:
        if self.is_open():
            self._send(Call())
            with suppress(filelock.Timeout), self.lock().acquire(timeout=CLOSE_SECONDS):
                pass

    def waiting_call(self) -> Call | None:
        try:
            return Call(**json.loads(self._call.read_bytes()))
        except FileNotFoundError:
            return None

    def take_call(self) -> Call | None:
        if call := self.waiting_call():
            self._call.unlink(missing_ok=True)
        return call

    @property
    def _call(self) -> Path:
        return self.inbox / "call.json"

    @property
    def _preference(self) -> Path:
        return self.folder / "preferred"

    @property
    def _log(self) -> Path:
        return self.profile.logs / "window.log"

    def _send(self, call: Call) -> None:
        make_private_folder(self.inbox)
        write_private(self._call, json.dumps(asdict(call)))

    def _start(self) -> subprocess.Popen[bytes]:
        make_private_folder(self.profile.logs)
        with self._log.open("wb") as log:
            command = [sys.executable, "-P", "-m", "ui.native", str(self.profile.home)]
            env = os.environ | (NO_CACHES if self.profile.is_demo else {})
            return subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd="/")

    def _failure(self, what: str, remedy: str = LINUX_REMEDY) -> IcodeError:
        self._call.unlink(missing_ok=True)
        said = self._log.read_text(errors="replace").split("\n") if self._log.exists() else []
        message = "\n".join([f"The window {what}; its log is {self._log}.", *[*filter(None, said)][-QUOTED_LINES:]])
        return IcodeError("WINDOW_FAILED", message, remedy if sys.platform == "linux" else "")


def _is_crash(status: int) -> bool:
    """Not a force quit or the desktop's end, after which nobody wants a browser."""
    if sys.platform == "win32":
        crashed = status >= 0xC0000000 and status != 0xC000013A  # the system's error codes, but for Ctrl-C's
    else:
        crashed = -status in (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGABRT, signal.SIGTRAP)
    return crashed
