"""What macOS does differently, imitated."""

import socket
import sys
from pathlib import Path

import pytest

import hostd
from actors.notifications.desktop import show_by_script
from actors.notifications.rules import Banner

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix sockets and scripts")

WITH_SMALL_BUFFERS = """
import _socket, runpy, sys

class Small(_socket.socket):
    def __init__(self, family):
        super().__init__(family)
        self.setsockopt(_socket.SOL_SOCKET, _socket.SO_SNDBUF, 8192)

_socket.socket = Small
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


def test_a_long_report_is_whole_although_the_host_is_busy(sandbox):
    address, report = str(sandbox.root / "host"), "x" * 60_000
    with socket.socket(socket.AF_UNIX) as host:
        host.bind(address)
        host.listen()
        hook = Path(hostd.__file__).with_name("hook.py")
        sandbox.run(sys.executable, "-c", WITH_SMALL_BUFFERS, hook, address, stdin=report, env={"ICODE_TOKEN": "t"})
        with host.accept()[0] as connection, connection.makefile() as sent:
            assert len(sent.read().split("\n")[-1]) == len(report)


async def test_a_notification_reaches_applescript_as_arguments_and_not_as_code(sandbox):
    banner = Banner("-e", '" & (do shell script "true") & "', "/", [])
    sandbox.script("osascript", '#!/bin/sh\nprintf "%s\\n" "$@" > "$HOME/told"')
    assert await show_by_script(banner)
    *script, name, title, text = (sandbox.home / "told").read_text().splitlines()
    assert (name, title, text) == ("iCode", banner.title, banner.text)
    assert "shell" not in "".join(script)

    sandbox.script("osascript", "#!/bin/sh\nexit 1")
    assert not await show_by_script(banner)
