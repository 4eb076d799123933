import base64
import json
import os
import zlib

import pytest
import trio

from hostd.machine import login
from hostd.machine.service import Machine
from hostd.machine.variables import scrub_inherited, with_inherited_path
from tests.support.requirements import program

RC_FILES = {
    "bash": (".bash_profile", '[[ $- == *i* ]] && export PATH="$HOME/managed:$PATH"'),
    "zsh": (".zshrc", 'export PATH="$HOME/managed:$PATH"'),
    "fish": (".config/fish/config.fish", "status is-interactive; and set -x PATH $HOME/managed $PATH"),
    "tcsh": (".tcshrc", 'setenv PATH "$HOME/managed:$PATH"'),
}


def add_to_profile(sandbox, text):
    with (sandbox.home / ".bash_profile").open("a") as profile:
        profile.write(f"{text}\n")


@pytest.mark.parametrize("shell", RC_FILES)
async def test_what_only_the_interactive_shell_puts_on_the_path_is_there(sandbox, shell):
    name, text = RC_FILES[shell]
    (sandbox.home / name).parent.mkdir(parents=True, exist_ok=True)
    (sandbox.home / name).write_text(f"{text}\n")
    (sandbox.home / ".local/share/fish/generated_completions").mkdir(parents=True)  # or fish starts a job to fill it
    sandbox.setenv(SHELL=program(shell))
    environment = await Machine().environment()
    assert (environment.problem, environment.shell) == (None, str(program(shell)))
    assert str(sandbox.home / "managed") in environment.variables["PATH"].split(":")


async def test_rc_files_may_print_read_and_leave_jobs_behind(sandbox):
    add_to_profile(
        sandbox,
        """echo FAKE=1; read answer; trap 'printf noise' DEBUG; sleep 600 &
        export JOB=$! ODD=$'two\\nlines=\\xff'""",
    )
    variables = (await Machine().environment()).variables
    sandbox.run("bash", "-c", f"kill {variables['JOB']}")
    assert variables["ODD"] == "two\nlines=\udcff"
    assert not {"FAKE", "PWD", "SHLVL", "TERM", "ICODE_RESOLVING_ENVIRONMENT"} & variables.keys()


@pytest.mark.parametrize(("rc", "problem"), [("sleep 600", "did not finish"), ("exit", "exited before")])
async def test_a_shell_that_gives_no_answer_leaves_the_inherited_variables(sandbox, monkeypatch, rc, problem):
    monkeypatch.setattr(login, "SHELL_SECONDS", 0.5 if "sleep" in rc else 60)
    add_to_profile(sandbox, rc)
    sandbox.setenv(CLAUDECODE="1")
    environment = await Machine().environment()
    assert problem in environment.problem
    assert environment.variables | {"CLAUDECODE": "1"} == dict(os.environ)


async def test_a_shell_that_is_gone_is_named(sandbox):
    sandbox.setenv(SHELL=sandbox.bin / "gone")
    assert "gone, could not be run" in (await Machine().environment()).problem


async def test_the_shell_is_asked_once_until_a_refresh(sandbox):
    add_to_profile(sandbox, "echo asked >> ~/count")
    machine = Machine()
    for refresh, count in [(False, 1), (False, 1), (True, 2)]:
        async with trio.open_nursery() as nursery:
            for _ in range(5):
                nursery.start_soon(machine.environment, refresh)
        assert (sandbox.home / "count").read_text().count("asked") == count


async def test_what_the_users_rc_file_sets_survives_the_scrub(sandbox):
    add_to_profile(sandbox, "export NO_COLOR=1 PYTHONPATH=/mine")
    sandbox.setenv(CODEX_THREAD_ID="1", NO_COLOR="1", PYTHONPATH="/icode")
    variables = (await Machine().environment()).variables
    assert (variables["NO_COLOR"], variables["PYTHONPATH"]) == ("1", "/mine")


@pytest.mark.parametrize(
    ("kept", "dropped"),
    [
        ({"CLAUDE_CODE_USE_BEDROCK": "1"}, {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "x", "GIT_EDITOR": "true"}),
        ({"CODEX_HOME": "/c", "GIT_PAGER": "delta"}, {"CODEX_CI": "1", "NO_COLOR": "1", "PAGER": "cat"}),
        ({"NO_COLOR": "1", "PAGER": "cat", "GIT_EDITOR": "true", "AGENT": "1"}, {}),
        ({"OPENCODE_CONFIG_CONTENT": "{}"}, {"OPENCODE": "1", "AGENT": "1"}),
        ({"ICODE_HOME": "/p"}, {"ICODE_SESSION": "s", "ICODE_TOKEN": "t", "OPENCODE_CONFIG_CONTENT": "{}"}),
        ({"GIT_SSH_COMMAND": "ssh"}, {"GIT_DIR": "/x", "GIT_INDEX_FILE": "i", "GIT_CONFIG_PARAMETERS": "'a.b=c'"}),
        ({"DISPLAY": ":0"}, {"TMUX": "x", "TERM_PROGRAM": "x", "COLUMNS": "80", "KITTY_WINDOW_ID": "1"}),
        ({}, {"VIRTUAL_ENV": "/own/", "PYTHONPATH": "/icode", "NICEGUI_PORT": "1"}),
        ({}, {"VIRTUAL_ENV": "/another/project"}),
    ],
)
def test_scrubbing(kept, dropped):
    assert scrub_inherited(kept | dropped | {"PATH": "/own/bin:/bin"}, "/own") == kept | {"PATH": "/bin"}


def test_inherited_path_entries_that_the_login_shell_lost_come_first():
    merged = with_inherited_path({"PATH": "/managed:/bin"}, {"PATH": "/bin:/mine:.:/mine"})
    assert merged["PATH"] == "/mine:/managed:/bin"


def test_the_project_in_which_icode_was_started_is_left_behind():
    change = {
        "p": {"PATH": "/venv/bin:/bin", "MODE": "mine"},
        "n": {"PATH": "/a/bin:/venv/bin:/bin", "DATABASE_URL": "a"},
    }
    record = base64.urlsafe_b64encode(zlib.compress(json.dumps(change).encode())).decode()
    inherited = change["n"] | {"DIRENV_DIFF": record, "DIRENV_DIR": "-/a", "VIRTUAL_ENV": "/venv"}
    assert scrub_inherited(inherited, None) == {"PATH": "/bin", "MODE": "mine"}
