"""Runs a program to its end, with no terminal to prompt on and a deadline for all that it starts."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil
import trio
from attrs import frozen

from hostd.machine.birth import birth_of
from hostd.machine.children import Streams, child, read_rest
from hostd.machine.processes import end_tree

MAX_OUTPUT = 32 * 1024 * 1024
MAX_ERRORS = 16 * 1024
_CHUNK = 256 * 1024

Take = Callable[[bytes], Awaitable[None]]


@frozen
class Finished:
    code: int
    output: bytes
    errors: str  # the end of what it wrote to stderr
    truncated: bool  # it was ended because its output passed the limit


async def run_command(
    command: Sequence[str],
    variables: Mapping[str, str],
    *,
    seconds: float,
    folder: Path = Path("/"),
    stdin: bytes = b"",
    limit: int = MAX_OUTPUT,
    take: Take | None = None,
    merged: bool = False,
    tethered: bool = False,
) -> Finished:
    """Raises OSError if the program cannot start, and trio.TooSlowError at the deadline.

    It returns when the program exits, even if a background child still holds its output. But with `take`, which gets
    the output as it comes in place of the result, it waits for the end of that. `merged` puts stderr into the output.
    If `tethered`, all that it starts ends with it, or with our own process.
    """
    output = bytearray()
    # A file, because a git hook's background job would die of writing to a pipe that we have closed.
    with _file_for_errors() as errors, trio.fail_after(seconds):
        streams: Streams = subprocess.PIPE, subprocess.PIPE, subprocess.STDOUT if merged else errors
        async with child(command, variables, folder, streams, tethered=tethered) as process:
            assert process.stdin
            assert process.stdout
            try:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(_feed, process.stdin, stdin)
                    if take:
                        while chunk := await process.stdout.receive_some(_CHUNK):
                            await take(bytes(chunk))
                    else:
                        nursery.start_soon(_collect, process.stdout, output, limit, nursery.cancel_scope)
                    await process.wait()
                    nursery.cancel_scope.cancel()
                if len(output) <= limit:
                    output += await read_rest(process.stdout, limit + 1 - len(output))
            finally:
                with trio.CancelScope(shield=True):
                    code = await _finish(process)
                    await process.stdin.aclose()
                    await process.stdout.aclose()
        return Finished(code, bytes(output[:limit]), tail(errors), truncated=len(output) > limit)


def _file_for_errors() -> IO[bytes]:
    """In memory where that can be, or a program could not say that the disk is full."""
    if sys.platform == "linux":
        with suppress(AttributeError, OSError):  # a Python built against an old glibc lacks it, and so does WSL 1
            return open(os.memfd_create("errors"), "w+b")
    return tempfile.TemporaryFile()


async def _feed(stream: trio.abc.SendStream, data: bytes) -> None:
    async with stream:
        with suppress(trio.BrokenResourceError):
            await stream.send_all(data)


async def _collect(stream: trio.abc.ReceiveStream, output: bytearray, limit: int, run: trio.CancelScope) -> None:
    while chunk := await stream.receive_some(_CHUNK):
        output += chunk
        if len(output) > limit:
            run.cancel()


async def _finish(process: trio.Process) -> int:
    if process.poll() is None:
        with suppress(psutil.Error):
            await end_tree(process.pid, birth_of(psutil.Process(process.pid)))
    return await process.wait()


def tail(file: IO[bytes]) -> str:
    file.seek(max(0, os.fstat(file.fileno()).st_size - MAX_ERRORS))
    return file.read(MAX_ERRORS).decode(errors="replace").strip()
