from pathlib import Path

import pytest


@pytest.fixture
def repo(desk):
    files = {"shared.txt": "one\n", "mine.txt": "mine\n", ".gitignore": "*.env\n", "d/a": "aaa\n", "d/b": "bbb\n"}
    return Path(desk.bench.project(files=files).path)


@pytest.fixture
def git(sandbox, repo):
    return lambda *words: sandbox.git(repo, *words)
