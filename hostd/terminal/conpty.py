"""The Windows back end: pywinpty's low-level pseudoconsole, whose calls block and speak text."""

import codecs
import logging
import os
import subprocess
import time
from contextlib import suppress

import psutil
import trio
from winpty import PTY, Backend, WinptyError

from hostd.machine import shims
from hostd.machine.jobs import Job
from hostd.terminal.backend import spawn_failed
from protocol.host import Spawn

MAX_UNREAD = 64 * 1024
QUIET_SECONDS = 0.5  # after the exit; a child that outlives the program can keep the output from ending
# ConPTY asks for this as it starts. A Windows terminal that is attached would obey, and send keys that we cannot read.
WIN32_INPUT_MODE = "\x1b[?9001h"

log = logging.getLogger(__name__)


class ConPty:
    def __init__(self, request: Spawn) -> None:
        """It blocks, and raises OSError or WinptyError."""
        if not os.path.isdir(request.cwd):
            raise FileNotFoundError(0, f"the folder {request.cwd} does not exist")
        (program, *arguments), variables = shims.resolve(request.argv, request.env, request.cwd)
        block = "".join(f"{name}={value}\0" for name, value in sorted(variables.items()))
        console = PTY(request.columns, request.rows, backend=Backend.ConPTY)
        console.spawn(program, cmdline=subprocess.list2cmdline(arguments) or None, cwd=request.cwd, env=block)
        self.pid: int = console.pid
        self._job = Job(self.pid, tethered=True)  # it stays open after the exit, for what the program has left running
        self.started_at = time.time()
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            self.started_at = process.create_time()
            for early in process.children(recursive=True):  # pywinpty cannot start a program suspended
                self._job.enrol(early.pid)
        self._console: PTY | None = console
        self._unread = bytearray()
        self._received = 0
        self._ended = trio.Event()
        self._pumping = trio.CancelScope()
        self._reader, self._pump = trio.lowlevel.ParkingLot(), trio.lowlevel.ParkingLot()
        self._keys = codecs.getincrementaldecoder("utf-8")("replace")
        self._threads = trio.CapacityLimiter(3)  # to read, write and wait. The shared 40 would last for 13 terminals

    async def pump(self) -> None:
        """Fetches output until it ends or the terminal is closed."""
        with self._pumping, suppress(WinptyError):  # which is one way in which it tells of the end
            while self._console:
                read = self._console.read
                if text := await trio.to_thread.run_sync(read, True, limiter=self._threads, abandon_on_cancel=True):
                    self._unread += text.replace(WIN32_INPUT_MODE, "").encode(errors="replace")
                    self._received += 1
                    self._reader.unpark_all()
                    while len(self._unread) >= MAX_UNREAD:
                        await self._pump.park()
                elif self._console and not self._console.iseof():
                    await trio.sleep(0.01)
                else:
                    break
        self._ended.set()
        self._reader.unpark_all()

    async def wait_readable(self) -> None:
        await trio.lowlevel.checkpoint()
        while not (self._unread or self._ended.is_set()):
            await self._reader.park()

    def read(self, limit: int) -> bytes | None:
        data = bytes(self._unread[:limit])
        del self._unread[:limit]
        self._pump.unpark_all()
        return data if data or not self._ended.is_set() else None

    async def write(self, data: bytes) -> int:
        """A character that is cut in two waits for its rest."""
        if self._console and (text := self._keys.decode(data)):
            try:
                await trio.to_thread.run_sync(self._console.write, text, limiter=self._threads, abandon_on_cancel=True)
            except WinptyError as error:
                log.warning("input for process %d was dropped: %s", self.pid, str(error))
        return len(data)

    def resize(self, columns: int, rows: int) -> None:
        if self._console:
            with suppress(WinptyError):  # the program has just exited
                self._console.set_size(columns, rows)

    def foreground(self) -> int | None:
        return None

    def longest_line(self) -> int | None:
        return None

    async def wait(self) -> int | None:
        """Only once the output is in: unlike a PTY, the library holds any amount of it."""
        code = await trio.to_thread.run_sync(self._job.wait, limiter=self._threads, abandon_on_cancel=True)
        while not self._ended.is_set():
            before, paused = self._received, bool(self._pump)
            with trio.move_on_after(QUIET_SECONDS):
                await self._ended.wait()
            if self._received == before and not paused:
                break
        return code

    def close(self) -> None:
        """The pseudoconsole goes with the last reference to it, which a blocked read would hold."""
        self._pumping.cancel()
        if self._console:
            with suppress(WinptyError):  # no read was under way
                self._console.cancel_io()
        self._console = None


class ConPtyBackend:
    def __init__(self, nursery: trio.Nursery) -> None:
        self._nursery = nursery

    async def spawn(self, request: Spawn) -> ConPty:
        try:
            pty = await trio.to_thread.run_sync(ConPty, request)
        except (OSError, WinptyError) as error:
            raise spawn_failed(request, str(getattr(error, "strerror", error)).rstrip(".\r\n")) from None
        self._nursery.start_soon(pty.pump)
        return pty


async def open_backend(nursery: trio.Nursery) -> ConPtyBackend:
    return ConPtyBackend(nursery)
