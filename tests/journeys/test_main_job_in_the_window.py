"""The main job, step for step, with the window in place of the browser."""

import pytest

from tests.journeys.test_main_job import test_the_main_job  # noqa: F401
from tests.support.pages import unexpected_errors


@pytest.fixture
def interface(agents, window):
    return window.interface


@pytest.fixture
def room(interface, window):
    window.place(0, 0, 1280, 833)
    yield window.room
    assert unexpected_errors(window.errors, interface) == []
