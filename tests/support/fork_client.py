"""`fork_client.py FOLDER wait|detach PYTHON -P -m MODULE ARGS...` runs that command as a fork of its server."""

import marshal
import os
import socket
import sys

READ_AT_START = ("PYTHON", "LD_", "LC_")

folder, manner, *command = sys.argv[1:]
address = os.path.join(folder, command[3])
starts_alike = os.environ.get("LANG") == "C.UTF-8" and not any(name.startswith(READ_AT_START) for name in os.environ)
if not (starts_alike and os.path.exists(address)):
    sys.exit() if manner == "detach" and os.fork() else os.execv(command[0], command)

with socket.socket(socket.AF_UNIX) as server:
    server.connect(address)
    socket.send_fds(server, [b"."], [0, 1, 2, os.open(".", os.O_PATH)])
    server.sendall(marshal.dumps((command[4:], dict(os.environ), os.umask(0))))
    server.shutdown(socket.SHUT_WR)
    sys.exit(0 if manner == "detach" else int(server.recv(8)))
