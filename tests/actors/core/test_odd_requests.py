"""Every field of every request gets odd values, and each must end in a result or in a short, clear refusal."""

from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin
from unittest.mock import MagicMock

import attrs
import pytest
import trio

from actors.core.routes import routes_of
from actors.sessions.delivery import MAX_OPEN
from protocol import attention, changes, notes, schedules, system, undo
from protocol.connection import open_connection
from protocol.endpoint import Endpoint
from protocol.errors import IcodeError
from protocol.messages import Subscription
from tests.support.odd_texts import HIT, ODD_NUMBERS, ODD_TEXTS

PATIENCE = 60
MANY = 2000
SILENT = (attention.FollowEvents,)  # until something happens
# They use up what the others need, so they come last, and in this order.
ENDING = (
    "Accept",
    "Reject",
    "Land",
    "Retry",
    "CancelTask",
    "CleanTask",
    "RemoveSession",
    "ForgetSession",
    "RemoveProject",
)


def plain(kind, name, scene):
    """A value that the core would take, so that the odd one beside it is what gets judged."""
    origin, arguments = get_origin(kind), get_args(kind)
    if name in scene and attrs.has(kind) == attrs.has(type(scene[name])):
        return scene[name]
    if attrs.has(kind):
        wanted = [field for field in attrs.fields(kind) if field.default is attrs.NOTHING]
        given = scene.get(kind.__name__, {})
        return kind(**{field.name: plain(field.type, field.name, scene) for field in wanted} | given)
    if origin in (Union, UnionType):
        return plain(arguments[0], name, scene)
    if origin is Literal:
        return arguments[0]
    return origin() if origin else {str: "plain", int: 1, float: 1.0, bool: False, bytes: b"plain"}[kind]


def spoilt(kind, name, value, scene):
    """Each way to make one part of the value odd, with a label."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        for each in (each for each in arguments if each is not NoneType):
            fits = isinstance(value, get_origin(each) or each) if get_origin(each) is not Literal else True
            yield from spoilt(each, name, value if fits else plain(each, name, scene), scene)
    elif attrs.has(kind):
        for field in attrs.fields(kind):
            for label, odd in spoilt(field.type, field.name, getattr(value, field.name), scene):
                yield f"{kind.__name__}.{field.name}: {label}", attrs.evolve(value, **{field.name: odd})
    elif origin is list:
        item = value[0] if value else plain(arguments[0], name.removesuffix("s"), scene)
        yield from ((label, [odd]) for label, odd in spoilt(arguments[0], name, item, scene))
        yield "very many", [item] * MANY
    elif origin is dict:
        for label, odd in ODD_TEXTS.items():
            yield from ((f"{label} as a key", {odd: "plain"}), (label, {"plain": odd}))
    elif kind is str:
        folder = f"{value}/" if value.startswith("/") else ""
        yield from ((label, folder + odd) for label, odd in ODD_TEXTS.items())
    elif kind in ODD_NUMBERS:
        yield from ((repr(odd), odd) for odd in ODD_NUMBERS[kind])


async def ask(core, request):
    """Of a subscription, the first item is enough."""
    if not isinstance(request, Subscription):
        await core.call(request)
        return
    with trio.move_on_after(0.2 if isinstance(request, SILENT) else PATIENCE + 1) as reading:

        async def enough(_):
            reading.cancel()

        await core.subscribe(request, enough)


async def fault_of(core, request):
    with trio.move_on_after(PATIENCE):
        try:
            await ask(core, request)
        except IcodeError as error:
            unclear = error.code in ("INTERNAL", "CORE_UNREACHABLE", "FRAME_TOO_LARGE") or len(str(error)) > 20_000
            return f"{error.code}: {str(error)[:200]!r}" if unclear else None
        return None
    return "no answer"


@pytest.fixture
def scene(sandbox, workbench, desk, mira):
    """By the name of a field, its plain value; by the name of a class, those fields that differ for it."""
    project = workbench.project()
    session = workbench.wait(workbench.session("write README.md changed"), activity="done")
    reviewed, waiting = desk.reviewed(), desk.new("Later", backlog=True)
    anchor = workbench.call(notes.AnchorLines(session.id, changes.Subject("README.md"), "after", 1, 1))
    cadence = schedules.Cadence("daily", "03:00")
    mira.will(*['{"reply": "Yes."}'] * 50)
    return {
        "project": project.id,
        "session": session.id,
        "task": reviewed.id,
        "work": [reviewed.id],
        "path": "README.md",
        "paths": ["README.md"],
        "side": "after",
        "target": "local",
        "commit": "HEAD",
        "key": "name",
        "harness": "claude",
        "anchor": anchor,
        "cadence": cadence,
        "note": workbench.call(notes.AddNote(session.id, anchor, "A note")).id,
        "schedule": workbench.call(schedules.NewSchedule(project.id, "Tidy", cadence)).id,
        "checkpoint": workbench.call(undo.SaveCheckpoint(session.id)).id,
        "OpenViewer": {"origin": "http://localhost:1"},
        **{name: {"path": str(sandbox.home)} for name in ("AddProject", "AddBase", "RemoveBase")},
        **{name: {"task": waiting.id} for name in ("EditTask", "SetPlan", "MoveTask")},
        "NewTask": {"backlog": True},
        "AddMcpServer": {"command": ["server"], "replace": True},
        **{name: {"scope": changes.Scope("commit", "HEAD")} for name in ("ListChanges", "ReadPatch")},
        "OnLines": {"subject": changes.Subject("README.md", scope=changes.UNSTAGED)},
        "CommitSession": {"taking": "everything", "amend": True},
        "SetSetting": {"key": "gates.instruction"},
        "CompleteFolder": {"text": str(sandbox.home)},
    }


def odd_requests(scene):
    def turn(kind):
        return [kind.__name__.startswith(name) for name in reversed(ENDING)]

    for kind in sorted(routes_of(MagicMock()), key=turn):
        yield from spoilt(kind, "", plain(kind, "", scene), scene)


@pytest.mark.slow
@pytest.mark.timeout(300)
async def test_no_value_of_any_field_breaks_the_core(sandbox, scene):
    async with open_connection("core", Endpoint.core(sandbox.profile).read_card(), PATIENCE) as core:
        faults = [(label, fault) for label, odd in odd_requests(scene) if (fault := await fault_of(core, odd))]
        assert faults == []
        assert await core.call(system.ListCrashes()) == []
        assert (await core.call(attention.GetOverview())).warnings == []
    assert list(sandbox.root.rglob(HIT)) == []


def test_long_messages_that_wait_leave_room_for_the_overview(workbench):
    held = [workbench.wait(workbench.session("hold"), activity="working") for _ in range(3)]
    for session in held * MAX_OPEN:
        workbench.send(session, "я" * 50_000)
    assert [len(each.messages) for each in workbench.call(attention.GetOverview()).sessions] == [MAX_OPEN] * 3
    assert workbench.show(held[0]).messages[0].text == "я" * 50_000
