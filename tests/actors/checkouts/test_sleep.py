"""Sleep and wake, and sessions that end with their host."""

import os
import shutil
import signal
import sys
from datetime import timedelta

import psutil
import pytest

from protocol.attention import GetOverview
from protocol.client import Client
from protocol.endpoint import Endpoint
from protocol.harnesses import ListHarnesses
from protocol.host import ListTerminals
from protocol.needs import ListNeeds
from protocol.sessions import CUT_OFF, RestartSession, SleepSession, StopSession, WakeAll, WakeSession
from protocol.settings import SetSetting
from protocol.system import RestartHost
from protocol.workspace import ListPorts
from tests.support import fake_agent
from tests.support.sandbox import eventually
from tests.support.workbench import DETACHED_SLEEP
from ui.words.sessions import session_look


def spoken(workbench, prompt="hello"):
    return workbench.wait(workbench.session(prompt), activity="done", resumable=True)


def is_saved(sandbox, text):
    return any(text.encode() in path.read_bytes() for path in (sandbox.profile.run / "screens").glob("[!.]" * 32))


def test_sleep_ends_the_tree_and_wake_resumes_the_newest_conversation(sandbox, workbench):
    first = spoken(workbench, f"run {DETACHED_SLEEP}")
    workbench.send(first, "/clear")
    workbench.send(first, "again")
    newest = workbench.wait(first, detail="Finished: again").conversation
    assert newest != first.conversation

    asleep = workbench.call(SleepSession(first.id))
    assert (asleep.state, asleep.pid, asleep.activity) == ("asleep", None, "done")
    assert sandbox.processes(variable="ICODE_SESSION") == []
    workbench.kill_core()
    woken = workbench.call(WakeSession(first.id))
    assert (woken.state, woken.incarnation, woken.conversation, woken.notice) == ("live", 2, newest, None)
    assert f"--resume={newest}" in psutil.Process(woken.pid).cmdline()
    assert workbench.call(WakeSession(first.id)).pid == woken.pid


def test_the_conversation_is_looked_for_where_it_was_stored(sandbox, workbench):
    session = workbench.call(SleepSession(spoken(workbench).id))
    with (sandbox.home / ".bash_profile").open("a") as profile:
        print("export CLAUDE_CONFIG_DIR=~/other", file=profile)
    workbench.call(ListHarnesses(refresh=True))
    assert workbench.call(WakeSession(session.id)).conversation == session.conversation


def test_a_conversation_that_is_gone_is_said_and_never_replaced_unasked(sandbox, workbench):
    session = workbench.call(SleepSession(spoken(workbench).id))
    (sandbox.home / ".claude").rename(sandbox.home / "away")
    assert session.conversation in sandbox.refusal("session", "wake", session.id)["message"]
    assert "No conversation found" in workbench.screen(workbench.wait(session, state="asleep"))

    (sandbox.home / "away").rename(sandbox.home / ".claude")
    assert workbench.call(WakeSession(session.id)).notice is None
    workbench.call(RestartSession(session.id))
    assert workbench.wait(session, activity="idle").conversation != session.conversation


def test_what_has_nothing_to_resume_starts_anew_and_says_so_only_if_something_is_lost(sandbox, workbench):
    sandbox.config('[harness.tool]\ncommand = ["sh", "-c", "exec cat", "{prompt}"]\n')
    sessions = [workbench.wait(workbench.session(), activity="idle"), workbench.session(harness="shell")]
    sessions.append(workbench.session("hello", "tool"))
    for session in sessions:
        workbench.call(SleepSession(session.id))
    woken = {each["id"]: each["notice"] for each in sandbox.json("session", "wake", "--all")}
    assert [woken[each.id] for each in sessions] == [
        None,
        None,
        "tool cannot resume a conversation, so this is a new one.",
    ]


def test_auto_sleep_takes_only_what_loses_nothing_and_a_message_wakes_it(workbench):
    serve = f"run {sys.executable} -m http.server --bind 127.0.0.1 0 >/dev/null 2>&1 &"
    drafting, serving = spoken(workbench), spoken(workbench, serve)
    eventually(lambda: workbench.call(ListPorts(serving.id)).ports)
    workbench.type(drafting, "half a thou")
    working = workbench.wait(workbench.session("hold"), activity="working")
    asking = workbench.wait(workbench.session("ask Which?"), activity="waiting")
    idle = spoken(workbench)

    workbench.call(SetSetting("sessions.sleep_after", str(timedelta(seconds=1) / timedelta(minutes=1))))
    workbench.wait(idle, state="asleep", unread=True)
    assert {workbench.show(each).state for each in (drafting, serving, working, asking)} == {"live"}
    workbench.send(idle, "one more")
    workbench.wait(idle, detail="Finished: one more", conversation=idle.conversation)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM], ids=["power cut", "shutdown"])
