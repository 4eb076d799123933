"""tools/screenshots."""

import os

from bootstrap import PROJECT, PYTHON, become, ensure_environment, main
from loopback import isolating_prefix
from provision import provision_screenshots


def run_screenshots(arguments: list[str]) -> int:
    ensure_environment(dev=True)
    os.environ.update(provision_screenshots())
    become(*isolating_prefix(), PYTHON, PROJECT / "tools/take_screenshots.py", *arguments)


if __name__ == "__main__":
    main(run_screenshots)
