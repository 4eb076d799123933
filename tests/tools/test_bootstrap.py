import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from protocol import VERSION
from tests.support.clone import clone_project
from tests.support.requirements import PROJECT, wheelhouse


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_a_fresh_clone_installs_itself_once_and_runs_in_the_callers_folder(sandbox):
    sandbox.setenv(**wheelhouse())
    (sandbox.bin / "python3").symlink_to(Path(sys.executable).resolve())
    clone, repo = clone_project(sandbox), sandbox.repo(files={"ui/__init__.py": "raise SystemExit(9)"})

    def run(*args, tool="run"):
        result = sandbox.run(clone / "tools" / tool, *args, cwd=repo, timeout=400)
        assert result.returncode == 0, result.stderr
        return result

    with ThreadPoolExecutor() as pool:
        first_runs = list(pool.map(run, ["--version"] * 2))
    assert sorted("Installing" in result.stderr for result in first_runs) == [False, True]
    assert all(VERSION in result.stdout and result.stdout.count("\n") == 1 for result in first_runs)

    added = run("project", "add", ".", "--json")
    assert (json.loads(added.stdout)["path"], added.stderr) == (str(repo), "")
    assert sandbox.git(clone, "status", "--porcelain") == ""

    with (clone / "constraints.txt").open("a") as pins:
        pins.write("# changed\n")
    project = clone / "pyproject.toml"  # a small package stands in for Qt
    project.write_text(re.sub(r"(?m)^native = .*", 'native = ["editables"]', project.read_text()))
    report = run("--json", tool="diag")
    assert "Installing" in report.stderr
    assert json.loads(report.stdout)["core"]["pid"] == sandbox.pid("core")

    assert not list(clone.glob(".venv/lib/*/site-packages/editables"))
    asked = [sandbox.run(clone / "tools/run", "ui", "--native", "--no-open") for _ in range(2)]
    assert ["Installing the window's" in result.stderr for result in asked] == [True, False]
    assert list(clone.glob(".venv/lib/*/site-packages/editables"))


def test_a_python_that_is_too_old_is_named_as_the_cause(sandbox):
    (tools := sandbox.home / "tools").mkdir()
    for name in ("run", "with-python"):
        (tools / name).write_bytes((PROJECT / "tools" / name).read_bytes())
        (tools / name).chmod(0o755)
    for name in ("python", "python3", *(f"python3.{minor}" for minor in range(11, 15))):
        sandbox.script(name, "exit 1")
    result = sandbox.run(tools / "run")
    assert (result.returncode, result.stdout) == (1, "")
    assert "Python 3.11 or newer" in result.stderr
