from functools import partial

import pytest

from tests.chaos import scene


def pytest_addoption(parser):
    parser.addoption("--faults", type=int, help="how many faults the chaos run has; by default each kind once")
    parser.addoption("--seed", type=int, default=1, help="of the chaos run")
    parser.addoption("--kind", action="append", help="only this kind of fault; may be repeated")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.name == "test_chaos" and config.getoption("faults"):
            item.add_marker(pytest.mark.timeout(0), append=False)


@pytest.fixture
def play(sandbox, ordinary_tools):
    return partial(scene.play, sandbox, ordinary_tools)
