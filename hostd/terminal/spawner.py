"""A small single-threaded process that starts the host's programs with ptyprocess, and reaps them.

The host cannot do so itself: ptyprocess forks, which is unsafe beside threads, and it blocks while doing so.

Standard input is a socket to the host. Each JSON line from the host gets one back, {"pid", "started_at"} together
with the PTY's descriptor, or {"error"}. Each exit adds a line {"exited", "code"}.
"""

import json
import os
import resource
import select
import shutil
import signal
import socket
import sys
import termios
from contextlib import suppress
from functools import partial
from typing import Any

import psutil
from ptyprocess import PtyProcess

from hostd.machine.birth import birth_of

assert sys.platform != "win32"

IUTF8 = 0x4000  # the same on Linux and macOS; termios names it only from Python 3.13
FILE_LIMITS = resource.getrlimit(resource.RLIMIT_NOFILE)
FEW_FILES = 64  # ptyprocess closes every possible descriptor in the child, which takes 45 ms at a limit of 20,000


def main() -> None:
    host = socket.socket(fileno=0)
    resource.setrlimit(resource.RLIMIT_NOFILE, (FEW_FILES, FILE_LIMITS[1]))
    alarm, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)  # both ends stay open, since a child can end as we exit
    signal.signal(signal.SIGCHLD, lambda *_: None)
    requests = host.makefile("rb")  # the host waits for each answer, so no second line can hide in this buffer
    with suppress(ConnectionError):
        while True:
            if host.fileno() not in select.select([host.fileno(), alarm], [], [])[0]:
                os.read(alarm, 4096)
            elif line := requests.readline():
                _start(host, json.loads(line))
            else:
                return
            _reap(host)


def _start(host: socket.socket, request: dict[str, Any]) -> None:
    name, *arguments = request["argv"]
    spawner = os.getpid()
    try:
        if not os.path.isdir(request["cwd"]):
            raise FileNotFoundError(f"the folder {request['cwd']} does not exist")
        program = shutil.which(
            os.path.join(request["cwd"], name) if "/" in name else name, path=request["env"].get("PATH")
        )
        if program is None:
            raise FileNotFoundError("there is no such program")
        child = PtyProcess.spawn(
            [program, *arguments],
            env=request["env"],
            dimensions=(request["rows"], request["columns"]),
            preexec_fn=partial(_prepare_child, request["cwd"]),
        )
    except Exception as error:
        if os.getpid() != spawner:  # ptyprocess lets some errors surface in the forked copy
            os._exit(127)
        _tell(host, {"error": str(error)})
        return
    _tell(host, {"pid": child.pid, "started_at": birth_of(psutil.Process(child.pid))}, child.fd)
    # Its own close(), which garbage collection calls too, sleeps and then kills the child.
    child.fileobj.close()
    child.closed = True


def _prepare_child(cwd: str) -> None:
    """Runs between fork and exec. ptyprocess reports errors from here, unlike those of its own `cwd`."""
    os.chdir(cwd)
    resource.setrlimit(resource.RLIMIT_NOFILE, FILE_LIMITS)
    for number in signal.valid_signals():
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    modes = termios.tcgetattr(0)
    modes[0] |= IUTF8
    termios.tcsetattr(0, termios.TCSANOW, modes)


def _reap(host: socket.socket) -> None:
    with suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            code = os.waitstatus_to_exitcode(ended[1])
            _tell(host, {"exited": ended[0], "code": code if code >= 0 else 128 - code})


def _tell(host: socket.socket, news: dict[str, Any], descriptor: int | None = None) -> None:
    line = json.dumps(news).encode() + b"\n"
    sent = 0 if descriptor is None else socket.send_fds(host, [line], [descriptor])
    host.sendall(line[sent:])


if __name__ == "__main__":
    main()
