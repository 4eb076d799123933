"""Asks the user's interactive login shell for its environment, since that is where version managers put programs."""

import os
import shlex
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import trio

from hostd.machine import windows_login
from hostd.machine.commands import run_command
from hostd.machine.variables import scrub_inherited, with_inherited_path, without_circumstances
from protocol.machine import Environment

SHELL_SECONDS = 10.0

# Many rc files return early on a dumb terminal. The second variable lets one skip what is slow or needs a person.
_WHILE_ASKING = {"TERM": "xterm-256color", "ICODE_RESOLVING_ENVIRONMENT": "1"}

# The env of older macOS has no -0. And an app gets no locale there, for which Python puts in UTF-8.
_PRINT = 'import os, sys; sys.stdout.buffer.write(bytes(1).join(map(b"=".join, os.environb.items())))'
PYTHON_PRINTER = (sys.executable, "-I", "-S", "-c", _PRINT)
PRINTER = PYTHON_PRINTER if sys.platform == "darwin" else ("/usr/bin/env", "-0")


async def read_environment() -> Environment:
    inherited = scrub_inherited(os.environ, sys.prefix if sys.prefix != sys.base_prefix else None)
    if sys.platform == "win32":
        return await windows_login.read_environment(inherited)
    shell = _login_shell()
    try:
        login = await _ask(shell, inherited)
    except trio.TooSlowError:
        why = f"did not finish starting in {SHELL_SECONDS:g} s"
    except OSError as error:
        why = f"could not be run ({error.strerror})"
    else:
        if login:
            return Environment(with_inherited_path(without_circumstances(login), inherited), shell, None)
        why = "exited before it gave its environment"
    return Environment(inherited, shell, f"Your login shell, {shell}, {why}.")


def _login_shell() -> str:
    if sys.platform != "win32":
        import pwd

        with suppress(KeyError):  # a container's user may have no passwd entry
            if shell := os.environ.get("SHELL") or pwd.getpwuid(os.getuid()).pw_shell:
                return shell
    return "/bin/sh"


async def _ask(shell: str, inherited: dict[str, str]) -> dict[str, str]:
    # The C shells take -l only as their sole argument.
    flags = ["-i"] if Path(shell).name in ("csh", "tcsh") else ["-i", "-l"]
    with tempfile.TemporaryDirectory(prefix="icode-") as scratch:
        # Through a file, so that nothing that the rc files print can mix with it.
        dump = trio.Path(scratch, "environment")
        command = [shell, *flags, "-c", f"{shlex.join(PRINTER)} > {shlex.quote(str(dump))}"]
        await run_command(command, inherited | _WHILE_ASKING, seconds=SHELL_SECONDS)
        entries = os.fsdecode(await dump.read_bytes()).split("\0") if await dump.exists() else []
    return dict(entry.split("=", 1) for entry in entries if "=" in entry)
