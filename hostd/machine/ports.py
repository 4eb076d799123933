"""Finds a block of ports for a checkout."""

import errno
import socket
from collections.abc import Iterable
from pathlib import Path

from protocol.errors import IcodeError
from protocol.machine import PORTS_PER_BLOCK

PORTS = range(20000, 65530)  # above the defaults of development servers and databases
_LINUX_EPHEMERAL = Path("/proc/sys/net/ipv4/ip_local_port_range")
_USUAL_EPHEMERAL = range(49152, 65536)  # macOS and Windows

# The wildcard too, since on macOS a listener there does not keep anyone from binding to loopback.
_ADDRESSES = ((socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::1"), (socket.AF_INET, ""), (socket.AF_INET6, ""))


def find_block(taken: Iterable[int]) -> int:
    for block in candidates(taken, _ephemeral_ports()):
        if all(_is_free(port, *address) for port in block for address in _ADDRESSES):
            return block.start
    raise IcodeError(
        "NO_FREE_PORTS",
        f"No {PORTS_PER_BLOCK} consecutive ports from {PORTS.start} up are free.",
        "Remove some sessions, or end the programs that hold those ports.",
    )


def candidates(taken: Iterable[int], ephemeral: range) -> list[range]:
    """The kernel may give an ephemeral port to any connection, so those come last: some machines have no others."""
    given_out = {first + offset for first in taken for offset in range(PORTS_PER_BLOCK)}
    blocks = (range(first, first + PORTS_PER_BLOCK) for first in PORTS[::PORTS_PER_BLOCK])
    return sorted(
        filter(given_out.isdisjoint, blocks), key=lambda block: block[0] in ephemeral or block[-1] in ephemeral
    )


def _ephemeral_ports() -> range:
    try:
        first, last = map(int, _LINUX_EPHEMERAL.read_text().split())
    except OSError:
        return _USUAL_EPHEMERAL
    return range(first, last + 1)


def _is_free(port: int, family: socket.AddressFamily, host: str) -> bool:
    try:
        with socket.socket(family) as trial:
            trial.bind((host, port))
    except OSError as error:
        return error.errno in (errno.EAFNOSUPPORT, errno.EADDRNOTAVAIL)  # a machine without IPv6
    return True
