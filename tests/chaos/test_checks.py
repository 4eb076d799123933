"""Each check can fail: a made-up world that is well, spoilt in one way at a time."""

from collections import Counter
from types import SimpleNamespace as Made

import apsw
import pytest
from attrs import evolve

from protocol.errors import IcodeError
from tests.chaos import checks
from tests.chaos.world import damage_in


def session(**changes):
    fields = {"id": "ses", "state": "live", "activity": "done", "pid": 20, "removing": False, "scratch": False}
    return Made(**{**fields, "worktree": "/w", "worktree_state": "ok", "terminals": [], **changes})


def message(text="one", status="delivered"):
    return Made(id="msg", session="ses", text=text, status=status)


def task(completed=1, group="review"):
    return Made(id="tsk", group=group, attempts=[Made(session="ses", status="completed")] * completed)


PROCESSES = {10: (1, "host"), 20: (10, "agent"), 21: (20, "its tool")}
WELL = checks.World(
    promised={("note", "a")},
    found={("note", "a"), ("note", "never acknowledged")},
    heard={"ses": ["one"], "first try": ["two"], "second try": ["two"]},
    allowed=Counter(two=2),
    sessions=[session()],
    messages=[message(), message("three", "held"), message("four", "unconfirmed")],
    tasks=[task()],
    landings=[Made(state="landed")],
    worktrees={"/w"},
    processes=PROCESSES,
    daemons={10},
)
SPOILT = {
    checks.is_whole: [{"damage": ["missing blob"]}, {"crashes": ["scheduler"]}],
    checks.nothing_is_lost: [{"found": set()}],
    checks.nothing_ran_twice: [{"allowed": Counter()}, {"heard": {"ses": ["one", "two", "two"]}}],
    checks.no_status_is_false: [
        {"sessions": [session(activity="working")]},
        {"sessions": [session(removing=True)]},
        {"sessions": [session(worktree_state="missing")]},
        {"worktrees": set()},
        {"processes": {}},
        {"messages": [message("never heard")]},
        {"messages": [message(status="held")]},
        {"tasks": [task(completed=2)]},
        {"tasks": [task(group="under_way")]},
        {"landings": [Made(state="moving")]},
    ],
    checks.nothing_is_left_over: [
        {"processes": PROCESSES | {30: (1, "git")}},
        {"processes": PROCESSES | {30: (10, "second agent")}},
        {"sessions": [session(state="exited", pid=None)]},
        {"sessions": [session(scratch=True)]},
        {"worktrees": {"/w", "/nobody's"}},
        {"locks": ["index.lock"]},
        {"uncommitted": ["?? half-landed"]},
    ],
}


def test_each_check_fails_for_its_own_reasons():
    assert (checks.wrongs(WELL), set(SPOILT)) == ([], set(checks.CHECKS))
    for check, ways in SPOILT.items():
        for changes in ways:
            world = evolve(WELL, **changes)
            assert [each for each in checks.CHECKS if list(each(world))] == [check], changes


def test_damage_to_a_database_is_seen():
    db = apsw.Connection(":memory:")
    db.execute("CREATE TABLE a (id PRIMARY KEY); CREATE TABLE b (a REFERENCES a CHECK (a > 0))")
    assert damage_in(db) == []
    db.execute("PRAGMA ignore_check_constraints = ON; INSERT INTO b VALUES (0); PRAGMA ignore_check_constraints = OFF")
    assert len(damage_in(db)) == 2


@pytest.mark.parametrize(
    ("code", "text", "fault", "fine"),
    [
        ("DISK_FULL", "The disk is full.", "fill_disk", True),
        ("GIT_FAILED", "It gave exit code 128 and no reason.", "fill_disk", False),
        ("GIT_FAILED", "Unable to create index.lock", "hold_git_lock", True),
        ("GIT_FAILED", "It gave no reason.", "hold_git_lock", False),
        ("INTERNAL", "KeyError", "kill_core", False),
    ],
)
def test_a_refusal_must_name_its_cause(code, text, fault, fine):
    assert checks.explains(IcodeError(code, text), [fault]) == fine
