"""The packages that the window needs, which are too large to install for everyone."""

import shlex
import subprocess
import sys
from importlib import metadata

from packaging.requirements import Requirement

from protocol.errors import IcodeError


def require_extra() -> None:
    """The remedy names the packages and not `icode[native]`, which pip might look for in an index."""
    declared = map(Requirement, metadata.requires("icode") or [])
    missing = [f'"{each.name}{each.specifier}"' for each in declared if _is_native(each) and not _is_met(each)]
    if missing:
        python = (subprocess.list2cmdline if sys.platform == "win32" else shlex.join)([sys.executable])
        raise IcodeError(
            "WINDOW_NOT_INSTALLED",
            "The window needs iCode's `native` extra, which is not installed.",
            f"To install it, run: {python} -m pip install {' '.join(missing)}",
        )


def _is_native(requirement: Requirement) -> bool:
    marker = requirement.marker
    return bool(marker and marker.evaluate({"extra": "native"}) and not marker.evaluate({"extra": ""}))


def _is_met(requirement: Requirement) -> bool:
    try:
        return metadata.version(requirement.name) in requirement.specifier
    except metadata.PackageNotFoundError:
        return False
