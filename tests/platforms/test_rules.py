"""The rules for Windows and macOS that need neither."""

import json
import os
import sys
from pathlib import Path, PureWindowsPath

import pytest

from hostd.checkout.filesystem import differs_in_case_only, extended, windows_can_name
from hostd.machine import login
from hostd.machine.windows_login import choose_shell, with_settings
from hostd.terminal.windows_helpers import install_programs, shell_word
from protocol import sharing
from tests.support.requirements import program

HOOK = (Path(login.__file__).parents[1] / "hook.py").read_text()


@pytest.mark.parametrize(
    "path",
    [
        r"..\outside",
        "C:/x",
        "C:x",
        "a.txt:stream",
        ".git./config",
        ".git /config",
        "GIT~1/config",
        "src/NUL",
        "aux.c",
        "a?",
    ],
)
def test_a_path_that_windows_would_read_as_another(path):
    assert not windows_can_name(path)


@pytest.mark.parametrize("path", ["src/app.py", ".github/x.yml", "文档/é x.md", "console.js", "com10", "a~1", "null"])
def test_an_ordinary_path(path):
    assert windows_can_name(path)


@pytest.mark.parametrize(
    ("path", "long"),
    [
        ("C:/work/a/../b", r"\\?\C:\work\b"),
        (r"\\server\share\x", r"\\?\UNC\server\share\x"),
        (r"\\?\C:\x", r"\\?\C:\x"),
    ],
)
def test_the_form_for_long_paths(path, long):
    assert extended(path) == long


def test_a_name_in_another_case_is_taken_only_by_another_file(sandbox, monkeypatch):
    lower, upper = sandbox.home / "readme", sandbox.home / "README"
    lower.touch()
    monkeypatch.setattr(os.path, "lexists", lambda _: True)  # as where case does not count
    assert differs_in_case_only(lower, upper)
    assert not differs_in_case_only(lower, lower)
    assert not differs_in_case_only(lower, sandbox.home / "other")
    monkeypatch.setattr(os, "listdir", lambda _: ["readme", "README"])
    assert not differs_in_case_only(lower, upper)


def test_a_file_that_is_open_elsewhere_is_waited_for_but_not_for_ever(monkeypatch):
    monkeypatch.setattr(sharing, "PAUSES", (0, 0))

    def replace(refusals):
        if refusals:
            raise refusals.pop()
        return "replaced"

    assert sharing.patiently(replace, [PermissionError()] * 2) == "replaced"
    with pytest.raises(PermissionError):
        sharing.patiently(replace, [PermissionError()] * 3)


def test_settings_made_since_the_start_add_to_the_environment():
    inherited = {"PATH": "C:\\mine;C:\\Windows", "EDITOR": "vim"}
    settings = {"Path": "c:\\windows\\;;C:\\npm", "Editor": "notepad", "Key": "new"}
    assert with_settings(inherited, settings) == {"PATH": "C:\\mine;C:\\Windows;C:\\npm", "EDITOR": "vim", "KEY": "new"}


def test_the_shell_is_the_persons_own_or_the_newest_powershell(sandbox):
    for name in ("cmd", "powershell", "pwsh"):
        (shell := sandbox.bin / f"{name}.exe").touch()
        assert choose_shell({"PATH": str(sandbox.bin), "SHELL": "/no/such/bash"}) == str(shell)
    assert choose_shell({"PATH": str(sandbox.bin), "SHELL": "cmd"}) == str(sandbox.bin / "cmd.exe")


@pytest.mark.parametrize(
    ("user", "word"), [("Zoë", "C:/Users/Zoë/hook.exe"), ("Ann Lee", "hook.exe"), ("O'Neil", "hook.exe")]
)
def test_a_hook_is_named_without_quotes(user, word):
    assert shell_word(PureWindowsPath("C:/Users", user, "hook.exe")) == word


def test_the_helper_programs_run_and_are_not_written_twice(sandbox):
    hook, helpers = install_programs(sandbox.bin, sys.executable, HOOK)
    written = {path.stem: (path, path.stat().st_ino) for path in sandbox.bin.glob("icode*")}
    assert install_programs(sandbox.bin, sys.executable, HOOK) == (hook, helpers)
    assert all(path.stat().st_ino == inode for path, inode in written.values())

    text = json.dumps('100% "é" & $x', ensure_ascii=False)
    assert sandbox.run(*helpers.say_command.split(), "IT", env={"IT": text}, stdin="{}").stdout == text
    (sandbox.home / "ui.py").write_text("raise SystemExit('the project has a module of that name')")
    assert "session" in sandbox.run(written["icode"][0], "--help").stdout


@pytest.mark.skipif(sys.platform == "win32", reason="login shells")
@pytest.mark.parametrize(
    ("shell", "file", "line"),
    [
        ("zsh", ".zprofile", "export FROM_RC=é"),
        ("fish", ".config/fish/config.fish", "set -x FROM_RC é"),
        ("tcsh", ".tcshrc", "setenv FROM_RC é"),
    ],
)
async def test_the_login_environment_as_macos_reads_it(sandbox, monkeypatch, shell, file, line):
    monkeypatch.setattr(login, "PRINTER", login.PYTHON_PRINTER)
    (sandbox.home / file).parent.mkdir(parents=True, exist_ok=True)
    (sandbox.home / file).write_text(f"{line}\n")
    sandbox.setenv(SHELL=program(shell), TWO_LINES="a\nb=c")
    found = await login.read_environment()
    assert (found.problem, found.variables["FROM_RC"], found.variables["TWO_LINES"]) == (None, "é", "a\nb=c")
