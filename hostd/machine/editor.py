"""Opens a folder in the person's editor, which outlives iCode."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import trio

from hostd.machine.children import Streams, child
from hostd.machine.commands import tail
from hostd.machine.probes import find_program, probe
from protocol.errors import IcodeError
from protocol.machine import Environment
from protocol.targets import LOCAL

EDITORS = ("code", "cursor", "zed", "subl", "idea", "windsurf", "codium", "zeditor", "pycharm", "webstorm")
LIKE_VS_CODE = ("code", "code-insiders", "cursor", "windsurf", "codium")
START_SECONDS = 2.0  # an editor that still runs after this has started

_REMEDY = "Name an editor that opens a window: `icode config set editor.command 'code {path}'`."


async def open_editor(path: str, command: Sequence[str], environment: Environment, target: str = LOCAL) -> str:
    if target == LOCAL and not (os.path.isabs(path) and await trio.Path(path).is_dir()):
        raise IcodeError("PATH_NOT_FOUND", f"There is no folder {path}.", "Move it back, or restore its session.")
    name, *arguments = command or [await _first_installed(environment)]
    found = await probe(name, (), environment)
    if found.status != "available" or not found.path:
        raise IcodeError("EDITOR_MISSING", str(found.problem), _REMEDY)
    words = _with_path(arguments, path) if target == LOCAL else _on_guest(name, arguments, target, path)
    if problem := await _start([found.path, *words], path if target == LOCAL else Path.home(), environment):
        raise IcodeError("EDITOR_FAILED", f"`{name}` {problem}", _REMEDY)
    return os.path.basename(name)


async def _first_installed(environment: Environment) -> str:
    for name in EDITORS:
        if await find_program(name, environment):
            return name
    cause = f"None of {', '.join(EDITORS)} is on your login shell's PATH. {environment.problem or ''}"
    raise IcodeError("EDITOR_MISSING", cause.strip(), _REMEDY)


def _with_path(arguments: Sequence[str], path: str) -> list[str]:
    if any("{path}" in argument for argument in arguments):
        return [argument.replace("{path}", path) for argument in arguments]
    return [*arguments, path]


def _on_guest(editor: str, arguments: Sequence[str], target: str, path: str) -> list[str]:
    """The editor runs here, and has to reach the guest by itself."""
    kind, _, host = target.partition(":")
    if any("{host}" in argument for argument in arguments):
        return _with_path([argument.replace("{host}", host) for argument in arguments], path)
    if Path(editor).stem in LIKE_VS_CODE:
        return ["--remote", f"{'wsl' if kind == 'wsl' else 'ssh-remote'}+{host}", *_with_path(arguments, path)]
    remedy = "Name one that can, with {host}: `icode config set editor.command 'zed ssh://{host}{path}'`."
    raise IcodeError("EDITOR_FAILED", f"iCode does not know how `{editor}` opens a folder on {target}.", remedy)


async def _start(command: list[str], folder: str | Path, environment: Environment) -> str | None:
    """What went wrong, if it did so at once."""
    with tempfile.TemporaryFile() as errors:
        streams: Streams = subprocess.DEVNULL, subprocess.DEVNULL, errors
        try:
            async with child(command, environment.variables, Path(folder), streams) as process:
                with trio.move_on_after(START_SECONDS):
                    if code := await process.wait():
                        return f"failed with exit code {code}.\n{tail(errors)[-500:]}".strip()
        except OSError as error:
            return f"could not be run: {error.strerror}."
    return None
