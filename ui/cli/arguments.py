"""The kinds of argument that commands share."""

import os
import re
import sys
from collections.abc import Callable, Iterable
from typing import TypeVar

import click
from click.shell_completion import CompletionItem

from protocol.client import connect_core
from protocol.errors import IcodeError
from protocol.framing import MAX_FRAME
from protocol.harnesses import ListHarnesses
from protocol.messages import Request
from protocol.projects import ListProjects
from protocol.targets import is_wsl_path
from ui.cli.core import ask
from ui.cli.output import harmless

MAX_LINES = 200_000

T = TypeVar("T")
Completer = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]


def text_or_stdin(context: click.Context, _: click.Parameter, value: str | None) -> str | None:
    """The callback of a TEXT."""
    if value != "-" or context.resilient_parsing:
        return value
    if len(typed := sys.stdin.buffer.read(MAX_FRAME + 1)) > MAX_FRAME:
        raise IcodeError("TEXT_TOO_LONG", f"The input is over {MAX_FRAME // 2**20} MiB.", "Name the file instead.")
    return typed.decode("utf-8-sig", "replace").replace("\r\n", "\n").removesuffix("\n")


def line_numbers(_context: click.Context, _parameter: click.Parameter, value: str | None) -> list[int]:
    """The callback of LINES, such as 3,7-9."""
    numbers: list[int] = []
    for part in value.split(",") if value is not None else ():
        found = re.fullmatch(r" *([1-9][0-9]{0,8})(?: *[-–] *([1-9][0-9]{0,8}))? *", part)
        lines = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not 0 < len(lines) <= MAX_LINES - len(numbers):
            raise click.BadParameter(f"Give up to {MAX_LINES:,} line numbers, as in 3,7-9.")
        numbers += lines
    return numbers


def absolute(path: str) -> str:
    """The core has a working directory of its own."""
    return path if is_wsl_path(path) else os.path.realpath(os.path.expanduser(path))


def ask_about_project(project: str, request: Callable[[str], Request[T]], doing: str = "Waiting for iCode") -> T:
    """A bare word is a name or an id first, and only then a folder here."""
    if "/" in project or project in (".", "..") or project.startswith("~"):
        return ask(request(absolute(project)), doing)
    try:
        return ask(request(project), doing)
    except IcodeError as error:
        if error.code != "PROJECT_NOT_FOUND" or not os.path.isdir(project):
            raise
    return ask(request(absolute(project)), doing)


def completer(request: Request[T], choices: Callable[[T], Iterable[tuple[str, str]]]) -> Completer:
    """`choices` gives words with their descriptions. Pressing Tab starts no core."""

    def complete(_context: click.Context, _parameter: click.Parameter, start: str) -> list[CompletionItem]:
        try:
            with connect_core(start=False) as client:
                found = choices(client.call(request))
        except IcodeError:
            return []
        return [CompletionItem(word, help=harmless(about)) for word, about in found if word.startswith(start)]

    return complete


complete_project = completer(ListProjects(), lambda projects: [(each.name, each.location) for each in projects])
project_argument = click.argument("name", metavar="PROJECT", shell_complete=complete_project)
complete_harness = completer(ListHarnesses(), lambda found: [(each.name, each.title) for each in found])
harness_option = click.option("--harness", metavar="H", shell_complete=complete_harness, help="The agent to run it.")
model_option = click.option("--model", metavar="M", help="The agent's model.")
