"""Makes a demo's folder, and ends all that belongs to one: its own at the end, and at the start any that was killed."""

import json
import os
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock
import psutil

from actors.demo.home import Home
from hostd.machine.birth import birth_of
from hostd.machine.processes import runs
from protocol.endpoint import Endpoint, make_private_folder

PREFIX = "icode-demo-"
CLOSING_SECONDS = 12  # for the interface, which waits for its window
KILLING_SECONDS = 5
CORE = ["-m", "actors"]


@contextmanager
def new_home() -> Iterator[Home]:
    home = Home(Path(tempfile.mkdtemp(prefix=PREFIX)).resolve())
    lock = _lock(home)
    try:
        lock.acquire()  # before the mark, by which another demo would know it for a leftover
        make_private_folder(home.profile.home)
        home.profile.demo_mark.touch()
        yield home
    finally:
        _clear(home, lock)


def clear_leftovers() -> None:
    for path in Path(tempfile.gettempdir()).resolve().glob(f"{PREFIX}*"):
        home = Home(path)
        with suppress(OSError):  # filelock's Timeout is one: that demo is running
            if _is_own_folder(path) and home.profile.is_demo:
                lock = _lock(home)
                lock.acquire(blocking=False)
                _clear(home, lock)


def note_interface(home: Home, pid: int) -> None:
    _interface_card(home).write_text(json.dumps([pid, birth_of(psutil.Process(pid))]))


def _clear(home: Home, lock: filelock.BaseFileLock) -> None:
    _close_interface(home)
    # Nothing here is worth an orderly stop. It looks again, for what was forked meanwhile.
    deadline = time.monotonic() + KILLING_SECONDS
    while (found := _residents(home)) and time.monotonic() < deadline:
        for process in found:
            with suppress(psutil.Error):
                process.kill()
        time.sleep(0.05)
    for endpoint in (Endpoint(name, "", home.profile, home.profile.run) for name in ("core", "host")):
        if card := endpoint.read_card():  # a socket whose path would be too long lies outside
            with suppress(OSError):
                Path(card.socket).unlink()
                Path(card.socket).parent.rmdir()
    lock.release()
    if sys.platform == "win32":  # where git's objects, being read-only, could not be deleted
        for path in home.path.rglob("*"):
            with suppress(OSError):
                path.chmod(stat.S_IWRITE)
    shutil.rmtree(home.path, ignore_errors=True)


def _close_interface(home: Home) -> None:
    """Not its children: one of them may be the person's browser."""
    with suppress(FileNotFoundError, ValueError, psutil.Error):
        pid, started_at = json.loads(_interface_card(home).read_text())
        for end in (psutil.Process.terminate, psutil.Process.kill):
            if runs(pid, started_at):
                end(psutil.Process(pid))
            deadline = time.monotonic() + CLOSING_SECONDS
            while runs(pid, started_at) and time.monotonic() < deadline:
                time.sleep(0.05)


def _residents(home: Home) -> list[psutil.Process]:
    """The core, whoever started it, and whatever has the demo's home for its own, with their descendants."""
    found = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            variables = process.environ()
            is_core = variables.get("ICODE_HOME") == str(home.profile.home) and process.cmdline()[-2:] == CORE
            if process.pid != os.getpid() and (is_core or variables.get("HOME") == str(home.path)):
                found |= {process, *process.children(recursive=True)}
    return list(found)


def _is_own_folder(path: Path) -> bool:
    status = path.lstat()
    return stat.S_ISDIR(status.st_mode) and (sys.platform == "win32" or status.st_uid == os.getuid())


def _lock(home: Home) -> filelock.BaseFileLock:
    return filelock.FileLock(home.path / "demo.lock", mode=0o600)


def _interface_card(home: Home) -> Path:
    return home.path / "interface.json"
