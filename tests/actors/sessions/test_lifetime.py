"""Sessions across stops, restarts, crashes and hangs."""

import os
import shutil
import signal
from pathlib import Path

import psutil
import pytest

from protocol.changes import ListChanges
from protocol.client import Client
from protocol.endpoint import Endpoint
from protocol.host import ListTerminals, Spawn
from protocol.sessions import ListSessions, MarkSeen, RestartSession, StopSession
from protocol.terminal import ReadScreen, WriteInput
from tests.support import fake_agent
from tests.support.sandbox import eventually
from tests.support.workbench import DETACHED_SLEEP


def test_activity_needs_and_unread_marks_follow_the_agent(workbench):
    session = workbench.session("hold; permit touch x; ask Which one?; fail No credit")
    workbench.wait(session, activity="working", tool="Bash", unread=False)
    fake_agent.release(session.worktree)
    eventually(lambda: workbench.needs() == [("permission", session.id, "Bash: touch x")])
    workbench.type(session, "\r")
    eventually(lambda: workbench.needs() == [("question", session.id, "Which one?")])
    workbench.type(session, "\r")
    eventually(lambda: workbench.needs() == [("failed", session.id, "No credit")])
    workbench.call(MarkSeen(session.id))
    assert (workbench.needs(), workbench.show(session).activity) == ([], "failed")


def test_a_killed_core_loses_no_output_exit_code_or_activity(sandbox, workbench):
    sessions = [
        workbench.session(f"hold; {then}") for then in ("run seq 3000", "permit touch x", "run echo bye; exit 7")
    ]
    finishing, asking, exiting = (workbench.wait(session, tool="Bash") for session in sessions)
    workbench.kill_core()

    for session in sessions:
        fake_agent.release(session.worktree)
    with Client.connect(Endpoint.host(sandbox.profile)) as host:
        eventually(lambda: "Finished" in host.call(ReadScreen(finishing.id)).text)
        eventually(lambda: "[Enter/Esc]" in host.call(ReadScreen(asking.id)).text)
        eventually(lambda: [each.session for each in host.call(ListTerminals()) if not each.running] == [exiting.id])

    workbench.wait(finishing, activity="done", detail="Finished: hold; run seq 3000", unread=True, pid=finishing.pid)
    workbench.wait(asking, activity="waiting", detail="Bash: touch x", incarnation=1)
    workbench.wait(exiting, state="exited", exit_code=7, activity="failed")
    assert "\n".join(map(str, range(1, 3001))) in workbench.screen(finishing)
    assert "bye" in workbench.screen(exiting)
    story = [details["activity"] for kind, details in workbench.events(finishing) if kind == "session.activity"]
    assert story == ["idle", "working", "done"]


def test_a_restart_keeps_the_worktree_and_refuses_old_handles(workbench):
    before = workbench.wait(workbench.session("write notes.txt kept; hold"), tool="Bash")
    after = workbench.call(RestartSession(before.id))
    assert (after.incarnation, after.worktree, after.activity) == (2, before.worktree, "unknown")
    assert not psutil.pid_exists(before.pid)
    assert Path(after.worktree, "notes.txt").read_text() == "kept\n"
    assert workbench.refusal(WriteInput(before.id, 1, b"x")).code == "STALE_INCARNATION"
    workbench.wait(after, activity="idle")
    assert len(fake_agent.prompts(after.worktree)) == 1


def test_a_stop_is_no_failure(workbench):
    session = workbench.wait(workbench.session("hold"), activity="working")
    stopped = workbench.call(StopSession(session.id))
    assert (stopped.state, stopped.stopped, stopped.pid, stopped.activity) == ("exited", True, None, "unknown")
    assert workbench.needs() == []


def test_a_missing_worktree_is_an_error_and_never_the_primary_checkout(workbench):
    session = workbench.wait(workbench.session(), activity="idle")
    shutil.rmtree(session.worktree)
    assert workbench.show(session).worktree_state == "missing"
    assert [need[0] for need in workbench.needs()] == ["worktree_missing"]
    assert workbench.refusal(RestartSession(session.id)).code == "WORKTREE_MISSING"
    assert workbench.refusal(ListChanges(session.id)).code == "WORKTREE_MISSING"
    assert workbench.show(session).pid == session.pid


def test_a_hung_host_means_unavailable_even_to_a_new_core_and_nothing_is_ended(sandbox, workbench):
    session = workbench.wait(workbench.session("ask Which?"), activity="waiting")
    host = sandbox.pid("host")
    os.kill(host, signal.SIGSTOP)
    workbench.wait(session, state="unavailable", activity="unknown")
    workbench.kill_core()
    assert [each.state for each in workbench.call(ListSessions())] == ["unavailable"]
    assert workbench.refusal(StopSession(session.id)).code == "HOST_UNREACHABLE"

    os.kill(host, signal.SIGCONT)
    workbench.wait(session, state="live", activity="waiting", pid=session.pid)


