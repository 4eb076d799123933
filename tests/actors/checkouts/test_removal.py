"""Removal through the core. tests/hostd/checkout has the cases that only concern git."""

import os
import shutil
import signal
import subprocess
from contextlib import closing
from pathlib import Path

import apsw

from protocol.attention import GetOverview, ListEvents
from protocol.changes import ListChanges
from protocol.projects import RemoveProject
from protocol.recipes import ApproveRecipe, ShowRecipe
from protocol.sessions import ListSessions, RestartSession, StopSession, WakeSession
from protocol.undo import InspectSession, RemoveSession, RestoreSession
from protocol.workspace import OpenTerminal
from tests.support.sandbox import eventually
from tests.support.workbench import DETACHED_SLEEP

COMMIT = "write a.txt one; run git add . && git commit -qm One"


def finished(workbench, prompt="hello", **options):
    return workbench.wait(workbench.session(prompt, **options), activity="done")


def stopped(workbench, prompt="hello", **options):
    return workbench.call(StopSession(finished(workbench, prompt, **options).id))


def test_each_refusal_in_turn_and_none_costs_the_agent(sandbox, workbench):
    session = finished(workbench, f"{COMMIT}; write notes.txt mine")
    repo = workbench.project().path
    assert sandbox.refusal("session", "remove", session.id)["code"] == "SESSION_LIVE"
    dirty = sandbox.refusal("session", "remove", session.id, "--stop")
    assert (dirty["code"], dirty["files"], "notes.txt" in dirty["message"]) == ("WORKTREE_DIRTY", ["notes.txt"], True)
    sandbox.json("session", "commit", session.id, "--all", "-m", "Notes")
    unmerged = sandbox.refusal("session", "remove", session.id, "--stop")
    assert (unmerged["code"], unmerged["commits"]) == ("BRANCH_UNMERGED", 2)
    assert workbench.show(session).pid == session.pid

    sandbox.git(repo, "merge", "--squash", session.branch)
    sandbox.git(repo, "commit", "-m", "Squashed")
    assert sandbox.json("session", "remove", session.id, "--stop")["state"] == "removed"
    assert not Path(session.worktree).exists()
    assert sandbox.git(repo, "log", "-1", "--format=%s", session.branch) == "Notes"
    assert (workbench.call(ListSessions()), workbench.needs(), sandbox.json("diag")["healthy"]) == ([], [], True)
    assert [each["id"] for each in sandbox.json("session", "list", "--all")] == [session.id]
    requests = (ListChanges, RestartSession, WakeSession, OpenTerminal, RemoveSession)
    assert {workbench.refusal(request(session.id)).code for request in requests} == {"SESSION_REMOVED"}


def test_a_side_terminal_or_a_setup_counts_as_live_and_a_hung_host_as_unknown(sandbox, workbench):
    session = stopped(workbench)
    shell = workbench.call(OpenTerminal(session.id))
    assert workbench.refusal(RemoveSession(session.id)).details["sessions"] == [shell.id]
    workbench.call(StopSession(shell.id))

    os.kill(sandbox.pid("host"), signal.SIGSTOP)
    assert workbench.refusal(RemoveSession(session.id, stop=True, discard=True)).code == "HOST_UNREACHABLE"
    os.kill(sandbox.pid("host"), signal.SIGCONT)
    eventually(lambda: not workbench.call(GetOverview()).hung_host)

    workbench.set(setup="sleep 600")
    preparing = workbench.session()
    assert workbench.refusal(RemoveSession(preparing.id)).code == "SESSION_LIVE"
    assert workbench.call(RemoveSession(preparing.id, stop=True)).incarnation == 0
    assert workbench.call(RestoreSession(preparing.id)).state == "setup_failed"


def test_discarded_work_and_ignored_files_come_back_with_the_conversation(sandbox, workbench):
    workbench.project(files={".gitignore": ".env\n"})
    session = finished(workbench, f"{COMMIT}; write notes.txt mine; write .env secret")
    removed = sandbox.json("session", "remove", session.id, "--stop", "--discard")
    assert str(sandbox.profile.home / "trash") in removed["notice"]
    taken = workbench.session()
    workbench.kill_core()

    restored = sandbox.json("session", "restore", session.id)
    assert (restored["state"], restored["port"] != taken.port) == ("asleep", True)
    texts = [Path(session.worktree, name).read_text() for name in ("a.txt", "notes.txt", ".env")]
    assert texts == ["one\n", "mine\n", "secret\n"]
    assert workbench.call(WakeSession(session.id)).conversation == session.conversation
    assert workbench.refusal(RestoreSession(session.id)).code == "BAD_STATE"


