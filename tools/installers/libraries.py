"""What the window takes from a Linux system. The tests' provisioning imports this, so standard library only."""

from pathlib import Path

_LINES = (Path(__file__).with_name("files") / "window-libraries").read_text().splitlines()
WINDOW_LIBRARIES = dict(line.split(maxsplit=1) for line in _LINES if line[0] != "#")
