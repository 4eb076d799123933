"""The main job from end to end, through the command line, with nothing that only one system has."""

import json
import sys
from pathlib import Path

import psutil
import pytest

from tests.support.sandbox import eventually

PROMPT = 'fix "it" & echo %PATH% $HOME ^ é \\'
AGENT = """\
import pathlib, subprocess, sys

pathlib.Path("prompt.txt").write_bytes(sys.argv[1].encode())
orphan = "import subprocess, sys; print(subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)']).pid)"
with open("../server", "wb") as file:
    subprocess.run([sys.executable, "-c", orphan], stdout=file)
print("at your service")
while True:
    print("heard", input().upper())
"""


@pytest.fixture
def project(sandbox):
    sandbox.setenv(ICODE_TRANSPORT="tcp")
    (script := sandbox.home / "agent.py").write_text(AGENT)
    sandbox.config(f"[harness.echo]\ncommand = {json.dumps([sys.executable, str(script), '{prompt}'])}\n")
    return sandbox.json("project", "add", sandbox.repo("my shop"))["id"]


def shows(sandbox, session, text):
    eventually(lambda: text in sandbox.icode("session", "read", session).stdout, timeout=90)


@pytest.mark.timeout(300)
def test_an_agent_works_outlives_the_core_and_goes_with_all_that_it_started(sandbox, project):
    made = sandbox.json("session", "new", project, "--harness", "echo", "--prompt", PROMPT)
    session, worktree = made["id"], Path(made["worktree"])
    shows(sandbox, session, "at your service")
    assert (worktree / "prompt.txt").read_bytes() == PROMPT.encode()
    server = psutil.Process(int((worktree.parent / "server").read_text()))

    sandbox.kill("core")
    sandbox.json("session", "send", session, "hello")
    shows(sandbox, session, "heard HELLO")

    assert "prompt.txt" in sandbox.icode("session", "diff", session, "--stat").stdout
    sandbox.json("session", "commit", session, "--all", "-m", "Keep the prompt é")
    assert sandbox.git(worktree, "log", "-1", "--format=%s") == "Keep the prompt é"

    sandbox.json("session", "stop", session)
    eventually(lambda: server.pid not in [process.pid for process in sandbox.processes()])
    sandbox.json("session", "remove", session, "--discard")
    assert not worktree.exists()


@pytest.mark.timeout(300)
def test_setup_runs_in_a_posix_shell_before_the_persons_own_opens(sandbox, project):
    sandbox.json("project", "set", project, "setup", "test -e README.md && echo 'a \"b\" \\c' > ready")
    made = sandbox.json("session", "new", project, "--harness", "shell")
    eventually(lambda: sandbox.json("session", "show", made["id"])["state"] == "live", timeout=90)
    assert Path(made["worktree"], "ready").read_text().startswith('a "b" ')
    sandbox.json("session", "send", made["id"], "git log -1 --format=%s")
    shows(sandbox, made["id"], "First commit")
