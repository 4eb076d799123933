"""The machines that hold projects: `local`, `wsl:DISTRO` and `ssh:HOST`."""

import re
from typing import Literal

from attrs import frozen

from protocol.errors import IcodeError
from protocol.messages import Request, Subscription

LOCAL = "local"
# Each name becomes an argument of wsl.exe or ssh, so none begins with a dash or holds what a shell would act on.
_NAME = re.compile(r"local|wsl:\w[\w.-]{0,99}|ssh:(\w[\w.@-]{0,99}@)?\w[\w.-]{0,252}", re.ASCII)
_WSL_PATH = re.compile(r"[\\/]{2}wsl(?:\$|\.localhost)[\\/]+([^\\/]+)(.*)", re.IGNORECASE | re.DOTALL)


def is_target(name: object) -> bool:
    return isinstance(name, str) and bool(_NAME.fullmatch(name))


def checked_target(name: str) -> str:
    """WSL ignores the case of a distro's name, so one spelling stands for all."""
    if not is_target(name):
        remedy = "Give local, wsl:DISTRO or ssh:HOST. A port or an IPv6 address belongs in your ssh config."
        raise IcodeError("UNKNOWN_TARGET", f"There is no target {name[:100]!r}.", remedy)
    return name.lower() if name.startswith("wsl:") else name


def is_wsl_path(path: str) -> bool:
    return bool(_WSL_PATH.fullmatch(path))


def placed(target: str, path: str) -> tuple[str, str]:
    r"""The target and its own path. One that begins with \\wsl$ or \\wsl.localhost names its target itself."""
    if not (found := _WSL_PATH.fullmatch(path)):
        return checked_target(target), path
    distro = checked_target(f"wsl:{found[1]}")
    if checked_target(target) not in (LOCAL, distro):
        raise IcodeError("BAD_VALUE", f"That path is on {distro}, not on {target}.", "Leave the target out.")
    return distro, found[2].replace("\\", "/") or "/"


def spelled_like(typed: str, path: str) -> str:
    r"""A guest's path in the form that the person has typed another in, which may be that with \\wsl$."""
    found = _WSL_PATH.fullmatch(typed)
    return typed[: found.end(1)] + path.replace("/", typed[0]) if found else path


@frozen
class TargetInfo:
    name: str
    # "idle": nothing has needed it. "unreachable": iCode keeps trying. "failed": it waits for the person.
    state: Literal["idle", "connecting", "connected", "unreachable", "failed"]
    detail: str = ""  # what it is doing or what is wrong, and else its system
    projects: int = 0
    slots: int | None = None  # the most that its tasks hold at once
    folder: str | None = None  # that holds iCode's files there


@frozen
class ListTargets(Request[list[TargetInfo]]):
    """`local`, those that have been used, the WSL distros, and the hosts of the ssh config. It connects to none."""


@frozen
class ConnectTarget(Subscription[TargetInfo]):
    """Tries at once, and installs iCode there if need be. It tells each step, and ends connected or in an error."""

    target: str


@frozen
class SetTargetSlots(Request[TargetInfo]):
    target: str
    slots: str  # as typed; empty for no limit of its own
