"""The POSIX back end: PTYs that the spawner process opens and hands over."""

import array
import fcntl
import json
import logging
import os
import resource
import socket
import struct
import sys
import termios
from collections import deque
from contextlib import suppress
from typing import Any

import trio

from hostd.machine.processes import runs
from hostd.terminal.backend import spawn_failed
from protocol.framing import FrameReader
from protocol.host import Spawn
from protocol.messages import to_json

assert sys.platform != "win32"

OPEN_FILES = 8192  # macOS starts a process with 256, and every PTY and client takes one
CANONICAL_LINE = 4095 if sys.platform == "linux" else 1023  # the kernel silently drops the rest

log = logging.getLogger(__name__)


class PosixPty:
    def __init__(self, descriptor: int, pid: int, started_at: float) -> None:
        self.pid = pid
        self.started_at = started_at
        self._descriptor = descriptor
        self._reaped = trio.Event()
        self._exit_code: int | None = None
        os.set_blocking(descriptor, False)
        os.set_inheritable(descriptor, False)

    async def wait_readable(self) -> None:
        await trio.lowlevel.wait_readable(self._descriptor)

    def read(self, limit: int) -> bytes | None:
        pieces = []
        try:
            while limit and (piece := os.read(self._descriptor, limit)):
                pieces.append(piece)
                limit -= len(piece)
        except BlockingIOError:
            return b"".join(pieces)
        except OSError:  # EIO is Linux's end of file
            pass
        return b"".join(pieces) or None

    async def write(self, data: bytes) -> int:
        while True:
            try:
                return os.write(self._descriptor, data)
            except BlockingIOError:
                await trio.lowlevel.wait_writable(self._descriptor)
            except OSError:  # nobody is left to read it
                return len(data)

    def resize(self, columns: int, rows: int) -> None:
        fcntl.ioctl(self._descriptor, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def foreground(self) -> int | None:
        try:
            return os.tcgetpgrp(self._descriptor) or None
        except OSError:
            return None

    def longest_line(self) -> int | None:
        return CANONICAL_LINE if termios.tcgetattr(self._descriptor)[3] & termios.ICANON else None

    async def wait(self) -> int | None:
        await self._reaped.wait()
        while self._exit_code is None and runs(self.pid, self.started_at):  # noqa: ASYNC110 - its reaper died
            await trio.sleep(1)
        return self._exit_code

    def close(self) -> None:
        os.close(self._descriptor)

    def reaped(self, exit_code: int | None) -> None:
        self._exit_code = exit_code
        self._reaped.set()


class PosixBackend:
    def __init__(self, nursery: trio.Nursery) -> None:
        self._nursery = nursery
        self._turn = trio.Lock()
        self._spawner: _Spawner | None = None

    async def start(self) -> "_Spawner":
        """The host calls this at once, so that nothing has to be loaded after iCode's files were replaced."""
        if self._spawner is None or self._spawner.gone:
            self._spawner = _Spawner()
            await self._nursery.start(self._spawner.run)
        return self._spawner

    async def spawn(self, request: Spawn) -> PosixPty:
        async with self._turn:
            return await (await self.start()).spawn(request)


async def open_backend(nursery: trio.Nursery) -> PosixBackend:
    backend = PosixBackend(nursery)
    await backend.start()  # first, so that sessions keep the user's own limit
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, OPEN_FILES), hard))
    return backend


class _Spawner:
    def __init__(self) -> None:
        self.gone = False
        self._socket, self._theirs = trio.socket.socketpair()
        self._children: dict[int, PosixPty] = {}
        self._descriptors: deque[int] = deque()
        self._answer, self._answers = trio.open_memory_channel[PosixPty | str](1)  # one request at a time

    async def spawn(self, request: Spawn) -> PosixPty:
        answer: PosixPty | str = "the process that starts programs has died"
        with suppress(trio.BrokenResourceError, trio.ClosedResourceError, trio.EndOfChannel):
            await trio.SocketStream(self._socket).send_all(json.dumps(to_json(request)).encode() + b"\n")
            answer = await self._answers.receive()
        if isinstance(answer, str):
            raise spawn_failed(request, answer)
        return answer

    async def run(self, task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED) -> None:
        with self._theirs:
            os.set_blocking(self._theirs.fileno(), True)
            command = [sys.executable, "-P", "-m", "hostd.terminal.spawner"]
            process = await trio.lowlevel.open_process(command, stdin=self._theirs.fileno(), stdout=sys.stderr)
        task_status.started()
        with self._socket, self._answer, suppress(ConnectionError):
            await self._listen()
        log.warning("the spawner died; the exit codes of its %d programs will be unknown", len(self._children))
        self.gone = True
        for child in self._children.values():
            child.reaped(None)
        await process.wait()

    async def _listen(self) -> None:
        lines = FrameReader()
        while True:
            data, attached, _, _ = await self._socket.recvmsg(65536, socket.CMSG_SPACE(4))
            if not data:
                return
            for _, _, descriptors in attached:
                self._descriptors.extend(array.array("i", descriptors))
            lines.feed(data)
            while line := lines.next():
                self._take(line.header)

    def _take(self, news: dict[str, Any]) -> None:
        if "exited" in news:
            if child := self._children.pop(news["exited"], None):
                child.reaped(news["code"])
        elif "pid" in news and self._descriptors:
            child = self._children[news["pid"]] = PosixPty(self._descriptors.popleft(), **news)
            self._answer.send_nowait(child)
        else:
            self._answer.send_nowait(news.get("error", "the host has too many open files"))
