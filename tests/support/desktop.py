"""A desktop of the test's own: an X server, a session bus, the notification daemon dunst, and a browser that only notes
its address.
"""

import json
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.support.requirements import program
from tests.support.sandbox import eventually

BUS = """<busconfig><type>session</type><listen>unix:path={}</listen><auth>EXTERNAL</auth>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>
"""
DUNST = "[global]\nmarkup = full\nstack_duplicates = no\n[all]\nsummary = *\ntimeout = 0\nscript = {}\n"
NOTE = "#!{}\nimport json, sys\nprint(json.dumps(sys.argv[1:]), file=open(sys.argv[0] + '.log', 'a'))\n"
DAEMON = ("--dest=org.freedesktop.Notifications", "/org/freedesktop/Notifications")


class Desktop:
    def __init__(self, sandbox):
        self.sandbox = sandbox

    def send(self, *words):
        return self.sandbox.run(program("dbus-send"), "--print-reply=literal", *DAEMON, *words)

    def displayed(self):
        asked = ("org.freedesktop.DBus.Properties.Get", "string:org.dunstproject.cmd0", "string:displayedLength")
        answer = self.send(*asked)
        return None if answer.returncode else int(answer.stdout.split()[-1])

    def click(self):
        assert self.send("org.dunstproject.cmd0.NotificationAction", "uint32:0").returncode == 0

    def shown(self):
        """The title and the markup of each."""
        return [tuple(words[1:3]) for words in self._noted("shown")]

    def opened(self):
        return [words[0] for words in self._noted("browser")]

    def _noted(self, name):
        log = self.sandbox.bin / f"{name}.log"
        return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []


@pytest.fixture
def desktop(sandbox):
    if sys.platform != "linux":
        pytest.skip("D-Bus is Linux's")
    root, found = sandbox.root, Desktop(sandbox)
    scripts = {name: sandbox.script(name, NOTE.format(sys.executable)) for name in ("shown", "browser")}
    (root / "bus.xml").write_text(BUS.format(root / "bus"))
    (root / "dunstrc").write_text(DUNST.format(scripts["shown"]))
    with ExitStack() as running:

        def start(name, *arguments):
            process = subprocess.Popen([program(name), *arguments], env=sandbox.env, stdout=subprocess.PIPE, text=True)
            running.enter_context(process)
            running.callback(process.terminate)
            return process.stdout

        display = start("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-nolisten", "unix").readline().strip()
        bus = start("dbus-daemon", f"--config-file={root}/bus.xml", "--print-address").readline().strip()
        sandbox.setenv(DISPLAY=f":{display}", DBUS_SESSION_BUS_ADDRESS=bus, BROWSER=scripts["browser"])
        start("dunst", "-config", root / "dunstrc")
        eventually(lambda: found.displayed() == 0)
        yield found
