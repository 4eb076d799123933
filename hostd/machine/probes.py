"""Finds a program and its version. Only a real look can say that it is missing."""

import os
import re
import shutil
import sys
from collections.abc import Sequence

import trio

from hostd.machine import shims
from hostd.machine.commands import run_command
from protocol.machine import Environment, Probe

VERSION_SECONDS = 20.0

_VERSION = re.compile(r"(?<!\d)\d+(?:\.\d+)+(?:-[0-9A-Za-z]+(?:\.[0-9A-Za-z]+)*)?")


async def find_program(program: str, environment: Environment, mode: int = os.X_OK) -> str | None:
    if sys.platform == "win32":
        return await trio.to_thread.run_sync(lambda: shims.find(os.path.expanduser(program), environment.variables))
    # A relative entry would name a different folder in each checkout.
    path = os.pathsep.join(filter(os.path.isabs, os.get_exec_path(environment.variables)))
    return await trio.to_thread.run_sync(lambda: shutil.which(os.path.expanduser(program), mode, path))


async def probe(program: str, version_arguments: Sequence[str], environment: Environment) -> Probe:
    if path := await find_program(program, environment):
        return (
            await _ask_version(path, version_arguments, environment) if version_arguments else Probe("available", path)
        )
    if path := await find_program(program, environment, os.F_OK):
        return Probe("failed", path, problem=f"{path} is not executable.")
    if environment.problem:
        return Probe("failed", problem=f"{environment.problem} So `{program}` could not be looked for on its PATH.")
    return Probe("missing", problem=f"`{program}` is not on your login shell's PATH.")


def version_in(text: str) -> str | None:
    return found[0] if (found := _VERSION.search(text)) else None


async def _ask_version(path: str, arguments: Sequence[str], environment: Environment) -> Probe:
    command = [path, *arguments]
    try:
        finished = await run_command(command, environment.variables, seconds=VERSION_SECONDS, limit=64 * 1024)
    except trio.TooSlowError:
        why = f"gave no answer in {VERSION_SECONDS:g} s."
    except OSError as error:
        why = f"could not be run: {error.strerror}."
    else:
        if finished.code == 0:
            said = f"{finished.output.decode(errors='replace')}\n{finished.errors}"
            return Probe("available", path, version_in(said))
        why = f"failed with exit code {finished.code}. {finished.errors[-500:]}".strip()
    return Probe("failed", path, problem=f"`{' '.join(command)}` {why}")
