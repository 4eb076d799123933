import os
import select
import subprocess
import termios

import pytest

from hostd.screen.emulator import Emulator
from tests.support.sandbox import eventually

CONTROLLING_TERMINAL = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"


class Terminal:
    """A person's terminal with one icode command running in it."""

    def __init__(self, sandbox, arguments, columns, rows):
        self.emulator = Emulator(columns, rows)
        self.received = b""
        self.master, self.device = os.openpty()
        self.resize(columns, rows)
        self.first_state = self.state()
        self.process = subprocess.Popen(
            [sandbox.command[0], "-c", CONTROLLING_TERMINAL, *sandbox.command, *arguments],
            stdin=self.device,
            env=sandbox.env | {"TERM": "xterm-256color"},
            cwd=sandbox.home,
        )

    def text(self):
        while select.select([self.master], [], [], 0)[0]:
            self.received += (data := os.read(self.master, 65536))
            self.emulator.feed(data)
        return self.emulator.text()[0]

    def state(self):
        self.text()
        return self.emulator.snapshot().modes, termios.tcgetattr(self.device)

    def shows(self, text):
        def check():
            assert text in self.text()
            return True

        eventually(check)

    def type(self, keys):
        os.write(self.master, keys.encode())

    def resize(self, columns, rows):
        self.emulator.resize(columns, rows)
        termios.tcsetwinsize(self.master, (rows, columns))

    def exit_code(self):
        eventually(lambda: (self.text(), self.process.poll())[1] is not None)
        return self.process.returncode

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        os.close(self.device)


@pytest.fixture
def terminal(sandbox):
    opened = []

    def run(*arguments, columns=100, rows=30):
        opened.append(Terminal(sandbox, arguments, columns, rows))
        return opened[-1]

    yield run
    for each in opened:
        each.close()


@pytest.fixture
def repo(sandbox):
    return sandbox.repo()


@pytest.fixture
def project(sandbox, repo):
    return sandbox.json("project", "add", repo)


@pytest.fixture
def shell(sandbox, project):
    (sandbox.home / ".bashrc").write_text("PS1='ready> '\n")
    return sandbox.json("session", "new", "repo", "--harness", "shell")
