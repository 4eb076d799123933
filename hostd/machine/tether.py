"""python tether.py PID PROGRAM…: runs the program, and ends their process group once it or the parent PID is gone."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

assert sys.platform != "win32"  # a job object does this there

if __name__ == "__main__":
    child = subprocess.Popen(sys.argv[2:])
    while child.returncode is None:
        if os.getppid() != int(sys.argv[1]):
            os.killpg(0, signal.SIGKILL)
        with suppress(subprocess.TimeoutExpired):
            child.wait(0.5)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.killpg(0, signal.SIGTERM)
    sys.exit(child.returncode)
