from pathlib import Path

import pytest

from protocol.gates import PublishTask
from protocol.inbox import ReadInbox


@pytest.fixture
def repo(desk):
    return Path(desk.bench.project(files={"shared.txt": "one\n"}).path)


@pytest.fixture
def hub(github, desk, repo):
    hub = github.host(repo)
    hub.ci = "passed"
    return hub


@pytest.fixture
def poll(desk):
    return lambda: desk.call(ReadInbox())


@pytest.fixture
def published(desk, hub):
    return desk.call(PublishTask(desk.reviewed("write shared.txt ours").id))
