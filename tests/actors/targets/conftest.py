import pytest

from protocol.targets import ConnectTarget, ListTargets
from tests.support.sandbox import eventually


class Remote:
    """A workbench whose projects are on a guest."""

    def __init__(self, workbench, guest):
        self.bench, self.guest = workbench, guest
        workbench.guest = guest

    @property
    def info(self):
        return next(each for each in self.bench.call(ListTargets()) if each.name == self.guest.name)

    def cut(self):
        self.guest.cut()
        eventually(lambda: self.info.state == "unreachable")

    def mend(self):
        """Without the pause that has built up."""
        self.guest.mend()
        eventually(self._connects)

    def _connects(self):
        return self.bench.sandbox.icode("target", "connect", self.guest.name).returncode == 0

    def steps(self):
        return list(self.bench.sandbox.client().subscribe(ConnectTarget(self.guest.name)))


@pytest.fixture
def remote(workbench, guest):
    return Remote(workbench, guest)


@pytest.fixture
def wsl(workbench, guests):
    return Remote(workbench, guests("wsl"))


@pytest.fixture
def ssh(workbench, guests):
    return Remote(workbench, guests("ssh"))
