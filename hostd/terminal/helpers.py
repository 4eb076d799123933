"""The files through which agents reach the host. Copies live in the profile, so moving iCode does not break them."""

import os
import shlex
import sys
from importlib import resources
from pathlib import Path

from protocol.endpoint import make_private_folder, write_private
from protocol.host import Helpers

_SOURCES = {
    name: resources.files("hostd").joinpath(name).read_text("utf-8")
    for name in ("hook.py", "bridge.py", "opencode_plugin.js")
}


def install_helpers(folder: Path, socket: str) -> Helpers:
    bin_folder = folder / "bin"
    make_private_folder(folder)
    make_private_folder(bin_folder)
    for name, source in _SOURCES.items():
        write_private(folder / name, source)
    write_private(bin_folder / "icode", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m ui.cli "$@"\n', 0o700)
    python = os.path.realpath(sys.executable)  # they need nothing from the virtual environment
    hook = shlex.join([python, "-I", "-S", str(folder / "hook.py"), socket])
    return Helpers(
        socket=socket,
        hook_command=f"{hook} >/dev/null 2>&1 || cat >/dev/null",  # harmless even once Python or the profile is gone
        opencode_plugin=str(folder / "opencode_plugin.js"),
        bin=str(bin_folder),
        bridge=[python, "-I", "-S", str(folder / "bridge.py"), socket],
    )
