"""What the core asks of a target, which goes by that target's system and not by its own."""

import json
import sys
import tomllib
from types import SimpleNamespace

import pytest

from actors.harnesses import claude, codex, opencode
from actors.harnesses.adapter import Context
from actors.harnesses.command import in_order
from actors.projects.mcp_rules import Definition
from actors.sessions.equipment import equip
from hostd.machine.login import read_environment
from protocol.checkout import GitFolders
from protocol.errors import IcodeError
from protocol.host import Helpers, WindowsHelpers
from protocol.machine import Environment

HELPERS = Helpers(
    "127.0.0.1:5000",
    "icode-hook.exe 127.0.0.1:5000",
    r"C:\Ann Lee\plugin.js",
    r"C:\Ann Lee\bin",
    windows=WindowsHelpers("icode-hook.exe say", ["python.exe", "serve"]),
)
CONTEXT = Context(
    SimpleNamespace(path=r"C:\work"),
    GitFolders(r"C:\own", r"C:\git", False),
    HELPERS,
    {},
    None,
    None,
    False,
    reminder="Mind.",
)
HOOKS = [HELPERS.hook_command, "icode-hook.exe say ICODE_REMINDER"]


@pytest.mark.parametrize(("windows", "path"), [(True, "a;bin"), (False, "a:bin")])
def test_the_path_has_the_targets_separator(windows, path):
    assert Environment({"PATH": "a"}, "shell", None, windows).path_with("bin") == path


def test_no_hook_on_windows_needs_a_posix_shell():
    settings = json.loads(claude.launches(CONTEXT)[0].arguments[1])
    assert [hook["command"] for hook in settings["hooks"]["UserPromptSubmit"][0]["hooks"]] == HOOKS

    config = tomllib.loads(
        "\n".join(word for word in codex.launches(CONTEXT)[0].arguments if word.startswith("hooks."))
    )
    assert [hook["command"] for hook in config["hooks"]["UserPromptSubmit"][0]["hooks"]] == HOOKS
    assert r"C:\<session-flags>\config.toml:user_prompt_submit:0:1" in config["hooks"]["state"]

    config = json.loads(opencode.launches(CONTEXT)[0].environment[opencode.CONFIG])
    assert config["plugin"] == ["file:///C:/Ann%20Lee/plugin.js"]


def test_a_projects_server_on_windows_has_its_secret_on_no_command_line():
    defined = {"db": Definition(command=["npx", "db"], env={"KEY": "secret"})}
    found = equip(SimpleNamespace(has_tools=False), HELPERS, defined, {})
    [server] = found.servers
    assert server.command == ("python.exe", "serve", "ICODE_MCP_0")
    assert json.loads(found.variables["ICODE_MCP_0"]) == {"command": ["npx", "db"], "env": {"KEY": "secret"}}


async def test_a_projects_commands_reach_gits_bash_whole_and_stop_at_a_failure(sandbox):
    bash = (await read_environment()).git_bash if sys.platform == "win32" else "bash"
    lines = [r"""printf %s 'a "b" \c é' > first""", "exit 4", "touch third"]
    adapter = in_order(Environment({}, "pwsh", None, True, bash), lines)
    [launch] = adapter.launches(CONTEXT)
    assert sandbox.run(adapter.program, *launch.arguments, env=launch.environment).returncode == 4
    assert (sandbox.home / "first").read_bytes() == r'a "b" \c é'.encode()
    assert not (sandbox.home / "third").exists()


def test_a_git_without_bash_is_named():
    with pytest.raises(IcodeError, match="Git for Windows"):
        in_order(Environment({}, "pwsh", None, True), ["true"])
