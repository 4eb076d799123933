"""The guards that every other test relies on. Those that fail a test are tried in a pytest run of their own."""

import os
import sys
import textwrap

import psutil
import pytest

from tests.support.requirements import PROJECT
from tests.support.sandbox import eventually, link_ordinary_tools


def run_pytest(sandbox, source, **env):
    (file := sandbox.home / "test_inner.py").write_text(textwrap.dedent(source))
    options = ["-p", "tests.conftest", "-p", "no:cacheprovider", "--config-file", PROJECT / "pyproject.toml"]
    return sandbox.run(sys.executable, "-m", "pytest", *options, "--rootdir", sandbox.home, file, env=env)


def test_the_environment_is_only_the_sandboxs(sandbox):
    assert {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"} == sandbox.env


@pytest.mark.parametrize("shell", ["bash", "sh"])
def test_a_login_shell_keeps_the_sandboxs_path(sandbox, shell):
    assert sandbox.run(shell, "-lc", "echo $PATH").stdout.splitlines()[-1] == sandbox.env["PATH"]


def test_a_machines_own_agents_are_left_off_the_path(sandbox, monkeypatch):
    for name in ("claude", "codex", "codex-linux-sandbox", "opencode", "gh", "ghc", "openssl"):
        sandbox.script(name, "")
    monkeypatch.setattr(os, "defpath", str(sandbox.bin))
    (links := sandbox.root / "links").mkdir()
    link_ordinary_tools(links)
    assert {path.name for path in links.iterdir()} == {"ghc", "openssl", "git", "python3"}


def test_a_process_left_behind_fails_its_test_and_is_ended(sandbox):
    result = run_pytest(
        sandbox,
        f"""
        def test_leaks(sandbox):
            sandbox.run("sh", "-c", "sleep 600 >/dev/null 2>&1 & echo $! > {sandbox.root}/pid")
        """,
    )
    pid = int((sandbox.root / "pid").read_text())
    assert result.returncode == 1
    assert f"Process {pid} was left behind: sleep 600" in result.stdout
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_a_traceback_in_a_log_fails_unless_expected_and_a_failure_shows_the_logs(sandbox):
    result = run_pytest(
        sandbox,
        """
        def log(sandbox, text):
            sandbox.profile.logs.mkdir(parents=True)
            (sandbox.profile.logs / "core.log").write_text(text)

        def test_surprise(sandbox):
            log(sandbox, "Traceback (most recent call last):")

        def test_expected(sandbox):
            sandbox.expect_traceback = True
            log(sandbox, "Traceback (most recent call last):")

        def test_fails(sandbox):
            log(sandbox, "a clue".upper())
            assert False
        """,
    )
    assert "ERROR test_inner.py::test_surprise" in result.stdout
    assert "test_expected" not in result.stdout
    assert "A CLUE" in result.stdout


@pytest.mark.parametrize(
    ("env", "status", "shown"),
    [({}, 0, "needs a teapot\n    test_inner.py::test_tea\n"), ({"CI": "true"}, 1, "needs a teapot; under CI=true")],
)
def test_a_missing_requirement_is_named_and_fails_in_ci(sandbox, env, status, shown):
    source = """
        from tests.support.requirements import require

        def test_tea():
            require(False, "a teapot")
        """
    result = run_pytest(sandbox, source, **env)
    assert result.returncode == status
    assert shown in result.stdout


def test_eventually_says_what_it_waited_for():
    answers = iter([None, 0, "at last"])
    assert eventually(lambda: next(answers)) == "at last"
    with pytest.raises(AssertionError, match=r"(?s)lambda: list\(answers\).*last gave \[\]"):
        eventually(lambda: list(answers), timeout=0)