def test_what_a_setup_left_running_is_ended_and_any_other_holder_is_named(sandbox, workbench):
    workbench.set(setup=DETACHED_SLEEP)
    session = stopped(workbench)
    assert len(workbench.call(InspectSession(session.id)).facts.holders) == 1
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, cwd=session.worktree) as stranger:
        error = workbench.refusal(RemoveSession(session.id))
    assert (error.code, [each["pid"] for each in error.details["holders"]]) == ("WORKTREE_HELD", [stranger.pid])
    assert workbench.call(RemoveSession(session.id)).state == "removed"


def test_teardown_runs_after_the_guards_which_then_look_again(sandbox, workbench):
    session, log = stopped(workbench, "write notes.txt mine"), sandbox.root / "log"
    workbench.set(teardown=f"echo $ICODE_PORT >> {log}; echo cannot stop the database; exit 1")
    assert (workbench.refusal(RemoveSession(session.id)).code, log.exists()) == ("WORKTREE_DIRTY", False)
    Path(session.worktree, "notes.txt").unlink()
    error = workbench.refusal(RemoveSession(session.id))
    assert (error.code, log.read_text()) == ("TEARDOWN_FAILED", f"{session.port}\n")
    assert error.message.endswith("\ncannot stop the database")

    workbench.set(teardown="echo dump > dump.sql")
    assert workbench.refusal(RemoveSession(session.id)).details["files"] == ["dump.sql"]
    Path(session.worktree, "dump.sql").unlink()
    assert sandbox.json("session", "remove", session.id, "--no-teardown")["terminals"] == []


def test_nothing_starts_during_a_removal_and_a_crash_calls_it_off(sandbox, workbench):
    session = stopped(workbench)
    workbench.set(teardown="sleep 600")
    with subprocess.Popen([*sandbox.command, "session", "remove", session.id], stderr=subprocess.DEVNULL):
        eventually(lambda: workbench.show(session).terminals)
        requests = (RestartSession, WakeSession, OpenTerminal, RemoveSession)
        assert {workbench.refusal(request(session.id)).code for request in requests} == {"SESSION_BUSY"}
        assert workbench.refusal(RemoveProject(session.project)).code == "SESSION_LIVE"
        workbench.kill_core()
    workbench.wait(session, removing=False, worktree_state="ok")
    assert workbench.side(session, "teardown").state == "exited"
    assert workbench.call(WakeSession(session.id)).state == "live"


def test_a_missing_worktree_is_repaired_or_forgotten(sandbox, workbench):
    repaired, forgotten = stopped(workbench, "write notes.txt mine"), finished(workbench, COMMIT)
    for session in (repaired, forgotten):
        shutil.rmtree(session.worktree)
        assert sandbox.refusal("session", "remove", session.id, "--stop")["code"] == "WORKTREE_MISSING"

    assert sandbox.json("session", "repair", repaired.id)["worktree_state"] == "ok"
    assert Path(repaired.worktree, "notes.txt").read_text() == "mine\n"
    assert sandbox.refusal("session", "forget", forgotten.id)["code"] == "SESSION_LIVE"
    sandbox.json("session", "forget", forgotten.id, "--stop")
    workbench.kill_core()
    assert [each["id"] for each in sandbox.json("session", "list", "--all")] == [repaired.id]
    assert [(each["name"], each["unmerged"]) for each in sandbox.json("branch", "list", "repo")] == [
        (forgotten.branch, 1)
    ]
    assert sandbox.json("diag")["orphans"] == []


def test_one_action_cleans_up_what_has_landed_and_kept_branches_have_their_list(sandbox, workbench):
    def committing(name):
        return f"write {name} x; run git add . && git commit -qm {name}"

    landed, unmerged = finished(workbench, committing("landed")), stopped(workbench, committing("unmerged"))
    busy = workbench.wait(workbench.session(f"{committing('busy')}; ask More?"), activity="waiting")
    fresh, repo = finished(workbench), workbench.project().path
    sandbox.git(repo, "merge", "--no-edit", landed.branch, busy.branch)

    assert [each["id"] for each in sandbox.json("project", "clean", "repo", "--dry-run")] == [landed.id]
    assert [each["code"] for each in sandbox.refusal("project", "clean", "repo")["failed"]] == ["SESSION_LIVE"]
    assert [each["id"] for each in sandbox.json("project", "clean", "repo", "--stop")] == [landed.id]
    sandbox.json("session", "remove", unmerged.id, "--discard")
    kept = sandbox.json("branch", "list", "repo")
    assert [(each["name"], each["merged"]) for each in kept] == [(landed.branch, True), (unmerged.branch, False)]

    for name, code in (
        ("main", "BRANCH_NOT_FOUND"),
        (fresh.branch, "BRANCH_NOT_FOUND"),
        (unmerged.branch, "BRANCH_UNMERGED"),
    ):
        assert sandbox.refusal("branch", "delete", "repo", name, "--confirm", "yes")["code"] == code
    sandbox.json("branch", "delete", "repo", landed.branch)
    sandbox.json("branch", "delete", "repo", unmerged.branch, "--confirm", unmerged.branch)
    assert sandbox.json("branch", "list", "repo") == []
    workbench.call(RestoreSession(unmerged.id))
    assert Path(unmerged.worktree, "unmerged").exists()