def test_after_a_reboot_screens_are_there_and_one_action_resumes_them_all(sandbox, workbench, how):
    sessions = [spoken(workbench, f"run seq {first} {first + 300}") for first in (1000, 2000)]
    stopped = workbench.call(StopSession(spoken(workbench).id))
    eventually(lambda: is_saved(sandbox, "1300") and is_saved(sandbox, "2300"))
    workbench.kill_core()
    os.kill(sandbox.pid("host"), how)
    eventually(lambda: not sandbox.processes())
    shutil.rmtree(sandbox.root / "run/icode")

    for session, first in zip(sessions, (1000, 2000), strict=True):
        workbench.wait(session, state="exited", interrupted=True, activity="done")
        assert "\n".join(map(str, range(first, first + 301))) in workbench.screen(session)
    assert "wake --all" in sandbox.icode("status").stderr
    result = workbench.call(WakeAll(only_interrupted=True))
    assert [(each.state, each.conversation) for each in result.woken] == [("live", s.conversation) for s in sessions]
    assert workbench.show(stopped).state == "exited"


@pytest.mark.parametrize("how", ["power cut", "shutdown", "the agent first"])
def test_a_turn_that_ended_with_the_host_needs_the_person_until_the_next_begins(sandbox, workbench, how):
    finished, cut = spoken(workbench), workbench.wait(workbench.session("hold"), tool="Bash", resumable=True)
    if how == "the agent first":
        os.kill(cut.pid, signal.SIGTERM)
        workbench.wait(cut, state="exited")
    os.kill(sandbox.pid("host"), signal.SIGKILL if how == "power cut" else signal.SIGTERM)
    workbench.wait(finished, interrupted=True, cut_off=False)
    workbench.wait(cut, interrupted=True, cut_off=True)
    workbench.call(WakeAll())
    workbench.wait(finished, activity="idle", cut_off=False, notice=None)
    assert session_look(workbench.wait(cut, activity="idle", notice=CUT_OFF)).word == "Interrupted"
    assert [(need.kind, need.session) for need in workbench.call(ListNeeds())] == [("interrupted", cut.id)]
    workbench.send(cut, "go on")
    workbench.wait(cut, activity="done", cut_off=False, notice=None)
    assert workbench.call(ListNeeds()) == []


def test_an_exit_that_no_core_saw_outlasts_the_host(sandbox, workbench):
    session = workbench.wait(workbench.session("hold; run echo last words; exit 9"), tool="Bash")
    workbench.kill_core()
    fake_agent.release(session.worktree)
    with Client.connect(Endpoint.host(sandbox.profile)) as host:
        eventually(lambda: not host.call(ListTerminals())[0].running)
    eventually(lambda: is_saved(sandbox, '"exit_code": 9'))
    sandbox.kill("host")
    workbench.wait(session, state="exited", exit_code=9, activity="failed", interrupted=False)
    assert "last words" in workbench.screen(session)


def test_a_hung_host_is_reported_with_the_cost_and_replaced_only_when_asked(sandbox, workbench):
    session = spoken(workbench)
    hung = sandbox.pid("host")
    os.kill(hung, signal.SIGSTOP)
    assert session.id in workbench.call(GetOverview()).hung_host.cost
    error = sandbox.refusal("host", "restart")
    assert (error["code"], error["sessions"], sandbox.pid("host")) == ("CONFIRMATION_REQUIRED", [session.id], hung)

    workbench.call(RestartHost(confirmed=True))
    assert (sandbox.pid("host") != hung, workbench.call(GetOverview()).hung_host) == (True, None)
    workbench.wait(session, interrupted=True)
    assert [each.conversation for each in workbench.call(WakeAll()).woken] == [session.conversation]


def test_stopping_everything_leaves_sessions_to_resume_and_one_failure_spares_the_rest(sandbox, workbench):
    lost, kept = spoken(workbench), spoken(workbench)
    sandbox.json("stop", "--all")
    shutil.rmtree(lost.worktree)
    error = sandbox.refusal("session", "wake", "--all")
    assert [(each["session"], each["code"]) for each in error["failed"]] == [(lost.id, "WORKTREE_MISSING")]
    assert [(each["id"], each["state"]) for each in error["done"]] == [(kept.id, "live")]


@pytest.mark.slow
def test_fifty_runs_with_detached_children_leave_nothing_behind(sandbox, workbench):
    sandbox.script("forks", "setsid sleep 600 >/dev/null 2>&1 & echo forked; exec cat")
    sandbox.config('[harness.forks]\ncommand = ["forks"]\n')
    session = workbench.call(SleepSession(workbench.session(harness="forks").id))
    host = psutil.Process(sandbox.pid("host"))
    processes, files = len(sandbox.processes()), host.num_fds()
    for _ in range(50):
        workbench.shows(workbench.call(WakeSession(session.id)), "forked")
        workbench.call(SleepSession(session.id))
    eventually(lambda: len(sandbox.processes()) <= processes and host.num_fds() <= files)
