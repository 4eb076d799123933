"""`icode` and the hook as real programs, of the kind that pip installs. As batch files they would need cmd.exe."""

import re
import sys
import tempfile
from functools import cache
from pathlib import Path, PurePath

from distlib.scripts import ScriptMaker, enquote_executable

from protocol.endpoint import write_private
from protocol.host import WindowsHelpers

_ICODE = "from ui.cli.main import main\nmain()\n"


def install_programs(folder: Path, python: str, hook_source: str) -> tuple[str, WindowsHelpers]:
    """And the word that runs the hook."""
    _install(folder, *_program("icode", _ICODE, sys.executable, "-P"))
    hook = shell_word(_install(folder, *_program("icode-hook", hook_source, python, "-IS")))
    return hook, WindowsHelpers(f"{hook} say", [sys.executable, "-P", "-m", "hostd.machine.serve"])


def shell_word(program: PurePath) -> str:
    """An agent runs its hooks in Git's bash, PowerShell or cmd.exe, and no way of quoting suits all three.

    So a path that would need quotes gives way to the bare name: its folder is on the agent's PATH.
    """
    return path if re.fullmatch(r"[\w.:/~-]+", path := program.as_posix()) else program.name


@cache
def _program(name: str, source: str, python: str, *flags: str) -> tuple[str, bytes]:
    """Its file's name and content. Made once, since the content holds the time."""
    with tempfile.TemporaryDirectory(prefix="icode-") as scratch:
        maker = ScriptMaker(None, scratch)
        maker.executable, maker.variants = enquote_executable(python), {""}
        maker.script_template = source.replace("%", "%%")  # which leaves the entry point below unused
        (made,) = map(Path, maker.make(f"{name} = unused:unused", {"interpreter_args": flags}))
        return made.name, made.read_bytes()


def _install(folder: Path, name: str, content: bytes) -> Path:
    """A program that is running cannot be replaced, so one that is right already is left alone."""
    path = folder / name
    if not path.exists() or path.read_bytes() != content:
        write_private(path, content, 0o700)
    return path
