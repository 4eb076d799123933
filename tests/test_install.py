"""iCode does its main job when installed away from the checkout, from a wheel or from a git URL."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen

import psutil
import pytest

from protocol import VERSION
from tests.support import fake_agent
from tests.support.clone import clone_project
from tests.support.requirements import wheelhouse
from tests.support.sandbox import eventually

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]


def succeed(sandbox, *argv):
    result = sandbox.run(*argv, env=wheelhouse(), timeout=400)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def built_wheel(sandbox, clone):
    """By way of the source distribution, so that a file missing from either shows."""
    succeed(sandbox, sys.executable, "-m", "build", "--no-isolation", "--outdir", sandbox.root / "dist", clone)
    [wheel] = (sandbox.root / "dist").glob("*.whl")
    return wheel


def git_url(sandbox, clone):
    return f"git+{clone.as_uri()}"


@contextmanager
def interface(sandbox):
    """Gives the sign-in link."""
    argv = [*sandbox.command, "ui", "--no-open", "--port", "0", "--json"]
    with subprocess.Popen(argv, env=sandbox.env, cwd=sandbox.home, stdout=subprocess.PIPE) as process:
        try:
            yield json.loads(process.stdout.readline())["url"]
        finally:
            process.terminate()


def fetch(url):
    with urlopen(url, timeout=60) as response:
        return response.read()


@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_the_installed_command_does_the_main_job(sandbox, source):
    clone, venv = clone_project(sandbox), sandbox.root / "venv"
    succeed(sandbox, sys.executable, "-m", "venv", "--without-pip", venv)
    succeed(sandbox, sys.executable, "-m", "pip", "--python", venv, "install", source(sandbox, clone))
    assets = {path.name: path.read_bytes() for path in (clone / "ui/web/static").iterdir()}
    shutil.rmtree(clone)
    sandbox.command = [venv / "bin" / "icode"]

    # The repository's own `ui` package must not be taken for iCode's.
    repo = sandbox.repo(files={"ui/__init__.py": "raise SystemExit(9)\n"})
    project = sandbox.json("project", "add", ".", cwd=repo)
    fake_agent.install(sandbox)
    session = sandbox.json("session", "new", project["id"], "--prompt", "write hello.txt hello; run icode --version")
    eventually(lambda: sandbox.json("session", "show", session["id"])["detail"].startswith("Finished"))  # by the hook
    assert f"icode {VERSION}" in sandbox.icode("session", "read", session["id"]).stdout
    for daemon in ("core", "host"):
        assert Path(psutil.Process(sandbox.pid(daemon)).cmdline()[0]).is_relative_to(venv)

    [changed] = sandbox.json("session", "diff", session["id"])["files"]
    assert (changed["path"], changed["status"], changed["added"]) == ("hello.txt", "added", 1)
    sandbox.json("session", "commit", session["id"], "--all", "-m", "Say hello")
    assert sandbox.git(repo, "show", f"{session['branch']}:hello.txt") == "hello"

    with interface(sandbox) as link:
        [bundle] = set(re.findall(r'"icode-static/":\s*"([^"]+)"', fetch(link).decode()))
        assert {"xterm.js", "monaco.js"} <= assets.keys()
        assert [name for name, content in assets.items() if fetch(urljoin(link, bundle + name)) != content] == []
