"""Makes a daemon outlive whatever started it: the starter, its process tree, and its terminal.

A go-between starts it and exits, so that it is no child of its starter.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from typing import IO

if sys.platform == "win32":
    LISTEN_AGAIN: tuple[int, ...] = ()  # a port cannot be lost, as a socket's file can

    _GO_BETWEEN = "import subprocess, sys; subprocess.Popen(sys.argv[1:], stdin=0, stdout=1, stderr=2)"

    def start_detached(module: str, environment: Mapping[str, str], log: IO[bytes]) -> "subprocess.Popen[bytes]":
        """It gets a console of its own without a window. With none, each git that it runs would open one."""
        python = os.path.join(os.path.dirname(sys.executable), "python.exe")  # pythonw.exe would have no console

        def start(flags: int) -> "subprocess.Popen[bytes]":
            return subprocess.Popen(
                [python, "-I", "-S", "-c", _GO_BETWEEN, python, "-X", "utf8", "-P", "-m", module],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=os.path.dirname(python),
                env=environment,
                creationflags=subprocess.CREATE_NO_WINDOW | flags,
            )

        try:
            return start(subprocess.CREATE_BREAKAWAY_FROM_JOB)
        except PermissionError:  # the starter is in a job object that lets nothing leave
            return start(0)

    def settle_in() -> None:
        """A starter that ignores Ctrl-C passes that on, and it would reach every terminal."""
        import ctypes

        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)

else:
    LISTEN_AGAIN: tuple[int, ...] = (signal.SIGUSR1,)

    # The daemon does not fork itself: macOS ends a forked process that uses its frameworks, as notifications do.
    _GO_BETWEEN = "import os, sys; os.fork() or os.execv(sys.argv[1], sys.argv[1:])"

    def start_detached(module: str, environment: Mapping[str, str], log: IO[bytes]) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _GO_BETWEEN, sys.executable, "-P", "-m", module],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            cwd="/",
            env=environment,
            start_new_session=True,
        )

    def settle_in() -> None:
        """A blocked or ignored signal would be inherited by everything that this process starts."""
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        signal.signal(signal.SIGUSR1, lambda *_: None)
