import pytest

from tests.support.xterm.oracle import running_oracle


@pytest.fixture(scope="session")
def oracle():
    with running_oracle() as running:
        yield running
