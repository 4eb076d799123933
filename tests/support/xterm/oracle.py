"""xterm.js without a browser, as the judge of what a terminal should show.

A step is output (bytes or text), or a new size as (columns, rows).
"""

import base64
import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.requirements import node, npm_folder


class Oracle:
    def __init__(self, process):
        self._process = process

    def state(self, size, *steps):
        """Rows of both screens, cursor, region, pen, title and modes."""
        return self._run(size, steps)["state"]

    def replies(self, size, *steps):
        return [reply.encode() for reply in self._run(size, steps)["replies"]]

    def widths(self):
        """The columns that each code point takes."""
        return bytes(map(int, self._ask(name="widths")))

    def _run(self, size, steps):
        return self._ask(name="run", columns=size[0], rows=size[1], steps=[_encode(step) for step in steps])

    def _ask(self, **request):
        print(json.dumps(request), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())


def _encode(step):
    if isinstance(step, tuple):
        return step
    return base64.b64encode(step.encode() if isinstance(step, str) else step).decode()


@contextmanager
def running_oracle():
    command = [node(), Path(__file__).with_name("oracle.cjs"), npm_folder("xterm")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", env={}) as process:
        yield Oracle(process)
