import pytest

from protocol.client import Client
from protocol.endpoint import Endpoint
from protocol.host import ListTerminals, ReadJournal, Spawn
from protocol.terminal import ReadScreen
from tests.support.sandbox import eventually


class Host:
    """A real host, with no core."""

    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.clients = []
        self.call = self.connect().call

    def connect(self):
        self.clients.append(Client.connect(Endpoint.host(self.sandbox.profile)))
        return self.clients[-1]

    def request(self, script, session="s", **options):
        return Spawn(session, ("bash", "-c", script), str(self.sandbox.home), self.sandbox.env, **options)

    def run(self, script, session="s", **options):
        return self.call(self.request(script, session, **options))

    def text(self, session="s"):
        return self.call(ReadScreen(session)).text

    def shows(self, text, session="s"):
        eventually(lambda: text in self.text(session))

    def ended(self, session="s"):
        return eventually(
            lambda: [each for each in self.call(ListTerminals()) if each.session == session and not each.running]
        )[0]

    def journal(self, session="s", incarnation=1):
        return self.call(ReadJournal(session, incarnation, 0, wait=False)).entries


@pytest.fixture
def host(sandbox):
    started = Host(sandbox)
    yield started
    for client in started.clients:
        client.close()
