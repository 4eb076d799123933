"""Opening the control room, and stopping the daemons."""

import os
import signal
import subprocess
import sys
import time
from typing import NoReturn

import click

from protocol.client import Client, connect_core
from protocol.endpoint import Endpoint
from protocol.errors import IcodeError, Unreachable, unreachable
from protocol.profile import Profile
from protocol.projects import AddProject
from protocol.system import StopCore
from ui.cli import output
from ui.cli.arguments import absolute
from ui.cli.command import Command
from ui.cli.core import ask, require_person
from ui.cli.spawning import own_environment, own_module

END_SECONDS = 60


@click.command(cls=Command)
@click.argument("path", required=False, type=click.Path(readable=False))
@click.option("--native", is_flag=True, help="In a window of its own, not in the browser.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="By default the ui.port setting.")
@click.option("--no-open", is_flag=True, help="Only print the sign-in link.")
@click.option("--home", type=click.Path(readable=False), metavar="DIR", help="The profile, in place of ICODE_HOME.")
def ui(path: str | None, native: bool, port: int | None, no_open: bool, home: str | None) -> None:
    """Open the control room in the browser, or in a window of its own.

    It stays in the foreground; agents keep running when it ends. PATH is added as a project, which trusts it for
    agents.
    """
    require_person("ui")
    command = _interface(native, port, no_open)
    if home:
        os.environ["ICODE_HOME"] = home
    if path:
        ask(AddProject(absolute(path)))
    _become(command, own_environment())


@click.command(cls=Command)
@click.option("--native", is_flag=True, help="In a window of its own, not in the browser.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="By default a free one.")
@click.option("--no-open", is_flag=True, help="Only print the sign-in link.")
def demo(native: bool, port: int, no_open: bool) -> None:
    """Look around in a throwaway profile, where scripted agents are at work.

    It needs no agent and no account, and touches nothing of yours. Ctrl-C ends it, and deletes all that it made.
    """
    require_person("demo")
    flags = ["--json"] if output.mode.json else []
    _become([*own_module("actors.demo"), *flags, "--", *_interface(native, port, no_open)], dict(os.environ))


def _interface(native: bool, port: int | None, no_open: bool) -> list[str]:
    if native and no_open:
        raise click.UsageError("--native opens a window, so it cannot go with --no-open.")
    command = own_module("ui.web") + ([] if port is None else ["--port", str(port)])
    flags = {"--native": native, "--no-open": no_open, "--json": output.mode.json}
    return [*command, *(flag for flag, given in flags.items() if given)]


def _become(command: list[str], environment: dict[str, str]) -> NoReturn:
    os.chdir("/")
    if sys.platform == "win32":  # exec there does not wait, and does not quote
        signal.signal(signal.SIGINT, lambda *_: None)  # it gets Ctrl-C too, and `call` would kill it as it closes
        sys.exit(subprocess.call(command, env=environment))
    os.execve(command[0], command, environment)


@click.command(cls=Command)
@click.option("--all", "everything", is_flag=True, help="Also end the terminal host and all its sessions.")
def stop(everything: bool) -> None:
    """Stop the core. Agents keep running."""
    pid = None
    try:
        # Only a core can stop the host in good order, so --all starts one.
        client = connect_core(start=everything)
    except Unreachable as error:
        if everything or error.code != "CORE_UNREACHABLE" or error.details.get("hung"):
            raise
        words = "The core was not running."
    except IcodeError as error:
        if not error.code.startswith(("DB_", "DISK_FULL")):
            raise
        _stop_host()
        words = "Stopped the host and all sessions. The core cannot start: see `icode diag`."
    else:
        with client, output.progress("Stopping"):
            missed = client.call(StopCore(everything))
            client.wait_closed()
            _wait_for_end(client.welcome.pid)
        if missed:
            message = f"The rest has stopped, but sessions may still run on {', '.join(missed)}, which did not answer."
            raise IcodeError("TARGET_UNREACHABLE", message, "Run this again once it does.", targets=missed)
        pid = client.welcome.pid
        words = (
            "Stopped the core, the host and all sessions." if everything else "Stopped the core. Agents keep running."
        )
    output.answer({"stopped": pid is not None, "pid": pid, "all": everything}, lambda _: output.say(words))


def _wait_for_end(pid: int) -> None:
    """The core closes its connections before its database, which the person may be about to copy."""
    core, deadline = Endpoint.core(Profile.current()), time.monotonic() + END_SECONDS
    while core.is_held_by(pid):
        if time.monotonic() > deadline:
            raise unreachable("core", f"was told to stop, but still runs after {END_SECONDS} s")
        time.sleep(0.02)


def _stop_host() -> None:
    from protocol.host import StopHost

    try:
        with Client.connect(Endpoint.host(Profile.current()), start=False) as host:
            host.call(StopHost())
            host.wait_closed()
    except Unreachable as error:
        if error.details.get("hung"):
            raise
