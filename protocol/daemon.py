"""The life of a detached process: take the lock, start, listen, tell the starter, and stop on a signal."""

import json
import logging
import logging.handlers
import os
import secrets
import shutil
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import filelock
import trio

from protocol import VERSION
from protocol.address import LOOPBACK, at_port
from protocol.detaching import LISTEN_AGAIN, settle_in
from protocol.endpoint import Card, Endpoint, make_private_folder
from protocol.errors import IcodeError
from protocol.launch import ALREADY_RUNNING, READY
from protocol.messages import Welcome
from protocol.privacy import require_private
from protocol.server import Handlers, explain, serve
from protocol.sharing import patiently

log = logging.getLogger(__name__)


class Daemon:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.address = ""
        self._socket: Path | None = None
        self._secret = secrets.token_hex(32)
        self._welcome = Welcome(os.getpid(), VERSION, datetime.now(UTC))
        self._stopping = trio.Event()

    def is_secret(self, offered: str) -> bool:
        return offered.isascii() and secrets.compare_digest(offered, self._secret)

    def stop(self) -> None:
        self._stopping.set()

    async def serve(self, admit: Callable[[str], Handlers | None]) -> None:
        """Serves clients until `stop`, SIGTERM or SIGINT."""
        with trio.open_signal_receiver(signal.SIGTERM, signal.SIGINT, *LISTEN_AGAIN) as signals:
            async with trio.open_nursery() as nursery:

                async def listen() -> None:
                    converse = partial(serve, welcome=self._welcome, admit=admit)
                    await nursery.start(trio.serve_listeners, converse, [await self._bind()])

                async def obey_signals() -> None:
                    async for number in signals:
                        if number not in LISTEN_AGAIN:
                            self.stop()
                        elif self._socket and not self._socket.exists():
                            try:
                                await listen()
                            except (IcodeError, OSError):
                                log.exception("could not replace the lost socket")

                await listen()
                _tell_starter(READY)
                nursery.start_soon(obey_signals)
                await self._stopping.wait()
                for path in filter(None, (self.endpoint.card, self._socket)):
                    with suppress(FileNotFoundError):
                        patiently(path.unlink)
                await trio.sleep(0.05)  # lets the answer to the stop request out
                nursery.cancel_scope.cancel()

    async def _bind(self) -> trio.SocketListener:
        if sys.platform == "win32" or os.environ.get("ICODE_TRANSPORT") == "tcp":
            (listener,) = await trio.open_tcp_listeners(0, host=LOOPBACK)
            self.address = at_port(listener.socket.getsockname()[1])
        else:
            self._socket = self.endpoint.prepare_socket()
            self.address = str(self._socket)
            bound = trio.socket.socket(trio.socket.AF_UNIX)
            await bound.bind(self.address)
            self._socket.chmod(0o600)
            require_private(self._socket, 0o600)
            bound.listen(1024)
            listener = trio.SocketListener(bound)
        self.endpoint.write_card(Card(self.address, self._secret, os.getpid()))
        return listener


def run_daemon(endpoint: Endpoint, main: Callable[[Daemon], Awaitable[None]]) -> None:
    """The entry point of the core and of the host."""
    settle_in()
    try:
        make_private_folder(endpoint.folder, ours=endpoint.folder == endpoint.profile.run)
        with filelock.FileLock(endpoint.lock, blocking=False, mode=0o600):
            _log_to(endpoint.log)
            log.info("%s %s started as process %d", endpoint.name, VERSION, os.getpid())
            trio.run(main, Daemon(endpoint))
    except filelock.Timeout:
        _tell_starter(ALREADY_RUNNING)
    except Exception as error:
        _tell_starter(explain(error).to_json())
        sys.exit(1)


def _tell_starter(report: object) -> None:
    with suppress(OSError):  # it may have given up
        os.write(1, json.dumps(report).encode() + b"\n")
    os.dup2(2, 1)


def _log_to(path: Path) -> None:
    handler = logging.handlers.RotatingFileHandler(path, maxBytes=2_000_000, backupCount=1, encoding="utf-8")
    handler.rotator = _copy_and_empty
    if sys.platform == "win32":  # where a file that is inherited no longer appends
        with path.open("ab") as appending:
            os.dup2(appending.fileno(), 2)
    logging.basicConfig(level=logging.INFO, handlers=[handler], format="%(asctime)s %(levelname)s %(name)s %(message)s")


def _copy_and_empty(log: str, backup: str) -> None:
    """It is our stderr too, which would follow a rename, and on Windows forbids one."""
    shutil.copyfile(log, backup)
    os.truncate(log, 0)
