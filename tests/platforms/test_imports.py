"""mypy checks attributes for each system, but takes the import of a module that is not there."""

import ast
from functools import cache
from types import SimpleNamespace

import pytest

from tests.support.requirements import PROJECT

PACKAGES = ("protocol", "hostd", "wsl_relay", "actors", "ui")
ABSENT = {
    "win32": {"fcntl", "grp", "inotify_simple", "posix", "pty", "ptyprocess", "pwd", "resource", "termios", "tty"},
    "darwin": {"inotify_simple", "msvcrt", "pywintypes", "winpty", "winreg"},
}
# Only code for their own system may load these.
OWN_SYSTEM = {
    "win32": {"hostd.checkout.linux_events", "hostd.terminal.posix", "hostd.terminal.spawner"},
    "darwin": {"hostd.checkout.linux_events", "hostd.machine.jobs", "hostd.terminal.conpty"},
}


@cache
def statements(path):
    return ast.parse(path.read_bytes()).body


def imported(body, platform):
    """As the module loads."""
    for statement in body:
        match statement:
            case ast.Import(names):
                yield from (name.name for name in names)
            case ast.ImportFrom(module, names):
                yield from (module, *(f"{module}.{name.name}" for name in names))
            case ast.If(test, then, otherwise) if (text := ast.unparse(test)).startswith("sys.platform"):
                taken = eval(text, {"sys": SimpleNamespace(platform=platform)})
                yield from imported(then if taken else otherwise, platform)


def faults(paths, platform):
    """They are followed into the project's own modules."""
    pending, found = list(paths), []
    for path in pending:
        for name in imported(statements(path), platform):
            if name in ABSENT[platform] | OWN_SYSTEM[platform]:
                found.append(f"{path.relative_to(PROJECT)} imports {name}")
            elif (file := PROJECT / f"{name.replace('.', '/')}.py").exists() and file not in pending:
                pending.append(file)
    return found


@pytest.mark.parametrize("platform", ABSENT)
def test_no_module_loads_what_its_system_lacks(platform):
    exempt = {PROJECT / f"{name.replace('.', '/')}.py" for name in OWN_SYSTEM[platform]}
    paths = [path for package in PACKAGES for path in (PROJECT / package).rglob("*.py") if path not in exempt]
    assert faults(paths, platform) == []
    assert all(faults([path], platform) for path in exempt)


def test_nor_do_the_tools_and_the_tests_that_windows_runs():
    tools = [f"tools/{name}.py" for name in ("bootstrap", "loopback", "provision", "run_icode", "run_tests")]
    tests = ["tests/conftest.py", *(PROJECT / "tests/portable.txt").read_text().split()]
    assert faults([PROJECT / name for name in tools + tests], "win32") == []
