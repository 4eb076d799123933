"""What Windows has to start for a command. It blocks.

npm installs programs as batch files, and cmd.exe would read `&`, `%` and quotes in a prompt as its own. So the batch
file is read here, and the program that it would start is started in its place.
"""

import errno
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from typing import NamedTuple

BATCH = (".bat", ".cmd")
PROGRAMS = (".com", ".exe", *BATCH)  # in the order of the default PATHEXT
MAX_COMMAND_LINE = 32766
MAX_SHIM = 16 * 1024
MAX_SHIMS = 4  # one may start another

_PLAIN_WORD = re.compile(r"[\w.:/\\@+-]+")
_SPECIAL_TO_CMD = re.compile(r"[&|<>^%!]")


def _line(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_IF_EXIST = _line(r'if (not )?exist "([^"]*)" \(')
_IF_DEFINED = _line(r"if (not )?defined (\w+) \(")
_LOOK_FOR_NEWER_NPM = _line(r"for /f .*(npm_prefix_js|prefix -g).* do \(")
_SET = _line(r'set (?:"(\w+)=(.*)"|(\w+)=(.*))')
_START = _line(r"(endlocal & goto #_undefined_# 2>nul \|\| title %comspec% & )?([^&|<>^]+) %\*")
_NO_EFFECT = _line(r"|:.*|rem\b.*|echo off|setlocal|set (pathext|dp0)=.*|goto start|exit /b")
_WORD = re.compile(r'"([^"]*)"|(\S+)')


class Command(NamedTuple):
    argv: list[str]
    variables: dict[str, str]


def find(name: str, variables: Mapping[str, str], folder: str = "") -> str | None:
    """Not shutil.which, which looks in the current folder first and may take npm's script for POSIX shells."""
    if os.path.dirname(name):
        places = [os.path.join(folder, name)]
    else:
        places = [os.path.join(each.strip('"'), name) for each in variables.get("PATH", "").split(";")]
    suffixes = ("",) if name.lower().endswith(PROGRAMS) else PROGRAMS
    files = (os.path.normpath(place + suffix) for place in places if os.path.isabs(place) for suffix in suffixes)
    return next(filter(os.path.isfile, files), None)


def resolve(argv: Sequence[str], variables: Mapping[str, str], folder: str = "") -> Command:
    """With the program's full path, and with the names of variables in capitals. Raises OSError."""
    command = Command(list(argv), {name.upper(): value for name, value in variables.items()})
    for _ in range(MAX_SHIMS):
        name, *arguments = command.argv
        if not (program := find(name, command.variables, folder)):
            raise FileNotFoundError(errno.ENOENT, f"there is no program {name}")
        command = Command([program, *arguments], command.variables)
        if not (program.lower().endswith(BATCH) and (inner := _read_shim(program, command.variables))):
            break
        command = Command([*inner.argv, *arguments], inner.variables)
    program, *arguments = command.argv
    if program.lower().endswith(BATCH) and (
        _SPECIAL_TO_CMD.search(program) or not all(map(_PLAIN_WORD.fullmatch, arguments))
    ):
        raise OSError(errno.EINVAL, f"{program} is a batch file, in which cmd.exe could run arguments as commands")
    if len(subprocess.list2cmdline(command.argv).encode("utf-16-le", "surrogatepass")) > 2 * MAX_COMMAND_LINE:
        raise OSError(errno.E2BIG, f"Windows takes a command line of at most {MAX_COMMAND_LINE:,} characters")
    return command


def _read_shim(path: str, variables: dict[str, str]) -> Command | None:
    """Follows the few statements that package managers write. None if the file does anything else."""
    with open(path, "rb") as file:
        lines = file.read(MAX_SHIM).decode(errors="replace").splitlines()
    folder, local = os.path.dirname(path), dict(variables)

    def expand(text: str) -> str:
        text = re.sub(r"%~dp0|%(\w+)%", lambda it: local.get(it[1].upper(), "") if it[1] else folder + "\\", text)
        return os.path.normpath(text.replace("\\", os.sep)) if text.startswith(folder) else text

    branches: list[bool] = []  # whether each open one is taken
    for line in (each.strip().removeprefix("@") for each in lines):
        if found := _IF_EXIST.fullmatch(line):
            branches.append(os.path.exists(expand(found[2])) != bool(found[1]))
        elif found := _IF_DEFINED.fullmatch(line):
            branches.append(bool(local.get(found[2].upper())) != bool(found[1]))
        elif _LOOK_FOR_NEWER_NPM.fullmatch(line):
            branches.append(False)
        elif branches and line.lower() in (")", ") else ("):
            taken = branches.pop()
            branches += [] if line == ")" else [not taken]
        elif not all(branches) or _NO_EFFECT.fullmatch(line):
            continue
        elif line.lower() == "call :find_dp0":
            local["DP0"] = folder
        elif found := _SET.fullmatch(line):
            local[(found[1] or found[3]).upper()] = expand(found[2] or found[4] or "")
        elif found := _START.fullmatch(line):
            argv = [expand(quoted or bare) for quoted, bare in _WORD.findall(found[2])]
            return Command(argv, variables if found[1] else {name: value for name, value in local.items() if value})
        else:
            return None
    return None
