"""The files through which agents reach the host. Copies live in the profile, so moving iCode does not break them."""

import os
import shlex
import sys
from importlib import resources
from pathlib import Path

from protocol.endpoint import make_private_folder, write_private
from protocol.host import Helpers

if sys.platform == "win32":
    from hostd.terminal.windows_helpers import install_programs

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
    python = os.path.realpath(getattr(sys, "_base_executable", sys.executable))  # they need no virtual environment
    bridge = [python, "-I", "-S", str(folder / "bridge.py"), socket]
    plugin = str(folder / "opencode_plugin.js")
    if sys.platform == "win32":
        hook, windows = install_programs(bin_folder, python, _SOURCES["hook.py"])
        return Helpers(socket, f"{hook} {socket}", plugin, str(bin_folder), bridge, windows)
    write_private(bin_folder / "icode", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m ui.cli "$@"\n', 0o700)
    hook = shlex.join([python, "-I", "-S", str(folder / "hook.py"), socket])
    hook += " >/dev/null 2>&1 || cat >/dev/null"  # harmless even once Python or the profile is gone
    return Helpers(socket, hook, plugin, str(bin_folder), bridge)
