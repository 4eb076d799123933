"""A workbench that tests fill behind the page's back."""

from pathlib import Path

import pytest

from protocol.projects import AddProject, SetProject
from protocol.sessions import NewSession, ShowSession
from protocol.settings import SetSetting
from protocol.terminal import WriteInput
from tests.support.sandbox import eventually

# Tells the terminal a status, as an agent would: report STATE [KIND [TEXT]]
BASHRC = r"""
PS1='ready> '
report() { printf '\033]7501;state=%s:kind=%s:msg=%s\033\\' "$1" "$2" "$(printf %s "$3" | base64 | tr -d '\n')"; }
"""


class Bench:
    """Its harness `puppet` counts as an agent, and is a plain shell."""

    def __init__(self, sandbox):
        self._sandbox = sandbox
        self._client = sandbox.client()
        (sandbox.root / "bashrc").write_text(BASHRC)
        self.call(SetSetting("harness.puppet.command", f"bash --rcfile {sandbox.root}/bashrc"))

    def call(self, request):
        return self._client.call(request)

    def project(self, name="repo", files=None):
        return self.call(AddProject(str(self._sandbox.repo(name, files))))

    def session(self, project=None, harness="puppet", **options):
        session = self.call(NewSession((project or self.project()).id, harness, **options))
        return self.wait(session, state="live")

    def set(self, project, **values):
        for key, value in values.items():
            self.call(SetProject(project.id, key, value))

    def commit(self, session, path):
        self.write(session, path, f"{path}\n")
        self._sandbox.git(session.worktree, "add", path)
        self._sandbox.git(session.worktree, "commit", "-m", f"Add {path}")

    def wait(self, session, **fields):
        def current():
            now = self.call(ShowSession(session.id))
            assert {name: getattr(now, name) for name in fields} == fields
            return now

        return eventually(current)

    def run(self, session, command):
        self.call(WriteInput(session.id, session.incarnation, f"{command}\r".encode()))

    def write(self, session, path, content):
        file = Path(session.worktree, path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.fixture
def bench(sandbox):
    return Bench(sandbox)
