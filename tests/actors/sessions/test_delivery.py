"""The one path by which text reaches an agent."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from attrs import evolve

from actors.harnesses.activity import Agent
from actors.harnesses.claude import CLAUDE
from actors.sessions import delivery
from actors.sessions.record import Outgoing, Record, Run
from protocol.checkout import Base, Checkout
from protocol.sessions import CancelMessage, ReleaseMessage, SendMessage, StopSession
from tests.support import fake_agent
from tests.support.sandbox import eventually

NOW = datetime(2030, 1, 1, tzinfo=UTC)


def record(phase="idle", sender="person"):
    checkout = Checkout("chk", "/repo", "/worktree", "branch", Base("0", None))
    agent, message = Agent(phase, sends_status=True), Outgoing("msg", sender, "a message", NOW)
    return Record(
        "ses", "prj", checkout, "", "claude", None, "live", Run(hooked=True), agent, NOW, NOW, NOW, (message,)
    )


@pytest.mark.parametrize(
    ("phase", "keys", "goes"),
    [
        ("idle", "", True),
        ("idle", "ttt", False),
        ("idle", "ttbb", True),
        ("idle", "ttmbb", False),  # the cursor moved, so erasing may have missed
        ("idle", "o", False),
        ("idle", "ttc", True),
        ("idle", "toc", False),  # Ctrl-C may only have closed a search
        ("idle", "tte", False),  # it may have opened a menu
        ("idle", "e", True),
        ("idle", "x", True),
        ("idle", "xx", False),  # the rewind menu
        ("working", "x", False),  # the prompt is put back into the box
    ],
)
def test_keys_that_may_leave_a_draft_hold_a_message(phase, keys, goes):
    after = delivery.after_keys(record(phase), CLAUDE, keys)
    assert bool(delivery.next_to_send(evolve(after, agent=record().agent), NOW)) == goes


def test_where_activity_is_unknown_only_the_person_gets_through():
    assert delivery.next_to_send(record("unknown", "person"), NOW)
    assert not delivery.next_to_send(record("unknown", "mira"), NOW)
    assert delivery.next_to_send(record("done", "mira"), NOW)


def test_sent_is_not_delivered_until_the_agent_reports_that_prompt():
    sent = delivery.after_typed(record(), "msg", NOW)
    late = delivery.after_time(sent, delivery.next_deadline(sent, NOW))
    confirmed = [delivery.after_prompt(late, prompt) for prompt in ("something else", "<pasted>a message </pasted>")]
    statuses = [each.messages[0].status for each in (sent, late, *confirmed)]
    assert statuses == ["sent", "unconfirmed", "unconfirmed", "delivered"]


@pytest.mark.parametrize("options", [[], ["--no-status"]], ids=["statuses", "hooks only"])
def test_messages_wait_out_work_and_dialogs_then_go_in_order(sandbox, workbench, options):
    fake_agent.install(sandbox, "claude", *options)
    session = workbench.wait(workbench.session("hold; permit touch approved"), tool="Bash")
    assert workbench.send(session, "one\x1b[201~\r\x03two").reason == "The agent is working."
    fake_agent.release(session.worktree)
    workbench.wait(session, activity="waiting")
    assert "dialog" in workbench.send(session, "three").reason

    workbench.kill_core()
    assert [message.status for message in workbench.wait(session, activity="waiting").messages] == ["held", "held"]
    assert not Path(session.worktree, "approved").exists()
    workbench.type(session, "\r")
    workbench.wait(session, detail="Finished: three", messages=[])
    assert fake_agent.prompts(session.worktree)[1:] == ["one[201~\ntwo", "three"]
    assert [kind for kind, _ in workbench.events(session)].count("message.delivered") == 2


def test_a_draft_holds_a_message_until_it_is_submitted_or_the_person_says_there_is_none(workbench):
    session = workbench.wait(workbench.session("hello"), activity="done")
    workbench.type(session, "half a thou")
    assert workbench.send(session, "mine").releasable
    workbench.type(session, "ght\r")
    eventually(lambda: fake_agent.prompts(session.worktree) == ["hello", "half a thought", "mine"])

    workbench.wait(session, activity="done", messages=[])
    workbench.type(session, "\x1b[200~\x1b[201~")
    dropped, kept = workbench.send(session, "dropped"), workbench.send(session, "kept")
    assert workbench.call(CancelMessage(session.id, dropped.id)).status == "cancelled"
    workbench.call(ReleaseMessage(session.id, kept.id))
    eventually(lambda: fake_agent.prompts(session.worktree)[3:] == ["kept"])


def test_a_message_that_its_session_never_took_stays_in_sight(workbench):
    session = workbench.wait(workbench.session("hold"), activity="working")
    workbench.send(session, "too late")
    [message] = workbench.call(StopSession(session.id)).messages
    assert (message.status, message.text) == ("unconfirmed", "too late")
    assert workbench.refusal(SendMessage(session.id, "again")).code == "SESSION_NOT_LIVE"


@pytest.mark.parametrize(("seconds", "waits"), [(1, True), (-1, True), (60, False), (-3600, False)])
def test_a_clock_that_was_set_back_draws_out_no_wait(seconds, waits):
    now, sent = NOW + timedelta(seconds=seconds), delivery.after_typed(record(), "msg", NOW)
    assert (delivery.after_time(sent, now).messages[0].status == "sent") == waits
    assert delivery.warms_up(evolve(sent, run=Run(warm_up=5)), now) == waits
