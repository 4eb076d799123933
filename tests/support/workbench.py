"""The core as a client sees it, with the stand-in agent installed as `claude`."""

from pathlib import Path

import filelock
import pytest

from protocol.attention import ListEvents
from protocol.errors import IcodeError, Unreachable
from protocol.needs import ListNeeds
from protocol.projects import AddProject, SetProject
from protocol.sessions import NewSession, SendMessage, ShowSession
from protocol.terminal import ReadScreen, WriteInput
from tests.support import fake_agent
from tests.support.sandbox import eventually

# The shell waits for the end of its output, so by then it has left the terminal's session.
DETACHED_SLEEP = "echo $(setsid sh -c 'exec sleep 600 >/dev/null 2>&1' &)"


class Workbench:
    def __init__(self, sandbox):
        self.sandbox = sandbox
        self._client = None
        self._projects = {}
        self.guest = None  # on which projects are made from now on

    def call(self, request):
        """Starts the core again if a test has ended it."""
        if self._client and self._client.welcome.pid != self.sandbox.pid("core"):
            self._client = None
        self._client = self._client or self.sandbox.client()
        try:
            return self._client.call(request)
        except Unreachable as error:
            if error.code == "CORE_UNREACHABLE":
                self._client = None
            raise

    def kill_core(self):
        self.sandbox.kill("core")
        self._client = None

    def refusal(self, request):
        with pytest.raises(IcodeError) as caught:
            self.call(request)
        return caught.value

    def project(self, name="repo", files=None):
        """Made when it is first asked for."""
        if name not in self._projects:
            place, target = (self.guest, self.guest.name) if self.guest else (self.sandbox, "local")
            self._projects[name] = self.call(AddProject(str(place.repo(name, files)), target=target))
        return self._projects[name]

    def worktree(self, session):
        """Where the test finds it."""
        return Path(session.worktree) if session.target == "local" else self.guest.outside(session.worktree)

    def session(self, prompt=None, harness="claude", project="repo", **options):
        return self.call(NewSession(self.project(project).id, harness, prompt, **options))

    def show(self, session):
        return self.call(ShowSession(session.id))

    def wait(self, session, timeout=60, **fields):
        __tracebackhide__ = True

        def current():
            now = self.show(session)
            assert {name: getattr(now, name) for name in fields} == fields, now
            return now

        return eventually(current, timeout)

    def screen(self, session):
        return self.call(ReadScreen(session.id)).text

    def shows(self, session, text, timeout=60):
        def check():
            assert text in (screen := self.screen(session)), screen
            return True

        eventually(check, timeout)

    def type(self, session, keys):
        self.call(WriteInput(session.id, self.show(session).incarnation, keys.encode()))

    def send(self, session, text):
        return self.call(SendMessage(session.id, text))

    def set(self, project="repo", **values):
        for key, value in values.items():
            self.call(SetProject(self.project(project).id, key, value))

    def side(self, session, kind):
        return next(terminal for terminal in self.show(session).terminals if terminal.kind == kind)

    def needs(self):
        return [(need.kind, need.session, need.summary) for need in self.call(ListNeeds())]

    def events(self, session):
        return [(event.kind, event.details) for event in self.call(ListEvents(1000)) if event.session == session.id]


@pytest.fixture
def workbench(sandbox):
    fake_agent.install(sandbox)
    return Workbench(sandbox)


@pytest.fixture
def ports_alone(tmp_path_factory):
    """For a test that listens on a checkout's ports. Each worker's first checkout gets the same ones, while free."""
    with filelock.FileLock(tmp_path_factory.getbasetemp().parent / "ports.lock"):
        yield
