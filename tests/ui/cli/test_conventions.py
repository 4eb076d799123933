import json
import os
import re
import signal
import subprocess

import click
import pytest

from protocol import VERSION
from tests.support.requirements import PROJECT
from tests.support.sandbox import eventually
from ui.cli.root import icode


def command_lines(group=icode, above=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from command_lines(command, (*above, name))
        else:
            yield " ".join((*above, name)), command


def test_every_command_and_option_is_in_the_manual():
    manual = (PROJECT / "docs/cli.md").read_text().partition("## Exit codes")[0]
    for line, command in command_lines():
        [row] = re.findall(rf"^\| `{line}[ `].*", manual, re.MULTILINE)
        for option in command.params:
            if isinstance(option, click.Option) and option.name != "json":
                assert any(name in row for name in option.opts), (line, option.name)


def test_help_version_completion_and_a_needless_stop_start_nothing(sandbox):
    assert "session" in sandbox.icode("--help").stdout
    assert "--json" in sandbox.icode("session", "new", "--help").stdout
    assert sandbox.json("--version") == {"version": VERSION}
    assert complete(sandbox, "icode se") == ["session"]
    assert complete(sandbox, "icode session show ") == []
    assert sandbox.json("stop")["stopped"] is False
    assert not sandbox.profile.home.exists()


def complete(sandbox, line):
    variables = {"_ICODE_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": line.count(" ")}
    return re.findall(r"plain,(.*)", sandbox.icode(env=variables).stdout)


def test_ids_and_names_are_completed(sandbox, shell):
    assert complete(sandbox, "icode session show ") == [shell["id"]]
    assert complete(sandbox, "icode project show r") == ["repo"]


def test_a_command_loads_only_its_subject(sandbox):
    imports = sandbox.icode("project", "list", env={"PYTHONVERBOSE": "1"}).stderr
    modules = set(re.findall(r"^import '(\S+)'", imports, re.MULTILINE))
    assert "protocol.projects" in modules
    assert not modules & {"trio", "rich", "nicegui", "protocol.sessions", "ui.cli.commands.session"}


@pytest.mark.parametrize("line", ["", "sesion", "session", "session show", "events --limit x", "status --odd"])
def test_wrong_usage_exits_2(sandbox, line):
    result = sandbox.icode(*line.split())
    assert (result.returncode, result.stdout, bool(result.stderr)) == (2, "", True)
    result = sandbox.icode(*line.split(), "--json")
    assert (result.returncode, json.loads(result.stdout)["error"]["code"]) == (2, "USAGE")


def test_a_refusal_names_cause_code_and_remedy(sandbox):
    error = sandbox.refusal("project", "add", ".")
    result = sandbox.icode("project", "add", ".")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == f"error: {error['message']} [NOT_A_REPOSITORY]\n{error['remedy']}\n"


def test_a_closed_pipe_ends_quietly(sandbox):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*sandbox.command, "--version"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_events_are_followed_one_object_a_line_until_ctrl_c(sandbox, terminal, project):
    window = terminal("events", "--follow", "--json", columns=500)
    window.shows("project.added")
    sandbox.json("project", "remove", "repo")
    window.shows("project.removed")
    assert [json.loads(line)["kind"] for line in window.text().splitlines()] == ["project.added", "project.removed"]
    window.process.send_signal(signal.SIGINT)
    assert window.exit_code() == 130
    assert "Traceback" not in window.text()
    assert [event["kind"] for event in sandbox.json("events", "--limit", "1")] == ["project.removed"]


def test_peoples_text_is_neither_markup_nor_control(sandbox, terminal, shell):
    sandbox.json("session", "rename", shell["id"], "[bold]x[/nope] :smile:")
    with open(f"{shell['worktree']}/a\x1b[2Jb", "w") as file:
        file.write("\x1b]0;title\x07\n")
    window = terminal("session", "list")
    window.shows("[bold]x[/nope] :smile:")
    terminal("session", "diff", shell["id"]).shows("a␛[2Jb")
    assert "+␛]0;title␇" in sandbox.icode("session", "diff", shell["id"]).stdout


def test_long_work_shows_progress_and_ctrl_c_takes_it_back(sandbox, terminal, repo, project):
    (repo / ".git/hooks/post-checkout").symlink_to(sandbox.script("slow", "sleep 600"))
    window = terminal("session", "new", "repo", "--harness", "shell")
    window.shows("Making the worktree…")
    window.type("\x03")
    assert window.exit_code() == 130
    assert window.state() == window.first_state
    eventually(lambda: sandbox.git(repo, "branch") == "* main" and sandbox.json("session", "list") == [])
