import pytest

from tests.support.guests import Here
from tests.support.pages import Interface


@pytest.fixture
def interface(sandbox, agents):
    with Interface(sandbox) as running:
        yield running


@pytest.fixture
def place(sandbox):
    return Here(sandbox)
