"""Passes an agent's hook input to the host: `python -I -S hook.py SOCKET`.

It must never hurt the agent: whatever state the host is in, it reads all its input, prints nothing and succeeds at
once. It imports only built-in modules, since `json` and `socket` alone would nearly triple its run time.
"""

import _socket
import posix
import sys
import time

MAX_BYTES = 64 * 1024  # the fields that matter come first, and the core reads a JSON text that was cut short
SEND_SECONDS = 0.02

HELLO = b'{"type":"Hello","body":{"secret":"%s"}}\n'
REPORT = b'{"type":"Report","body":{"at":%f},"size":%d}\n'


def main() -> None:
    fired_at = time.time()
    kept = b""
    while chunk := posix.read(0, 1 << 20):
        kept += chunk[: MAX_BYTES - len(kept)]
    host = _socket.socket(_socket.AF_UNIX)
    host.settimeout(SEND_SECONDS)
    host.connect(sys.argv[1])
    host.sendall(HELLO % posix.environ[b"ICODE_TOKEN"] + REPORT % (fired_at, len(kept)) + kept)


if __name__ == "__main__":
    try:
        main()
    finally:
        posix._exit(0)
