"""Runs an agent once, with no terminal, in a folder that holds nothing of the user's."""

import os
import sys
import tempfile
from pathlib import Path

import trio

from hostd.machine.commands import run_command
from protocol.errors import IcodeError
from protocol.machine import SCRATCH, Environment, Ran, RunHeadless

MAX_OUTPUT = 2 * 2**20


async def run_headless(request: RunHeadless, environment: Environment) -> Ran:
    tethered = [sys.executable, "-I", str(Path(__file__).with_name("tether.py")), str(os.getpid()), *request.command]
    with tempfile.TemporaryDirectory(prefix="icode-", ignore_cleanup_errors=True) as folder:
        for name, text in request.files.items():
            await trio.Path(folder, name).write_text(text, encoding="utf-8")
        try:
            finished = await run_command(
                [word.replace(SCRATCH, folder) for word in tethered],
                environment.variables | request.variables,
                seconds=request.seconds,
                folder=Path(folder),
                stdin=request.stdin.encode(errors="replace"),
                limit=MAX_OUTPUT,
            )
        except trio.TooSlowError:
            message = f"{Path(request.command[0]).name} did not answer in {request.seconds:g} s."
            raise IcodeError("HARNESS_TIMEOUT", message, "Check your connection, and try again.") from None
    return Ran(finished.code, finished.output.decode(errors="replace"), finished.errors)
