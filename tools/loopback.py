"""Runs a command in a network namespace of its own, where loopback is the only interface."""

import os
import socket
import struct
import sys
from pathlib import Path

from bootstrap import become, succeeds

SIOCSIFFLAGS = 0x8914
IFF_UP = 1


def isolating_prefix() -> list[str | Path]:
    """The words to put before a command; none where this system gives us no namespace."""
    if sys.platform != "linux":
        return []
    raise_loopback: list[str | Path] = [sys.executable, "-E", Path(__file__)]
    as_root: list[str | Path] = ["unshare", "--net", *raise_loopback]
    # Raising loopback takes root of a user namespace. The command runs in a second one, under the person's own ids.
    as_user: list[str | Path] = ["unshare", "--map-root-user", "--net", *raise_loopback]
    as_user += ["unshare", f"--map-user={os.getuid()}", f"--map-group={os.getgid()}"]
    return next((prefix for prefix in (as_root, as_user) if succeeds(*prefix, "true")), [])


if sys.platform == "linux" and __name__ == "__main__":
    import fcntl

    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    become(*sys.argv[1:])
