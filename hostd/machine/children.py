"""Starts a program with no terminal, apart from us, so that all that it starts can be found and ended."""

import os
import sys
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from typing import IO

import trio

Stream = int | IO[bytes]
Streams = tuple[Stream, Stream, Stream]

if sys.platform == "win32":
    import psutil
    import win32con

    from hostd.machine import shims
    from hostd.machine.jobs import Job

    READY_SECONDS = 0.1

    @asynccontextmanager
    async def child(
        command: Sequence[str], variables: Mapping[str, str], folder: Path, streams: Streams, *, tethered: bool = False
    ) -> AsyncIterator[trio.Process]:
        argv, variables = await trio.to_thread.run_sync(shims.resolve, command, variables, str(folder))
        stdin, stdout, stderr = streams
        flags = win32con.CREATE_SUSPENDED  # so that it starts nothing before it is in its job
        process = await trio.lowlevel.open_process(
            argv, stdin=stdin, stdout=stdout, stderr=stderr, cwd=folder, env=variables, creationflags=flags
        )
        try:
            job = Job(process.pid, tethered=tethered)
            psutil.Process(process.pid).resume()
        except BaseException:
            process.kill()
            raise
        with closing(job):
            yield process

    async def read_rest(pipe: trio.abc.ReceiveStream, limit: int) -> bytes:
        """A read that has its data is not undone by the deadline, and one read takes all that a pipe holds."""
        with trio.move_on_after(READY_SECONDS):
            return bytes(await pipe.receive_some(min(limit, 2**18)))
        return b""

else:

    @asynccontextmanager
    async def child(
        command: Sequence[str], variables: Mapping[str, str], folder: Path, streams: Streams, *, tethered: bool = False
    ) -> AsyncIterator[trio.Process]:
        """Raises OSError if it cannot start. If `tethered`, it and what it starts end when our process does."""
        if tethered:
            command = [sys.executable, "-I", str(Path(__file__).with_name("tether.py")), str(os.getpid()), *command]
        stdin, stdout, stderr = streams
        yield await trio.lowlevel.open_process(
            command, stdin=stdin, stdout=stdout, stderr=stderr, cwd=folder, env=variables, start_new_session=True
        )

    async def read_rest(pipe: trio.abc.ReceiveStream, limit: int) -> bytes:
        """What the program left in the pipe, which a background child of its may hold open for ever."""
        assert isinstance(pipe, trio.lowlevel.FdStream)
        rest = b""
        with suppress(BlockingIOError):
            while len(rest) < limit and (piece := os.read(pipe.fileno(), 2**18)):
                rest += piece
        return rest
