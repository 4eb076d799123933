"""Faults at the very moments that a random run seldom meets."""

from pathlib import Path

import pytest

from protocol.attention import GetOverview, ListEvents
from protocol.gates import CheckTask
from protocol.sessions import ListSessions, NewSession, SendMessage, StopSession
from protocol.source_control import CommitSession
from protocol.system import ListCrashes
from protocol.undo import RemoveSession, RestoreSession
from tests.actors.tasks.test_checks import HELD
from tests.support.sandbox import eventually
from tests.support.tasks import Desk

pytestmark = pytest.mark.slow
REPO = "disk/repo"


def fill(scene):
    scene.empty_the_log()
    scene.fill_disk()


def fill_from_hook(scene, name):
    """Once, between a step in git and the record of it."""
    hook, box = Path(scene.project().path, ".git/hooks", name), scene.sandbox
    empty = f"import apsw; db = apsw.Connection({str(box.profile.database)!r}); db.set_busy_timeout(60000)"
    empty += "; db.pragma('wal_checkpoint', 'TRUNCATE')"
    hook.write_text(
        f'#!/bin/sh\nrm "$0"\n{box.command[0]} -c "{empty}"\ncat /dev/zero > {scene.disk}/filler 2>/dev/null\nexit 0\n'
    )
    hook.chmod(0o755)


def on_a_full_disk(scene):
    bench, desk = scene.bench, Desk(scene.bench)
    session = bench.wait(bench.session("write a.txt hello", project=REPO), activity="done")
    runaway = bench.wait(bench.session("hold", project=REPO), activity="working")

    fill(scene)
    for request in SendMessage(session.id, "more"), CommitSession(session.id, "A", "everything"), NewSession("repo"):
        scene.fill_disk()
        refusal = bench.refusal(request)
        assert (refusal.code, "is full" in refusal.message) == ("DISK_FULL", True), refusal
    assert "is full" in bench.call(GetOverview()).warnings[0]
    scene.fill_disk()
    assert "has ended" in bench.refusal(StopSession(runaway.id)).message
    assert runaway.pid not in [process.pid for process in scene.sandbox.processes()]
    scene.free_disk()
    bench.wait(runaway, state="exited", stopped=True)
    assert bench.call(GetOverview()).warnings == []

    fill_from_hook(scene, "post-commit")
    made = bench.call(CommitSession(session.id, "A", "everything"))
    assert bench.call(ListEvents(1))[0].kind != "session.committed"
    scene.free_disk()
    eventually(lambda: made.commit in [event.details.get("commit") for event in bench.call(ListEvents())])

    fill_from_hook(scene, "post-checkout")
    task = desk.new("run head -c 6000000 /dev/zero > large", project=REPO)
    eventually(lambda: bench.call(GetOverview()).warnings)
    eventually(lambda: len(list(Path(session.worktree).parent.glob("*/.git"))) == 2)
    scene.free_disk()
    desk.wait(task, stage="review", tries=1)

    (lock := Path(scene.project().path, ".git/refs/heads/main.lock")).touch()
    landing = desk.land(task, until=["waiting"])
    scene.fill_disk(leave=4_000_000)
    lock.unlink()
    eventually(lambda: "too full" in desk.landing(landing, "waiting").detail)
    assert scene.sandbox.git(scene.project().path, "--no-optional-locks", "status", "--short") == ""
    fill_from_hook(scene, "post-merge")
    scene.free_disk()
    eventually(lambda: bench.call(GetOverview()).warnings)
    scene.free_disk()
    assert desk.landing(landing, "landed", "failed").landed == [task.id]
    assert bench.call(ListCrashes()) == []

    bench.call(RemoveSession(runaway.id, discard=True))
    scene.empty_the_log("RESTART")
    scene.fill_disk()
    refusal = bench.refusal(RestoreSession(runaway.id))
    assert refusal.remedy == "It is restored once there is room.", refusal
    bench.kill_core()
    scene.fill_disk()  # again and again, since a process that ends may free a page
    assert bench.refusal(GetOverview()).code == "DISK_FULL"
    scene.free_disk()
    bench.wait(runaway, state="asleep", worktree_state="ok")
    bench.wait(session, state="live", pid=session.pid)


def test_a_full_disk_is_named_costs_nothing_and_is_got_over(play):
    play(on_a_full_disk)


def test_a_trains_checkout_goes_once_the_lock_that_kept_it_has(desk):
    task = desk.reviewed()
    (lock := Path(desk.bench.project().path, ".git/packed-refs.lock")).touch()  # no branch can be deleted
    desk.land(task, until=["landed"])
    lock.unlink()
    eventually(lambda: [each.task for each in desk.call(ListSessions())] == [task.id])


def after_the_clock_was_set(scene):
    shell = scene.bench.session(harness="shell", project=REPO)
    desk, home = Desk(scene.bench), scene.sandbox.home
    scene.bench.set(REPO, check=HELD)
    task = desk.new("write a.txt a", project=REPO)
    eventually((home / "begun").exists)
    scene.move_clock(86_400)
    scene.bench.kill_core()  # so that the next looks at the check at once
    assert scene.bench.call(StopSession(shell.id)).state == "exited"
    (home / "go").touch()
    assert desk.call(CheckTask(task.id)).check == "passed"
    assert "check.failed" not in [event.kind for event in desk.call(ListEvents())]


def test_setting_the_clock_hides_no_process_and_ends_no_check(play):
    play(after_the_clock_was_set)