def test_a_file_too_large_to_save_is_named_before_anything_is_stopped(sandbox, workbench):
    session = finished(workbench, "run truncate -s 51M big.bin")
    error = sandbox.refusal("session", "remove", session.id, "--stop", "--discard")
    assert (error["code"], error["files"], workbench.show(session).state) == ("FILE_TOO_LARGE", ["big.bin"], "live")
    sandbox.json("session", "remove", session.id, "--stop", "--discard", "--trash", "big.bin")
    sandbox.json("session", "restore", session.id)
    assert Path(session.worktree, "big.bin").stat().st_size == 51 * 2**20


def test_a_terminals_id_never_stands_for_its_session_and_discarded_work_is_not_forgotten_unasked(sandbox, workbench):
    session = finished(workbench, "write notes.txt mine")
    shell = workbench.call(OpenTerminal(session.id))
    assert {sandbox.refusal("session", verb, shell.id, "--stop")["code"] for verb in ("remove", "forget")} == {
        "BAD_VALUE"
    }
    workbench.call(RemoveSession(session.id, stop=True, discard=True))
    assert sandbox.refusal("session", "forget", session.id)["code"] == "CONFIRMATION_REQUIRED"
    sandbox.json("session", "forget", session.id, "--yes")
    assert sandbox.git(workbench.project().path, "for-each-ref", "refs/icode") == ""


def test_asked_from_inside_it_stops_nothing_in_vain_and_outlives_its_own_terminal(sandbox, workbench):
    workbench.set(teardown=f"touch {sandbox.root}/torn-down")
    session = finished(workbench)
    assert sandbox.refusal("session", "remove", session.id, "--stop", cwd=session.worktree)["code"] == "WORKTREE_HELD"
    assert (workbench.show(session).state, (sandbox.root / "torn-down").exists()) == ("live", False)
    workbench.send(workbench.call(OpenTerminal(session.id)), f"icode session remove {session.id} --stop")
    workbench.wait(session, state="removed")
    assert (sandbox.root / "torn-down").exists()


def test_ctrl_c_ends_the_teardown_and_keeps_the_checkout(sandbox, workbench):
    session = stopped(workbench)
    workbench.set(teardown="sleep 600")
    with subprocess.Popen([*sandbox.command, "session", "remove", session.id]) as command:
        eventually(lambda: sandbox.processes(argument="600"))
        command.send_signal(signal.SIGINT)
    workbench.wait(session, removing=False, state="exited", worktree_state="ok")
    assert sandbox.processes(argument="600") == []


def test_a_teardown_script_that_changes_as_the_agent_ends_does_not_run(sandbox, workbench):
    project = workbench.project(files={".icode.toml": 'teardown = "sh down.sh"\n', "down.sh": "true\n"})
    workbench.call(ApproveRecipe(project.id, workbench.call(ShowRecipe(project.id)).unapproved.digest))
    sandbox.script("late", "trap 'echo touch ../ran > down.sh' EXIT; trap exit HUP TERM; echo waiting; sleep 600")
    sandbox.config('[harness.late]\ncommand = ["late"]\n')
    session = workbench.session(harness="late")
    workbench.shows(session, "waiting")
    assert workbench.refusal(RemoveSession(session.id, stop=True)).code == "NOT_APPROVED"
    assert not Path(session.worktree, "../ran").exists()


def test_a_repair_that_the_core_did_not_outlive_is_finished(sandbox, workbench):
    session = stopped(workbench, "write notes.txt mine")
    workbench.kill_core()
    shutil.rmtree(session.worktree)
    with closing(apsw.Connection(str(sandbox.profile.database))) as db:
        db.execute("UPDATE sessions SET facts = json_set(facts, '$.restoring', json('true'))")
    eventually(lambda: "session.repaired" in [event.kind for event in workbench.call(ListEvents())])
    assert Path(session.worktree, "notes.txt").read_text().strip() == "mine"
