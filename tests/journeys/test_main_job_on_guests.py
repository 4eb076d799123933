"""The main job, step for step, with the repository and the agents on another machine."""

import pytest

from tests.journeys.test_main_job import test_the_main_job  # noqa: F401

pytestmark = pytest.mark.fresh_guests


@pytest.fixture
def place(agents, guest):
    return guest
