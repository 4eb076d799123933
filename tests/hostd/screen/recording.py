"""Real programs in a PTY, with the emulator as their terminal."""

import json
import os
import select
import time
from contextlib import contextmanager, suppress

import psutil
from ptyprocess import PtyProcess

from hostd.screen.emulator import Emulator, Reply, Status

SIZE = (100, 30)
PATIENCE_SECONDS = 60
ANSWER = """\
## Findings

| File | State |
|---|---|
| `端末.py` | **fixed** 🚀 |

```python
def greet(name):
    return f"héllo {name}"
```

See [the manual](https://example.com/manual). That is everything.
"""


class Recording:
    def __init__(self, process, size):
        self._process = process
        self._emulator = Emulator(*size)
        self.steps = []
        self.statuses = []

    def type(self, keys):
        self._process.write(keys.encode())

    def resize(self, columns, rows):
        self._process.setwinsize(rows, columns)
        self._emulator.resize(columns, rows)
        self.steps.append((columns, rows))

    def wait_for(self, text):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text not in (shown := self._emulator.text()[0]):
            assert self._read(deadline), f"{text!r} never appeared on this screen:\n{shown}"

    def watch(self, seconds):
        deadline = time.monotonic() + seconds
        while self._read(deadline):
            pass

    def _read(self, deadline):
        left = deadline - time.monotonic()
        if left <= 0 or not select.select([self._process.fd], [], [], left)[0]:
            return False
        self.steps.append(os.read(self._process.fd, 65536))
        for effect in self._emulator.feed(self.steps[-1]):
            match effect:
                case Reply(data):
                    self._process.write(data)
                case Status(body):
                    self.statuses.append(body)
        return True


@contextmanager
def recording(sandbox, command, folder, size=SIZE):
    environment = sandbox.env | {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
    process = PtyProcess.spawn([str(word) for word in command], cwd=folder, env=environment, dimensions=size[::-1])
    try:
        yield Recording(process, size)
    finally:
        leader = psutil.Process(process.pid)
        for started in [leader, *leader.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                started.kill()
        process.close(force=True)


def trust(sandbox, agents, folder):
    claude = sandbox.home / ".claude.json"
    trusted = {"projects": {str(folder): {"hasTrustDialogAccepted": True}}}
    claude.write_text(json.dumps(json.loads(claude.read_text()) | trusted))
    with agents.settings["codex"].open("a") as codex:
        codex.write(f'\n[projects."{folder}"]\ntrust_level = "trusted"\n')
