"""The window's process. `WindowHandle.show` starts it, with the profile's folder as its argument."""

import os
import sys
from pathlib import Path

import filelock

from protocol.client import connect_core
from protocol.profile import Profile
from protocol.settings import GetSetting
from ui.native.handle import WindowHandle

PROBE_SECONDS = 1  # others take the lock for a moment, to see whether it is free


def main() -> None:
    handle = WindowHandle(Profile(Path(sys.argv[1])))
    try:
        held = handle.lock().acquire(timeout=PROBE_SECONDS)
    except filelock.Timeout:
        return  # the one that holds it takes the call
    with held:
        with connect_core() as core:
            framed = sys.platform == "darwin" or core.call(GetSetting("ui.frame")).value == "system"
        from ui.native.qt.window import run

        run(handle, framed=framed)
        os._exit(0)  # a thread of pywebview's may wait for ever for an answer from the page that has gone


if __name__ == "__main__":
    main()
