"""One interface for each profile: its lock, its port, and the card by which a second `icode ui` finds it."""

import errno
import json
import os
import secrets
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock
from attrs import asdict, field, frozen

from protocol.endpoint import make_private_folder, write_private
from protocol.errors import IcodeError
from protocol.launch import START_SECONDS, profile_unusable
from protocol.profile import Profile
from ui.web.tickets import Tickets


@frozen
class Instance:
    port: int
    pid: int = field(factory=os.getpid)
    secret: str = field(factory=lambda: secrets.token_hex(32), repr=False)

    def sign_in_link(self, page: str = "/") -> str:
        return f"http://localhost:{self.port}{page}?ticket={Tickets(self.secret).issue(time.time())}"

    def publish(self, profile: Profile) -> None:
        write_private(_card(profile), json.dumps(asdict(self)))


@contextmanager
def claim(profile: Profile) -> Iterator[Instance | None]:
    """Gives the interface that is running already, or else None and the sole right to be it."""
    try:
        make_private_folder(profile.run)
    except OSError as error:
        raise profile_unusable(error) from None
    lock = filelock.FileLock(profile.run / "ui.lock", mode=0o600)
    deadline = time.monotonic() + START_SECONDS
    while not _acquire(lock):
        if running := _read_card(profile):
            yield running
            return
        if time.monotonic() > deadline:
            raise IcodeError(
                "UI_UNREACHABLE", "Another `icode ui` is running but does not listen.", "End it, and try again."
            )
    try:
        _card(profile).unlink(missing_ok=True)  # left by one that was killed
        yield None
    finally:
        _card(profile).unlink(missing_ok=True)
        lock.release()


def browser_key(profile: Profile) -> str:
    """What signed-in browsers hold. It outlasts restarts; deleting its file signs them out at the next start."""
    path = profile.run / "ui.key"
    with suppress(FileNotFoundError):
        if key := path.read_text(encoding="utf-8").strip():
            return key
    write_private(path, key := secrets.token_hex(32))
    return key


def listen(port: int) -> list[socket.socket]:
    """On both loopback addresses: a server that took the other one would answer as `localhost` and read the key."""
    listeners: list[socket.socket] = []
    try:
        listeners.append(socket.create_server(("127.0.0.1", port)))
        listeners.append(socket.create_server(("::1", listeners[0].getsockname()[1]), family=socket.AF_INET6))
    except OSError as error:
        if listeners and error.errno != errno.EADDRINUSE:
            return listeners  # this machine has no IPv6
        for listener in listeners:
            listener.close()
        remedy = "Choose another with --port, or for good with `icode config set ui.port N`."
        if error.errno == errno.EADDRINUSE:
            raise IcodeError("PORT_IN_USE", f"Another program listens on port {port}.", remedy) from None
        raise IcodeError("PORT_UNUSABLE", f"Port {port}: {os.strerror(error.errno or 0)}.", remedy) from None
    return listeners


def _card(profile: Profile) -> Path:
    return profile.run / "ui.json"


def _read_card(profile: Profile) -> Instance | None:
    try:
        return Instance(**json.loads(_card(profile).read_bytes()))
    except FileNotFoundError:
        return None


def _acquire(lock: filelock.BaseFileLock) -> bool:
    try:
        lock.acquire(timeout=0.1)
    except filelock.Timeout:
        return False
    except OSError as error:
        raise profile_unusable(error) from None
    return True
