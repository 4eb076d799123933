"""The main job, step for step, with the window in place of the browser."""

import pytest

from tests.journeys.test_main_job import test_the_main_job  # noqa: F401
from tests.support.pages import unexpected_errors


@pytest.fixture
def interface(agents, closed_window):
    return closed_window.interface


@pytest.fixture
def room(sandbox, interface, closed_window):
    # OpenGL with no GPU would take the processor from the agents.
    sandbox.setenv(QT_QUICK_BACKEND="software", QTWEBENGINE_CHROMIUM_FLAGS="--disable-gpu")
    window = closed_window.open()
    window.place(0, 0, 1280, 833)
    yield window.room
    assert unexpected_errors(window.errors, interface) == []
