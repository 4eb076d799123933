"""Where a daemon listens: at the path of a Unix socket, or at `127.0.0.1:PORT`, since Python on Windows has none."""

import socket
import sys

LOOPBACK = "127.0.0.1"


def at_port(port: int) -> str:
    return f"{LOOPBACK}:{port}"


def port_of(address: str) -> int | None:
    """None for a path. No other host can be named."""
    host, _, port = address.partition(":")
    return int(port) if host == LOOPBACK and port.isdecimal() and len(port) <= 5 and int(port) < 2**16 else None


def connect(address: str, seconds: float) -> socket.socket:
    """A blocking socket with that timeout. Raises OSError."""
    if (port := port_of(address)) is not None:
        connection = socket.create_connection((LOOPBACK, port), seconds)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        return connection
    if sys.platform == "win32":
        raise FileNotFoundError(address)
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.settimeout(seconds)
        connection.connect(address)
    except OSError:
        connection.close()
        raise
    return connection


def listens(address: str) -> bool:
    try:
        connect(address, 1).close()
    except OSError:
        return False
    return True
