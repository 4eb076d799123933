"""python tether.py PID PROGRAM…: runs the program, and ends their process group once the parent PID is gone."""

import os
import signal
import subprocess
import sys

if __name__ == "__main__":
    child = subprocess.Popen(sys.argv[2:])
    while os.getppid() == int(sys.argv[1]):
        try:
            sys.exit(child.wait(0.5))
        except subprocess.TimeoutExpired:
            continue
    os.killpg(0, signal.SIGKILL)
