"""The programs that reach a guest, wsl.exe and the person's own ssh, and the guests that they know."""

import re
import shutil
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import trio
from attrs import frozen

from protocol.errors import IcodeError
from protocol.targets import is_target

LISTING_SECONDS = 5
# Nobody could answer a prompt, and a forwarding from the person's config would open a port. As the master of
# a shared connection, ours would take the person's own logins down with it.
_SSH_OPTIONS = (
    "BatchMode=yes",
    "ClearAllForwardings=yes",
    "RemoteCommand=none",
    "ConnectTimeout=15",
    "ControlMaster=no",
)
# Trying these again by itself would help nothing, and may get the person locked out.
_REFUSALS = re.compile("Permission denied|Host key verification failed|Too many authentication|WSL_E_DISTRO_NOT_FOUND")
_HOSTS = re.compile(r"^[ \t]*host[ \t=]+([^#\n]+)", re.IGNORECASE | re.MULTILINE)
_DOCKERS_OWN = ("docker-desktop", "docker-desktop-data")


@frozen
class Launcher:
    command: list[str]  # that runs `sh` on the guest, with our pipes as its input and output
    variables: dict[str, str]
    encoding: str  # of its own messages
    remedy: str


def launcher_for(target: str, variables: Mapping[str, str], *, alone: bool = False) -> Launcher:
    """Unless it is to be `alone`, ssh uses a connection that the person has opened for sharing."""
    kind, _, name = target.partition(":")
    if kind == "wsl":
        command = [_program("wsl.exe", variables), "-d", name, "--exec", "sh"]
        return Launcher(command, _for_wsl(variables), "utf-16-le", f"Check that `wsl.exe -d {name}` opens a shell.")
    options = [word for option in (*_SSH_OPTIONS, *["ControlPath=none"] * alone) for word in ("-o", option)]
    command = [_program("ssh", variables), "-T", *options, "--", name, "sh"]
    return Launcher(command, dict(variables), "utf-8", f"Check that `ssh {name}` logs in without asking anything.")


def is_refusal(message: str) -> bool:
    return bool(_REFUSALS.search(message))


async def list_distros(variables: Mapping[str, str]) -> list[str]:
    """None where there is no WSL. Without a distro wsl.exe fails, and prints advice."""
    with suppress(IcodeError, OSError, subprocess.CalledProcessError), trio.move_on_after(LISTING_SECONDS):
        listed = await trio.run_process(
            [_program("wsl.exe", variables), "--list", "--quiet"],
            env=_for_wsl(variables),
            capture_stdout=True,
            capture_stderr=True,
        )
        names = listed.stdout.decode("utf-16-le", "replace").split()
        return [name for name in names if is_target(f"wsl:{name}") and name not in _DOCKERS_OWN]
    return []


async def list_ssh_hosts() -> list[str]:
    """Those that the person's config names outright. Only a convenience: any other may be typed."""
    with suppress(OSError):
        config = await trio.Path(Path.home(), ".ssh", "config").read_text("utf-8-sig", "replace")
        return [name for line in _HOSTS.findall(config) for name in line.split() if is_target(f"ssh:{name}")]
    return []


def _program(name: str, variables: Mapping[str, str]) -> str:
    if path := shutil.which(name, path=variables.get("PATH", "")):
        return path
    remedy = "WSL targets take Windows with WSL." if name == "wsl.exe" else "Install OpenSSH's client."
    raise IcodeError("LAUNCHER_MISSING", f"{name} is not on your PATH.", remedy)


def _for_wsl(variables: Mapping[str, str]) -> dict[str, str]:
    """With WSL_UTF8, some versions would print UTF-8."""
    return {name: value for name, value in variables.items() if name != "WSL_UTF8"}
