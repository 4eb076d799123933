"""The public surface as the code has it now, one fact a line. Run as a module, it adds the new ones to surface.txt."""

import ast
import json
import re
from datetime import datetime
from pathlib import Path
from types import NoneType, SimpleNamespace, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import click

from actors.agent_tools import tools
from actors.agent_tools.caller import AgentRole
from actors.projects import recipe
from actors.projects.rules import OWN_KEYS
from actors.settings import rules
from protocol import files, radar
from protocol.errors import unreachable
from protocol.recipes import Recipe
from tests.public import event_kinds, printed
from tests.public.returned import RETURNED
from tests.support.requirements import PROJECT
from ui.cli import main
from ui.cli.root import icode

RECORDED = Path(__file__).with_name("surface.txt")
PLAIN = {str: "text", bytes: "text", int: "integer", float: "number", bool: "boolean", datetime: "time"}
PLAIN |= {NoneType: "null", Any: "anything"}
# A record goes by the name of its class, which is no more public than its module. These have another: they share
# theirs, or were renamed after they were recorded.
ALIASES = {files.Entry: "FolderEntry", radar.Entry: "RadarEntry"}
FREE_WORDING = {"gates.instruction"}  # settings whose default is a prompt
CODE = re.compile(r"[A-Z][A-Z0-9_]+")
TAKE_A_CODE = ("IcodeError", "Unreachable", "DiskFull", "Refusal", "refusal")


def recorded():
    return set(RECORDED.read_text(encoding="utf-8").splitlines())


def current():
    return {*commands(), *records(), *failures(), *settings(), *mcp_tools(), *events(), *addresses(), *variables()}


def runnable(command=icode, above=()):
    """Each command line that does something, with its command."""
    is_group = isinstance(command, click.Group)
    if not is_group or command.invoke_without_command:
        yield " ".join(above), command
    for name in command.list_commands(None) if is_group else ():
        yield from runnable(command.get_command(None, name), (*above, name))


def commands():
    for line, command in [("", icode), *runnable()]:
        head = f"icode {line}".strip()
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        options = [each for each in command.params if isinstance(each, click.Option)]
        # In one line, so that a further required parameter is a change, and no addition.
        needed = [f"argument {place}" for place, each in enumerate(arguments, 1) if each.required]
        needed += [each.opts[0] for each in options if each.required]
        yield f"{head}: needs {', '.join(needed) or 'nothing'}"
        for place, argument in enumerate(arguments, 1):
            yield from _parameter(f"{head}: argument {place}", argument)
        for option in options:
            for name in (*option.opts, *option.secondary_opts):
                yield from _parameter(f"{head}: option {name}", option)
        if line:
            assert line in printed.PRINTED, f"Say in {printed.__file__} what `{head} --json` prints."
            yield from (f"{head}: prints {named(kind)}" for kind in members(printed.PRINTED[line]))


def _parameter(head, parameter):
    is_flag = getattr(parameter, "is_flag", False)
    numeric = {click.types.IntParamType: "integer", click.types.FloatParamType: "number"}
    kind = next((name for each, name in numeric.items() if isinstance(parameter.type, each)), "text")
    facts = ["flag" if is_flag else kind]
    if parameter.nargs != 1 or parameter.multiple:
        facts.append(f"{parameter.nargs} of them" if parameter.nargs > 1 else "any number of them")
    if not is_flag and isinstance(parameter.default, str | int | float):
        facts.append(f"by default {json.dumps(parameter.default)}")
    yield f"{head} is {', '.join(facts)}"
    yield from (f"{head} may be {choice}" for choice in getattr(parameter.type, "choices", ()))


def members(kind):
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


def named(kind):
    origin, inner = get_origin(kind), get_args(kind)
    if len(members(kind)) > 1:
        return " or ".join(map(named, inner))
    if origin is Literal:
        return "choice"
    if origin is dict:
        return f"map of {named(inner[1])}"
    if origin in (list, tuple):
        return f"list of {named(inner[0])}"
    return PLAIN.get(kind) or ALIASES.get(kind, kind.__name__)


def _leaves(kind):
    if get_origin(kind) in (None, Literal):
        yield kind
    else:
        yield from (leaf for inner in get_args(kind) if inner is not ... for leaf in _leaves(inner))


def records():
    yield f"icode --version: prints {named(printed.Version)}"
    yield f"icode: on failure prints {named(printed.Failure)}"
    roots = (printed.Version, printed.Failure, *printed.PRINTED.values(), *RETURNED.values())
    waiting, done = [leaf for root in roots for leaf in _leaves(root)], set(PLAIN)
    while waiting:
        if (record := waiting.pop()) in done:
            continue
        assert named(record) not in map(named, done), f"Give {record} a name of its own in ALIASES."
        done.add(record)
        for name, kind in get_type_hints(record).items():
            head = f"record {named(record)}: {name}"
            yield f"{head} is {named(kind)}"
            for leaf in _leaves(kind):
                if get_origin(leaf) is Literal:
                    yield from (f"{head} may be {value}" for value in get_args(leaf))
                else:
                    waiting.append(leaf)


