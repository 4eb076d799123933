import pytest

from tests.support.pages import Interface


@pytest.fixture
def interface(sandbox, agents):
    with Interface(sandbox, [*sandbox.command, "ui"]) as running:
        yield running
