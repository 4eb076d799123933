"""python tether.py PID merged|apart PROGRAM…: runs the program, and ends their process group once it or the parent PID
is gone. With `merged`, its stderr goes to stdout.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress

if __name__ == "__main__":
    child = subprocess.Popen(sys.argv[3:], stderr=subprocess.STDOUT if sys.argv[2] == "merged" else None)
    while child.returncode is None:
        if os.getppid() != int(sys.argv[1]):
            os.killpg(0, signal.SIGKILL)
        with suppress(subprocess.TimeoutExpired):
            child.wait(0.5)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.killpg(0, signal.SIGTERM)
    sys.exit(child.returncode)
