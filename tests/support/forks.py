"""Starts iCode's processes as forks of ones that have done their imports, which are most of what a test would cost.

A fork is a real process that runs the module's own `__main__`, with its caller's environment, folder and streams.
"""

import atexit
import ctypes
import gc
import marshal
import os
import pkgutil
import runpy
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from cattrs import StructureHandlerNotFoundError

# Each module, and what it would import later on.
SERVED = {
    "actors": ["actors.agent_tools.server", "dulwich.repo"],
    "hostd.terminal": [],
    "ui.cli": ["ui.cli.commands", "protocol.launch"],
    "ui.web": ["ui.web.server", "protocol.launch", "uvicorn.protocols.websockets.wsproto_impl"],
}
MARK, MARK_SIZE = "FORKED_FOR", 400


class Forks:
    def __init__(self, folder):
        self._client = [sys.executable, "-I", "-S", str(Path(__file__).with_name("fork_client.py")), str(folder)]

    def command(self, command):
        """Its exit status is the fork's, but its process id is not."""
        is_ours = command[:3] == [sys.executable, "-P", "-m"]
        return [*self._client, "wait", *command] if is_ours else command

    def for_daemons(self):
        go_between = f"import os, sys; os.execv(sys.executable, {[*self._client, 'detach']!r} + sys.argv[1:])"
        return patch("protocol.detaching._GO_BETWEEN", go_between)


@contextmanager
def fork_servers():
    """They end with their input, so also when the test run is killed."""
    with tempfile.TemporaryDirectory(prefix="icode-forks-", dir="/tmp") as folder, ExitStack() as servers:
        variables = {"HOME": folder, "LANG": "C.UTF-8", "NICEGUI_STORAGE_PATH": folder, MARK: " " * MARK_SIZE}
        for module in SERVED:
            with socket.create_server(f"{folder}/{module}", family=socket.AF_UNIX) as listener:
                # A daemon is known by how its command line ends.
                command = [sys.executable, "-P", __file__, str(listener.fileno()), "-m", module]
                pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
                options = {"env": variables, "cwd": "/", "pass_fds": [listener.fileno()], "start_new_session": True}
                servers.enter_context(subprocess.Popen(command, **pipes, **options))
        yield Forks(folder)


def _serve(listener, module):
    """Returns only in a fork, with the connection that asked for it."""
    signal.signal(signal.SIGCHLD, _reap)
    prepared = False
    while 0 not in select.select([0, listener], [], [])[0]:
        if not prepared:
            prepared = True
            with suppress(Exception):  # the fork will meet it again, and report it where the test looks
                _import_all(module)
            Forks(Path(listener.getsockname()).parent).for_daemons().start()
            gc.freeze()
        caller, _ = listener.accept()
        if os.fork() == 0:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            listener.close()
            return caller
        caller.close()
    os._exit(0)


def _reap(*_):
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _import_all(module):
    for name in [f"{module}.__main__", *SERVED[module]]:
        for inner in pkgutil.iter_modules(getattr(import_module(name), "__path__", [])):
            import_module(f"{name}.{inner.name}")
    del sys.modules[f"{module}.__main__"]
    _compile_converters()


def _compile_converters():
    from protocol.messages import Request, Subscription, answer_type, converter

    for kind in Request.__subclasses__() + Subscription.__subclasses__():
        for each in kind, answer_type(kind):
            with suppress(StructureHandlerNotFoundError, TypeError):
                converter.get_structure_hook(each)
                converter.get_unstructure_hook(each)


def _report_exit(caller):
    """Returns only in a child, whose exit status goes to the caller."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        with suppress(OSError):
            caller.sendall(b"%d" % (status if status >= 0 else 128 - status))
        os._exit(0)


def _take_over(caller):
    _, (*streams, folder), *_ = socket.recv_fds(caller, 1, 4)
    with caller, caller.makefile("rb") as request:
        sys.argv[1:], variables, umask = marshal.loads(request.read())
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.fchdir(folder)
    os.close(folder)
    os.umask(umask)
    os.setsid()
    # The sandbox finds its processes by the environment that they started with, which only a write in place changes.
    getenv = ctypes.CDLL(None).getenv
    getenv.restype = ctypes.c_void_p
    homes = os.fsencode(f"{variables.get('HOME')} {variables.get('ICODE_HOME')}")
    ctypes.memmove(getenv(MARK.encode()), homes, min(len(homes), MARK_SIZE))
    os.environ.clear()
    os.environ.update(variables)
    time.tzset()
    tempfile.tempdir = None


def _run(module):
    """It ends as Python would, but leaves the modules standing: taking them down would copy each shared page."""
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
        sys.exit(0)
    except SystemExit as ending:
        if isinstance(status := ending.code or 0, int):
            threading._shutdown()
            atexit._run_exitfuncs()
            with suppress(OSError, ValueError):
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(status)
        raise


if __name__ == "__main__":
    descriptor, _, served = sys.argv[1:]
    connection = _serve(socket.socket(fileno=int(descriptor)), served)
    _report_exit(connection)
    _take_over(connection)
    _run(served)
