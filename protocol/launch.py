"""Starts a daemon on demand. Any number of clients may do so at once: the daemon's lock picks one."""

import json
import os
import subprocess
import threading
import time
from contextlib import suppress

from protocol.address import listens
from protocol.detaching import LISTEN_AGAIN, start_detached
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


def profile_unusable(error: OSError) -> IcodeError:
    remedy = "Set ICODE_HOME to a folder that you can write."
    return IcodeError("PROFILE_UNUSABLE", f"{error.filename}: {error.strerror}.", remedy)


def _listens(endpoint: Endpoint) -> bool:
    card = endpoint.read_card()
    return card is not None and listens(card.socket)


def _start(endpoint: Endpoint) -> str:
    """Runs the daemon, which reports on its first line of output whether it got the lock and could start."""
    environment = {**os.environ, "ICODE_HOME": str(endpoint.profile.home)}
    environment.pop("NICEGUI_STORAGE_PATH", None)  # the interface's own, which every agent's app would inherit
    for name in ("ICODE_HOST_DIR", "ICODE_HOST_SOCKET"):
        if environment.get(name):
            environment[name] = os.path.abspath(os.path.expanduser(environment[name]))
    try:
        make_private_folder(endpoint.log.parent)
        with endpoint.log.open("ab") as log:
            starter = start_detached(endpoint.module, environment, log)
    except OSError as error:
        raise profile_unusable(error) from None
    if (line := _first_line(starter)) is None:
        raise unreachable(endpoint.name, f"did not start in {START_SECONDS:.0f} s; its log is {endpoint.log}")
    report = json.loads(line or "null")
    if report is None:
        raise unreachable(endpoint.name, f"crashed while starting; its log is {endpoint.log}")
    if isinstance(report, dict):
        raise IcodeError.from_json(report)
    return str(report)


def _first_line(starter: "subprocess.Popen[bytes]") -> bytes | None:
    """None if it takes too long. In a thread, since Windows cannot wait for a pipe with a timeout."""
    lines = []

    def read() -> None:
        with starter:
            assert starter.stdout
            lines.append(starter.stdout.readline())

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    reader.join(START_SECONDS)
    return lines[0] if lines else None


def _ask_for_lost_socket(endpoint: Endpoint) -> None:
    """Logging out empties XDG_RUNTIME_DIR under a running daemon. SIGUSR1 makes it listen again."""
    card = endpoint.read_card()
    if card and not os.path.exists(card.socket) and endpoint.is_held_by(card.pid):
        with suppress(ProcessLookupError):
            for number in LISTEN_AGAIN:
                os.kill(card.pid, number)
