"""Passes an agent's hook input to the host: `python -I -S hook.py ADDRESS`. `hook.py say NAME` prints a variable.

It must never hurt the agent: whatever state the host is in, it reads all its input, prints nothing and succeeds at
once. It imports only built-in modules, since `json` and `socket` alone would nearly triple its run time.
"""

import _socket
import sys
import time

system = __import__("nt" if sys.platform == "win32" else "posix")  # what `os` is made of

MAX_BYTES = 64 * 1024  # the fields that matter come first, and the core reads a JSON text that was cut short
SEND_SECONDS = 0.02

HELLO = b'{"type":"Hello","body":{"secret":"%s"}}\n'
REPORT = b'{"type":"Report","body":{"at":%f},"size":%d}\n'


def main() -> None:
    fired_at = time.time()
    kept = b""
    while chunk := sys.stdin.buffer.read(1 << 20):
        kept += chunk[: MAX_BYTES - len(kept)]
    if sys.argv[1] == "say":
        sys.stdout.buffer.write(variable(sys.argv[2]))
        sys.stdout.buffer.flush()
        return
    host = connect(sys.argv[1])
    host.sendall(HELLO % variable("ICODE_TOKEN") + REPORT % (fired_at, len(kept)) + kept)
    host.close()  # Windows resets a connection that is open at exit, and the host would lose what it has not read


def variable(name: str) -> bytes:
    return bytes(system.environ[name].encode() if sys.platform == "win32" else system.environ[name.encode()])


def connect(address: str) -> _socket.socket:
    name, _, port = address.partition(":")
    if sys.platform == "win32" or name == "127.0.0.1":
        host = _socket.socket()
        host.settimeout(SEND_SECONDS)
        host.connect((name.encode(), int(port)))  # as text, the name would load the IDNA codec
    else:
        host = _socket.socket(_socket.AF_UNIX)
        host.setsockopt(_socket.SOL_SOCKET, _socket.SO_SNDBUF, 2 * MAX_BYTES)  # macOS's 8 KiB would wait for the host
        host.settimeout(SEND_SECONDS)
        host.connect(address)
    return host


if __name__ == "__main__":
    try:
        main()
    finally:
        system._exit(0)
