"""How to run another of iCode's modules. It runs from /, since users' repositories have `ui` folders too."""

import os
import sys

from protocol.profile import Profile


def own_module(name: str) -> list[str]:
    return [sys.executable, "-P", "-m", name]


def own_environment() -> dict[str, str]:
    """Ours, with the paths in it made absolute."""
    moved = {name: path for name in ("ICODE_HOST_DIR", "ICODE_HOST_SOCKET") if (path := os.environ.get(name))}
    absolute = {name: os.path.abspath(os.path.expanduser(path)) for name, path in moved.items()}
    return {**os.environ, **absolute, "ICODE_HOME": str(Profile.current().home)}
