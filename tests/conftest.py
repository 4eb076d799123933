"""Every test runs in a sandbox of its own."""

import gc
import os
import signal
import sys
from contextlib import nullcontext
from unittest.mock import patch

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.support")

from tests.support import requirements  # noqa: E402
from tests.support.forks import fork_servers  # noqa: E402
from tests.support.sandbox import Sandbox, link_ordinary_tools  # noqa: E402

pytest_plugins = [
    "tests.support.agents",
    "tests.support.audit",
    "tests.support.browser",
    "tests.support.desktop",
    "tests.support.github",
    "tests.support.guests",
    "tests.support.pages",
    "tests.support.tasks",
    "tests.support.mira",
    "tests.support.window",
    "tests.support.workbench",
]
if sys.platform == "win32":  # these need POSIX, and no test in portable.txt uses them
    pytest_plugins = []

# A run in the background ignores Ctrl-C, and every process under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The same examples on every run, and no verdict that depends on the machine's speed.
settings.register_profile("seeded", settings.get_profile("ci"), print_blob=False)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--every-link", action="store_true", help="run all of a target's contract over ssh and wsl.exe")
    parser.addoption("--cold", action="store_true", help="start every process as a user would, and none as a fork")


@pytest.fixture(scope="session")
def ordinary_tools(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tools")
    link_ordinary_tools(folder)
    return folder


@pytest.fixture(scope="session")
def forks(pytestconfig):
    with fork_servers() if sys.platform == "linux" and not pytestconfig.option.cold else nullcontext() as servers:
        yield servers


@pytest.fixture(autouse=True)
def sandbox(request, ordinary_tools, forks):
    box = Sandbox(ordinary_tools, None if request.node.get_closest_marker("cold") else forks)
    with patch.dict(os.environ, box.env, clear=True), forks.for_daemons() if box.forks else nullcontext():
        yield box
        faults = box.close()
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Using the fixture is enough to get the marker of the same name."""
    for item in items:
        for name in {"agents", "browser"}.intersection(item.fixturenames):
            item.add_marker(name)
        if "window_manager" in item.fixturenames:
            item.add_marker("browser")
    gc.freeze()  # or each collection would walk all the tests


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.failed and call.when == "call":
        report.sections += [(name, text[-20_000:]) for name, text in item.funcargs["sandbox"].logs().items()]
    return report


def pytest_terminal_summary(terminalreporter):
    requirements.summarize(terminalreporter)
