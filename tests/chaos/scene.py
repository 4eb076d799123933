"""A sandbox with a small disk and a clock of its own.

The disk is a tmpfs that holds the profile, the repositories and TMPDIR. Mounting it takes a mount namespace, which
only a new process can enter without root. So `play` runs a function in one.
"""

import errno
import importlib
import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import apsw

from protocol.profile import Profile
from tests.support import fake_agent
from tests.support.requirements import PROJECT, program, require
from tests.support.sandbox import Sandbox, eventually
from tests.support.workbench import Workbench

DISK_BYTES = 96 * 2**20
# The agent's record of its prompts must outlast a full disk, and its hooks must see the scene's clock.
AGENT = """#!/bin/bash
[ "$1" = --version ] || ln -sfn "{heard}/${{PWD##*/}}" "$PWD.prompts"
exec stand-in "${{@// -I -S / -I -S {clock} }}"
"""


def play(sandbox, tools, function, *arguments):
    """Calls `function(scene, *arguments)` in a namespace. What it prints is the test's output."""
    enter = [program("unshare", install="util-linux"), "--map-root-user", "--mount"]
    require(sandbox.run(*enter, "true").returncode == 0, "user and mount namespaces")
    module = ".".join(Path(function.__code__.co_filename).relative_to(PROJECT).with_suffix("").parts)
    call = json.dumps([str(tools), module, function.__name__, arguments])
    command = [*enter, sys.executable, "-u", "-m", "tests.chaos.scene", call]
    assert subprocess.run(command, cwd=PROJECT, env=sandbox.env).returncode == 0, "Its output has the cause."


class Scene:
    def __init__(self, tools):
        self.sandbox = box = Sandbox(Path(tools))
        self.disk, self.heard, self._clock = (box.root / name for name in ("disk", "heard", "clock"))
        for folder in (self.disk, self.heard, self._clock):
            folder.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK_BYTES},mode=700", "disk", self.disk], check=True)
        (self.disk / "tmp").mkdir()
        box.profile = Profile(self.disk / "profile")
        outer = os.environ["HOME"]  # by which the test's own sandbox finds our processes, should we be killed
        os.environ.clear()
        box.setenv(**box.env)
        box.setenv(ICODE_HOME=box.profile.home, TMPDIR=self.disk / "tmp", PYTHONPATH=self._clock, OUTER_HOME=outer)

        self._offset = 0
        self.move_clock(0)
        clock = shutil.copy(Path(__file__).with_name("clock.py"), self._clock / "sitecustomize.py")
        fake_agent.install(box, "stand-in")
        box.script("claude", AGENT.format(heard=self.heard, clock=clock))
        self.bench = Workbench(box)

    def project(self, name="repo"):
        return self.bench.project(f"disk/{name}")

    def now(self):
        return datetime.now(UTC) + timedelta(seconds=self._offset)

    def move_clock(self, seconds):
        self._offset += seconds
        (self._clock / "next").write_text(str(self._offset))
        (self._clock / "next").replace(self._clock / "offset")

    def empty_the_log(self, how="TRUNCATE"):
        """SQLite reuses its write-ahead log. After TRUNCATE every write needs room, and after RESTART none does."""
        with closing(apsw.Connection(str(self.sandbox.profile.database))) as db:
            db.set_busy_timeout(60_000)
            if how == "RESTART":  # the log keeps the size that this gives it
                db.execute("BEGIN IMMEDIATE; CREATE TABLE ballast AS SELECT randomblob(2000000); COMMIT")
                db.execute("DROP TABLE ballast")
            eventually(lambda: db.pragma("wal_checkpoint", how)[0] == 0)  # the core's own may be under way

    def fill_disk(self, leave=0):
        with open(self.disk / "filler", "ab", buffering=0) as filler:
            while (room := shutil.disk_usage(self.disk).free - leave) > 0:
                try:
                    os.posix_fallocate(filler.fileno(), os.fstat(filler.fileno()).st_size, room)
                except OSError as error:  # another process was faster
                    if error.errno != errno.ENOSPC:
                        raise

    def free_disk(self):
        (self.disk / "filler").unlink(missing_ok=True)

    def close(self):
        self.free_disk()
        faults = self.sandbox.close()
        subprocess.run(["umount", "--lazy", self.disk], check=True)
        shutil.rmtree(self.sandbox.root, ignore_errors=True)
        return faults


def main(tools, module, function, arguments):
    scene = Scene(tools)
    try:
        getattr(importlib.import_module(module), function)(scene, *arguments)
    except BaseException:
        for name, text in scene.sandbox.logs().items():
            print(f"── {name}\n{text[-6000:]}")
        raise
    finally:
        faults = scene.close()
    assert not faults, "\n".join(faults)


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
