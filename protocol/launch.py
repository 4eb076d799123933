"""Starts a daemon on demand. Any number of clients may do so at once: the daemon's lock picks one."""

import json
import os
import select
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

from protocol.endpoint import Endpoint, make_private_folder
from protocol.errors import IcodeError, unreachable

START_SECONDS = 30.0
READY = "ready"
ALREADY_RUNNING = "already running"


def ensure_running(endpoint: Endpoint) -> None:
    """Blocks until the daemon listens, or raises the error that kept it from starting."""
    deadline = time.monotonic() + START_SECONDS
    while not _listens(endpoint):
        if time.monotonic() > deadline:
            raise unreachable(endpoint.name, f"holds its lock but does not listen; its log is {endpoint.log}")
        if _start(endpoint) == ALREADY_RUNNING:
            _ask_for_lost_socket(endpoint)
            time.sleep(0.1)


def _listens(endpoint: Endpoint) -> bool:
    card = endpoint.read_card()
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(1)
        return card is not None and probe.connect_ex(card.socket) == 0


def _start(endpoint: Endpoint) -> str:
    """Runs the daemon, which reports on its first line of output whether it got the lock and could start."""
    environment = {**os.environ, "ICODE_HOME": str(endpoint.profile.home)}
    for name in ("ICODE_HOST_DIR", "ICODE_HOST_SOCKET"):
        if environment.get(name):
            environment[name] = os.path.abspath(os.path.expanduser(environment[name]))
    try:
        make_private_folder(endpoint.log.parent)
        with endpoint.log.open("ab") as log:
            starter = subprocess.Popen(
                [sys.executable, "-P", "-m", endpoint.module],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd="/",
                env=environment,
                start_new_session=True,
            )
    except OSError as error:
        raise IcodeError(
            "PROFILE_UNUSABLE", f"{error.filename}: {error.strerror}.", "Set ICODE_HOME to a folder that you can write."
        ) from None
    with starter:
        assert starter.stdout
        if not select.select([starter.stdout], [], [], START_SECONDS)[0]:
            raise unreachable(endpoint.name, f"did not start in {START_SECONDS:.0f} s; its log is {endpoint.log}")
        report = json.loads(starter.stdout.readline() or "null")
    if report is None:
        raise unreachable(endpoint.name, f"crashed while starting; its log is {endpoint.log}")
    if isinstance(report, dict):
        raise IcodeError.from_json(report)
    return str(report)


def _ask_for_lost_socket(endpoint: Endpoint) -> None:
    """Logging out empties XDG_RUNTIME_DIR under a running daemon. SIGUSR1 makes it listen again."""
    card = endpoint.read_card()
    if card and not os.path.exists(card.socket) and endpoint.is_held_by(card.pid):
        with suppress(ProcessLookupError):
            os.kill(card.pid, signal.SIGUSR1)
