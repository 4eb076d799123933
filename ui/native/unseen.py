"""What the Windows shortcut runs with pythonw: `icode ARGS` in a console that has no window.

Under pythonw itself iCode would have no standard streams, and each git that it starts would flash a console.
"""

import subprocess
import sys
from pathlib import Path

if sys.platform == "win32" and __name__ == "__main__":
    command = [str(Path(sys.executable).with_name("python.exe")), "-P", "-m", "ui.cli", *sys.argv[1:]]
    sys.exit(subprocess.call(command, creationflags=subprocess.CREATE_NO_WINDOW))
