from datetime import datetime
from types import NoneType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from tests.public import printed, surface

BROKEN = """Programs written against a release rely on these, and they are no longer true:
{}
Bring them back. Only a line that was never released may be deleted from tests/public/surface.txt."""
UNRECORDED = """These are new to the public surface:
{}
If they are meant to stay for good, run `tools/test --exec python -m tests.public.surface` and commit the result."""


def test_the_public_surface_only_grows_and_is_recorded():
    recorded, current = surface.recorded(), surface.current()
    differences = {BROKEN: recorded - current, UNRECORDED: current - recorded}
    faults = [message.format("\n".join(sorted(lines))) for message, lines in differences.items() if lines]
    assert not faults, "\n\n".join(faults)


def misfits(value, kind, where):
    origin, inner = get_origin(kind), get_args(kind)
    if len(surface.members(kind)) > 1:
        return min((misfits(value, each, where) for each in inner), key=len)
    if origin in (list, tuple) and isinstance(value, list):
        return [fault for item in value for fault in misfits(item, inner[0], f"{where}[]")]
    if origin is dict and isinstance(value, dict):
        return [fault for key, item in value.items() for fault in misfits(item, inner[1], f"{where}.{key}")]
    if not origin and kind not in surface.PLAIN and isinstance(value, dict):
        fields = get_type_hints(kind)
        odd = [f"{where}.{name} is missing, or not declared" for name in value.keys() ^ fields.keys()]
        shared = value.keys() & fields.keys()
        return odd + [fault for name in shared for fault in misfits(value[name], fields[name], f"{where}.{name}")]
    if kind is datetime and isinstance(value, str):
        fits = datetime.fromisoformat(value).tzinfo is not None
    elif origin is Literal:
        fits = value in inner
    else:
        types = {float: (float, int), bytes: (str,), None: (NoneType,)}.get(kind, (kind,))
        fits = kind is Any or type(value) in types
    return [] if fits else [f"{where} is {value!r}, not {surface.named(kind)}"]


def test_the_answers_that_commands_put_together_themselves_are_as_declared(sandbox, desk):
    def run(command, *arguments):
        answer = sandbox.json(*command.split(), *arguments)
        assert misfits(answer, printed.PRINTED[command], command) == [], "tests/public/printed.py says otherwise."
        return answer

    task = desk.reviewed("write tests/test_a.py pass")
    desk.setting("editor.command", "true")
    schedule = run("schedule new", "repo", "Tidy up", "--daily", "03:00")["id"]
    run("queue pause")
    run("schedule run", schedule)
    run("schedule show", schedule)
    run("task diff", task.id)
    run("file show", task.session, "README.md")
    run("session read", task.session, "--ansi")
    run("session edit", task.session)
    run("project show", "repo")
    run("project approve", "repo")
    run("mira", "--stop")
    for command in ("status", "queue show", "diag", "desktop install", "desktop uninstall"):
        run(command)
    assert misfits({"error": sandbox.refusal("task", "show", "none")}, printed.Failure, "error") == []
    run("stop")