def failures():
    yield from (
        f"exit {getattr(main, name)}: {name}" for name in ("FAILED", "WRONG_USAGE", "INTERRUPTED", "PIPE_CLOSED")
    )
    yield from (f"error {unreachable(peer, '').code}" for peer in ("core", "host"))
    for package in ("protocol", "hostd", "wsl_relay", "actors", "ui"):
        for path in (PROJECT / package).rglob("*.py"):
            if CODE.search(source := path.read_text(encoding="utf-8")):
                yield from (f"error {code}" for node in ast.walk(ast.parse(source)) for code in _codes(node))


def _codes(node):
    """Those that an error is made with, at once or through a variable `code`."""
    match node:
        case ast.Call(ast.Name(name), [value, *_]) if name in TAKE_A_CODE:
            pass
        case ast.Assign([ast.Name("code") | ast.Tuple([ast.Name("code"), *_])], value):
            pass
        case _:
            return []
    texts = [part.value for part in ast.walk(value) if isinstance(part, ast.Constant) and isinstance(part.value, str)]
    return filter(CODE.fullmatch, texts)


def settings():
    for name, key in {**rules.KEYS, "harness.NAME.command": rules.COMMAND}.items():
        yield from _setting(f"config.toml: {name}", key.rule)
    for name in rules.KEYS.keys() - FREE_WORDING:
        yield from _default(f"config.toml: {name}", rules.KEYS[name].default)
    for name, rule in recipe.KEYS.items():
        yield from _setting(f".icode.toml: {name}", rule)
        yield from _default(f".icode.toml: {name}", getattr(Recipe(), name))
    yield from (f"project setting: {name}" for name in (*OWN_KEYS, "slots", *recipe.KEYS))


def _default(head, value):
    """A list of what to guard may grow."""
    if isinstance(value, list | tuple) and value:
        return [f"{head} by default holds {json.dumps(each)}" for each in value]
    return [f"{head} is by default {json.dumps(value)}"]


def _setting(head, rule):
    """A rule is a function, so it is asked about a value of each kind, and about the words that it quotes."""
    samples = {"boolean": [True], "integer": [1, 10], "number": [1.5], "text": ["a", "(a)"], "list of text": [["a"]]}
    yield head
    yield from (f"{head} takes {kind}" for kind, values in samples.items() if any(map(rule.accepts, values)))
    yield from (f'{head} may be "{word}"' for word in re.findall(r'"([^"]*)"', rule.expected) if rule.accepts(word))


def mcp_tools():
    callers = {role: (role, None) for role in get_args(AgentRole)} | {"agent with a task": ("agent", "tsk")}
    for title, (role, task) in callers.items():
        for name, tool in tools.tools_for(SimpleNamespace(role=role, record=SimpleNamespace(task=task))).items():
            yield f"mcp role {title}: {name}"
            needed = [field for field, about in tool.model_fields.items() if about.is_required()]
            yield f"mcp tool {name}: needs {', '.join(needed) or 'nothing'}"
            for field, about in tool.model_fields.items():
                head, kind = f"mcp tool {name}: {field}", about.annotation
                yield f"{head} is {named(kind)}"
                yield from (f"{head} may be {value}" for value in get_args(kind) if get_origin(kind) is Literal)
                if not about.is_required():
                    yield from _default(head, about.default)
    yield from (f"mcp tool {name}: returns {named(kind)}" for name, it in RETURNED.items() for kind in members(it))


def events():
    return (f"event {kind}" for kind in event_kinds.logged())


def addresses():
    from protocol import pages
    from ui.web import shell
    from ui.web.views.project import PARTS

    found = [
        *(place.address for place in (*shell.RAIL, shell.MIRA)),
        *(*pages.SHELF_ADDRESSES.values(), pages.BOARD, pages.INBOX, pages.LANDINGS),
        *(pages.task_address("ID"), pages.session_address("ID")),
        *(pages.project_address("ID", part) for part in PARTS),
    ]
    # Views read the rest of their address themselves, and the guide lists those.
    guide = (PROJECT / "docs/guide.md").read_text(encoding="utf-8")
    found += re.findall(r"`(/[\w/]*)`", guide.partition("## Addresses")[2].partition("\n#")[0])
    return (f"page {address}" for address in found)


def variables():
    manual = (PROJECT / "docs/cli.md").read_text(encoding="utf-8")
    return (f"variable {name}" for name in re.findall(r"`(ICODE_\w+)`", manual))


if __name__ == "__main__":
    before, now = recorded(), current()
    RECORDED.write_text("".join(f"{line}\n" for line in sorted(before | now)), encoding="utf-8", newline="\n")
    print(*(f"+ {line}" for line in sorted(now - before)), sep="\n")
    print(*(f"No longer true: {line}" for line in sorted(before - now)), sep="\n")
