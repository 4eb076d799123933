"""The first Python on a guest. It is sent as text, so it has the standard library only.

    guest  {"python": [3, 11, 2], ...}               what it is, and what it has installed
    core   {"key": "...", "size": N, "sha256": ...}  the build that it must have, then N bytes of it unless N is 0
    guest  {"home": "..."}                           from the relay, which this becomes
Either of the guest's lines may be {"error": "..."} instead.
"""

import hashlib
import io
import json
import os
import platform
import shutil
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path
from typing import Any

assert sys.platform != "win32"  # a guest is POSIX


def arrive(profile: str) -> None:
    home = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "icode-guest", profile)
    program = home / "program"  # always this path, which a running host has put into its agents' commands
    stamp, python = program / "key", program / "bin/python"
    _say({"installed": stamp.read_text() if stamp.exists() and python.exists() else None, "system": describe()})
    if not (line := sys.stdin.buffer.readline()):
        return
    order = json.loads(line)
    if order["size"]:
        archive = sys.stdin.buffer.read(order["size"])
        if hashlib.sha256(archive).hexdigest() != order["sha256"]:
            raise ValueError("What arrived does not have the checksum of what was sent")
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        _install(archive, order["key"], program)
    os.chdir("/")
    inherited = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")}
    os.execve(python, [str(python), "-P", "-m", "wsl_relay"], inherited | {"ICODE_HOME": str(home)})


def describe() -> dict[str, Any]:
    return {
        "python": list(sys.version_info[:3]),
        "executable": os.path.realpath(sys.executable),
        "threaded": bool(sysconfig.get_config_var("Py_GIL_DISABLED")),
        "platform": sys.platform,
        "machine": platform.machine(),
        "glibc": (platform.libc_ver()[1] if platform.libc_ver()[0] == "glibc" else ""),
        "macos": platform.mac_ver()[0],
    }


def _install(archive: bytes, key: str, program: Path) -> None:
    """A failure leaves the earlier one. An environment without pip needs no ensurepip, which Debian leaves out."""
    new, old = program.with_suffix(".new"), program.with_suffix(".old")
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)
    venv.create(new, symlinks=True)
    zipfile.ZipFile(io.BytesIO(archive)).extractall(sysconfig.get_path("purelib", "venv", {"base": str(new)}))
    os.sync()  # or after a power cut the key might vouch for empty files
    (new / "key").write_text(key)
    if program.exists():
        program.rename(old)
    new.rename(program)
    shutil.rmtree(old, ignore_errors=True)


def _say(message: dict[str, Any]) -> None:
    print(json.dumps(message), flush=True)


if __name__ == "__main__":
    try:
        arrive(sys.argv[1])
    except (OSError, ValueError) as error:
        _say({"error": str(error)})