def test_a_killed_host_ends_its_sessions_without_inventing_an_exit_code(sandbox, workbench):
    session = workbench.wait(workbench.session(), activity="idle")
    sandbox.kill("host")
    assert "exit code is unknown" in workbench.wait(session, state="exited", exit_code=None).notice
    assert workbench.call(RestartSession(session.id)).incarnation == 2


def test_a_process_that_outlives_its_host_is_not_called_exited(sandbox, workbench):
    sandbox.config("""[harness.deaf]\ncommand = ["sh", "-c", "trap '' HUP; echo deaf; exec sleep 600"]\n""")
    session = workbench.session(harness="deaf")
    workbench.shows(session, "deaf")
    sandbox.kill("host")
    eventually(lambda: "outlived" in (workbench.show(session).notice or ""))
    assert workbench.show(session).state == "unavailable"
    assert workbench.call(StopSession(session.id)).state == "exited"


def test_diag_tells_the_truth_with_the_core_down_and_an_orphan_is_not_adopted(sandbox, workbench):
    session = workbench.wait(workbench.session("hold; exit 3"), activity="working")
    workbench.kill_core()
    fake_agent.release(session.worktree)
    with Client.connect(Endpoint.host(sandbox.profile)) as host:
        host.call(Spawn("ses_stranger", ("sleep", "600"), "/", sandbox.env))
        eventually(lambda: not all(each.running for each in host.call(ListTerminals())))
    stored = sandbox.profile.database.read_bytes()

    report = sandbox.json("diag")
    assert (report["core"]["pid"], report["host"]["pid"], report["healthy"]) == (None, sandbox.pid("host"), False)
    assert [(each["state"], each["exit_code"], each["worktree_state"]) for each in report["sessions"]] == [
        ("exited", 3, "ok")
    ]
    assert [each["session"] for each in report["orphans"]] == ["ses_stranger"]
    assert sandbox.profile.database.read_bytes() == stored
    assert [each.id for each in workbench.call(ListSessions())] == [session.id]


def test_a_database_restored_from_a_backup_catches_up_with_the_host(sandbox, workbench):
    asking, restarted, revived = (workbench.wait(workbench.session(), activity="idle") for _ in range(3))
    workbench.call(StopSession(revived.id))
    sandbox.json("stop")
    eventually(lambda: not list(sandbox.profile.home.glob("*-wal")))
    backup = sandbox.profile.database.read_bytes()
    workbench.send(asking, "permit touch approved")
    workbench.wait(asking, detail="Bash: touch approved")
    later = [workbench.call(RestartSession(each.id)) for each in (restarted, revived)]
    sandbox.json("stop")
    eventually(lambda: not list(sandbox.profile.home.glob("*-wal")))
    sandbox.profile.database.write_bytes(backup)

    workbench.wait(asking, state="live", activity="unknown")
    assert workbench.send(asking, "hello").status == "held"
    for session in later:
        workbench.wait(session, state="live", incarnation=2, pid=session.pid)


@pytest.mark.parametrize("action", [["session", "stop"], ["session", "restart"], ["stop", "--all"]], ids=" ".join)
def test_what_an_exited_agent_left_running_is_ended_too(sandbox, workbench, action):
    session = workbench.session(f"run {DETACHED_SLEEP}; exit 0")
    workbench.wait(session, state="exited")
    [left] = eventually(lambda: sandbox.processes(argument="600"))
    sandbox.json(*action, *([session.id] if "session" in action else []))
    assert left not in sandbox.processes()


@pytest.mark.parametrize("trouble", ["hung host", "damaged database"])
def test_everything_can_be_stopped_despite(sandbox, workbench, trouble):
    workbench.wait(workbench.session(), activity="idle")
    if trouble == "hung host":
        os.kill(sandbox.pid("host"), signal.SIGSTOP)
    else:
        workbench.kill_core()
        sandbox.profile.database.write_text("not a database")
    sandbox.json("stop", "--all")
    eventually(lambda: not sandbox.processes())


def test_a_login_shell_that_fails_is_told(sandbox, workbench):
    (sandbox.home / ".bash_profile").write_text("exit 1\n")
    assert "Your login shell" in workbench.session().notice


def test_a_moved_repository_is_named_as_the_cause_and_can_be_followed(sandbox, workbench):
    session = workbench.wait(workbench.session("write notes.txt mine"), activity="done")
    moved = Path(workbench.project().path).rename(sandbox.root / "moved")
    assert workbench.refusal(ListChanges(session.id)).code == "REPOSITORY_MISSING"
    sandbox.json("project", "set", "repo", "path", moved)
    sandbox.json("session", "repair", session.id)
    assert [file.path for file in workbench.call(ListChanges(session.id)).files] == ["notes.txt"]
