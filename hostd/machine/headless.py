"""Runs an agent once, with no terminal, by default in a folder that holds nothing of the user's."""

import tempfile
from contextlib import ExitStack
from pathlib import Path

import trio

from hostd.machine.commands import Take, run_command
from hostd.machine.decoy import decoy
from protocol.errors import IcodeError
from protocol.machine import DECOY, SCRATCH, Environment, Printed, Ran, RunHeadless
from protocol.server import Emit

MAX_OUTPUT = 2 * 2**20
MAX_FOLLOWED = 64 * 2**20  # each token of a streamed answer comes in an envelope of its own


async def run_headless(request: RunHeadless, environment: Environment, take: Take | None = None) -> Ran:
    with ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="icode-", ignore_cleanup_errors=True))
        url, asked = stack.enter_context(decoy()) if any(DECOY in word for word in request.command) else ("", [])
        for name, text in request.files.items():
            await trio.Path(scratch, name).write_text(text, encoding="utf-8")
        await trio.Path(folder := request.folder or scratch).mkdir(mode=0o700, parents=True, exist_ok=True)
        command = [word.replace(SCRATCH, scratch).replace(DECOY, url) for word in request.command]
        variables = {name: value.replace(SCRATCH, scratch) for name, value in request.variables.items()}
        try:
            finished = await run_command(
                command,
                environment.variables | variables | {"PWD": folder},  # OpenCode goes by that
                seconds=request.seconds,
                folder=Path(folder),
                stdin=request.stdin.encode(errors="replace"),
                limit=MAX_OUTPUT,
                take=take,
                merged=take is not None,
                tethered=True,
            )
        except trio.TooSlowError:
            message = f"{Path(request.command[0]).name} did not answer in {request.seconds:g} s."
            raise IcodeError("HARNESS_TIMEOUT", message, "Check your connection, and try again.") from None
        except OSError as error:
            message = f"{Path(request.command[0]).name} could not be started: {error.strerror}."
            raise IcodeError("HARNESS_FAILED", message, "Check the harness's command.") from None
    return Ran(finished.code, finished.output.decode(errors="replace"), finished.errors, asked)


async def follow_headless(request: RunHeadless, environment: Environment, emit: Emit[Printed | Ran]) -> None:
    unended, total = bytearray(), 0

    async def take(data: bytes) -> None:
        nonlocal total
        ended, newline, rest = data.rpartition(b"\n")
        if newline:
            await emit(Printed((unended + ended).decode(errors="replace").split("\n")))
            unended.clear()
        unended.extend(rest)
        if (total := total + len(data)) > MAX_FOLLOWED or len(unended) > MAX_OUTPUT:
            flooded.cancel()

    with trio.CancelScope() as flooded:
        ran = await run_headless(request, environment, take)
        await take(b"\n")
        return await emit(ran)
    message = f"{Path(request.command[0]).name} printed far more than an answer, and was ended."
    raise IcodeError("HARNESS_FAILED", message, "Try again.")
