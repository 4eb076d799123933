"""Windows has no login shell. The user's variables are settings, which a running program does not see change."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import trio

from hostd.machine import shims
from hostd.machine.commands import run_command
from protocol.machine import Environment

GIT_SECONDS = 10.0
SHELLS = ("pwsh", "powershell", "cmd")


async def read_environment(inherited: Mapping[str, str]) -> Environment:
    variables = with_settings(inherited, await trio.to_thread.run_sync(_settings))
    shell = await trio.to_thread.run_sync(choose_shell, variables)
    return Environment(variables, shell, None, windows=True, git_bash=await _git_bash(variables))


def with_settings(inherited: Mapping[str, str], settings: Mapping[str, str]) -> dict[str, str]:
    """What iCode was started with comes first. So an agent that was installed since is found, and shadows nothing."""
    layers = [{name.upper(): value for name, value in each.items()} for each in (inherited, settings)]
    folders: dict[str, str] = {}
    for folder in filter(None, ";".join(layer.get("PATH", "") for layer in layers).split(";")):
        folders.setdefault(folder.lower().rstrip("\\"), folder)
    return layers[1] | layers[0] | {"PATH": ";".join(folders.values())}


def choose_shell(variables: Mapping[str, str]) -> str:
    found = (shims.find(name, variables) for name in (variables.get("SHELL"), *SHELLS) if name)
    return next(filter(None, found), SHELLS[-1])


async def _git_bash(variables: Mapping[str, str]) -> str | None:
    """Never the `bash` on PATH, which leads into WSL. Git's programs are in its mingw64/libexec/git-core."""
    with suppress(OSError, trio.TooSlowError):
        said = await run_command(["git", "--exec-path"], variables, seconds=GIT_SECONDS)
        bash = Path(said.output.decode(errors="replace").strip()).parent.parent.parent / "bin" / "bash.exe"
        if bash.is_absolute() and await trio.Path(bash).exists():
            return str(bash)
    return None


def _settings() -> dict[str, str]:
    import win32api
    import win32profile
    import win32security as security

    token = security.OpenProcessToken(win32api.GetCurrentProcess(), security.TOKEN_QUERY | security.TOKEN_DUPLICATE)
    return dict(win32profile.CreateEnvironmentBlock(token, False))
