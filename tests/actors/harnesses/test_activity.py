"""Sequences of reports as the real agents send them, and what the person should then be told."""

from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from actors.harnesses.activity import Agent, after_hook, after_status
from actors.harnesses.signals import (
    Answered,
    Asked,
    Busy,
    Dialog,
    Hook,
    Prompted,
    Ready,
    Status,
    ToolEnded,
    ToolStarted,
    TurnEnded,
)

PERMISSION = Dialog("permission", "Bash: rm x")
IDLE, WORKING, DONE = Status("idle"), Status("working"), Status("done")
BLOCKED = Status("waiting", "approve Bash: rm x", "permission")


def play(*reports, agent=None):
    """A report is a Status, a Hook, a bare signal, or a hook and the time at which it fired."""
    agent = agent or Agent()
    for second, report in enumerate(reports):
        report, clock = report if isinstance(report, tuple) else (report, second)
        if isinstance(report, Status):
            agent = after_status(agent, report)
        else:
            agent = after_hook(agent, report if isinstance(report, Hook) else Hook(report), clock, datetime.now(UTC))
    return agent


def turn(id, *signals):
    return [Hook(signal, "conversation", id) for signal in signals]


CASES = {
    "nothing yet": ([], "unknown", ""),
    "started": ([Ready()], "idle", ""),
    "done, with its last words": ([WORKING, Prompted("x"), TurnEnded("done", "Fixed."), DONE], "done", "Fixed."),
    "the last words come second": ([WORKING, DONE, TurnEnded("done", "Fixed.")], "done", "Fixed."),
    "a permission, status first": ([WORKING, BLOCKED, Asked(PERMISSION)], "waiting", "Bash: rm x"),
    "a permission, hook first": ([WORKING, Asked(PERMISSION), BLOCKED], "waiting", "Bash: rm x"),
    "a hook about another permission": (
        [WORKING, BLOCKED, Asked(Dialog("permission", "Bash: ls"))],
        "waiting",
        "approve Bash: rm x",
    ),
    "a vague notice keeps the question": (
        [Prompted("x"), Asked(PERMISSION), Asked(Dialog("permission", "Needs you"), vague=True)],
        "waiting",
        "Bash: rm x",
    ),
    "answered, which only the status tells": ([WORKING, BLOCKED, Asked(PERMISSION), WORKING], "working", ""),
    "interrupted, which only the status tells": ([WORKING, Prompted("x"), IDLE], "idle", ""),
    "failed, which only the status tells": ([WORKING, Prompted("x"), Status("failed")], "failed", ""),
    "a hook does not overrule a status": ([WORKING, DONE, ToolStarted("Bash")], "done", ""),
    "a start-up dialog closes by its own id": (
        [Status("waiting", part="trust"), IDLE, Status("unknown", part="trust")],
        "idle",
        "",
    ),
    "a start-up dialog outlasts the idle beneath it": (
        [Status("waiting", "Trust?", part="t"), IDLE],
        "waiting",
        "Trust?",
    ),
    "idle follows an error twice": (
        [Busy(), TurnEnded("failed", "400"), TurnEnded("done"), TurnEnded("done")],
        "failed",
        "400",
    ),
    "a refusal is no success": ([Busy(), Asked(PERMISSION, "a"), Answered("a", True), TurnEnded("done")], "idle", ""),
    "one of two dialogs is answered": (
        [Busy(), Asked(Dialog("question", "Which?"), "a"), Asked(PERMISSION, "b"), Answered("a")],
        "waiting",
        "Bash: rm x",
    ),
    "a hook 300 ms late is dropped": ([(Prompted("x"), 1), (TurnEnded("done"), 2), (Busy(), 1.7)], "done", ""),
    "a hook 200 ms late counts": ([(Prompted("x"), 1), (ToolStarted("Bash"), 2), (TurnEnded("done"), 1.8)], "done", ""),
    "the end of a past turn is dropped": (
        [*turn("1", Prompted("x")), *turn("2", Prompted("y")), *turn("1", TurnEnded("done"))],
        "working",
        "",
    ),
    "a tool of an ended turn is dropped": (
        turn("1", Prompted("x"), TurnEnded("done"), ToolStarted("Bash")),
        "done",
        "",
    ),
    "a queued message ends under an id that was never announced": (
        [
            *turn("1", Prompted("x"), Prompted("queued"), TurnEnded("done", "One.")),
            *turn("2", TurnEnded("done", "Two.")),
        ],
        "done",
        "Two.",
    ),
    "control characters are removed": ([Busy(), TurnEnded("done", "a\x1b[2Jb\0")], "done", "a[2Jb"),
}


@pytest.mark.parametrize(("reports", "activity", "detail"), CASES.values(), ids=CASES)
def test_what_the_person_is_told(reports, activity, detail):
    agent = play(*reports)
    assert (agent.activity, agent.detail) == (activity, detail)
    assert agent.unread == (activity in ("waiting", "done", "failed"))


def test_the_tool_is_named_while_it_runs():
    assert play(WORKING, ToolStarted("Bash")).tool == "Bash"
    assert play(WORKING, ToolStarted("Bash"), ToolEnded()).tool is None
    assert play(WORKING, ToolStarted("Bash"), IDLE).tool is None


SIGNALS = [
    *(Ready(), Prompted("x"), Busy(), ToolStarted("Bash"), ToolEnded(), Asked(PERMISSION), Asked(PERMISSION, "a")),
    *(Answered("a"), Answered("a", True), TurnEnded("done", "ok"), TurnEnded("failed", "no"), TurnEnded("idle")),
]
HOOKS = st.builds(Hook, st.sampled_from(SIGNALS), st.none(), st.sampled_from([None, "1", "2", "3"]))
REPORTS = HOOKS | st.sampled_from([IDLE, WORKING, DONE, BLOCKED, Status("failed"), Status("unknown")])


def shown(agent):
    return agent.activity, agent.detail, agent.tool, agent.waiting_for, agent.unread


@given(st.lists(REPORTS, max_size=12), REPORTS)
def test_a_duplicate_changes_nothing(earlier, report):
    last = report if isinstance(report, Status) else (report, 100)
    assert shown(play(*earlier, last, last)) == shown(play(*earlier, last))


@given(st.lists(REPORTS, max_size=12), HOOKS)
def test_late_news_never_wins(earlier, late):
    agent = play(*earlier, (Hook(ToolEnded()), 100))
    assert play((late, 99.7), agent=agent) == agent
