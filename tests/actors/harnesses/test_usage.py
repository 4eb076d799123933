"""Tokens and cost of a session."""

import json

import pytest

from protocol.sessions import RestartSession, SleepSession, Usage, WakeSession
from tests.support.agents import HARNESSES
from tests.support.model_apis import TOKENS_IN, TOKENS_OUT
from tests.support.model_server import Read, Say
from tests.support.sandbox import eventually
from tests.support.workbench import Workbench

PATIENCE = 150


def increases(workbench, session):
    return [details for kind, details in workbench.events(session) if kind == "session.usage"]


def test_nothing_is_counted_twice_or_lost_across_conversations_restarts_and_a_crash(sandbox, workbench):
    def turn(prompt):
        workbench.send(session, prompt)
        workbench.wait(session, activity="done", detail=f"Finished: {prompt}")

    session = workbench.session()
    turn("one")
    workbench.wait(session, usage=Usage(100, 10, 0.01))
    assert increases(workbench, session) == [
        {"harness": "claude", "input_tokens": 100, "output_tokens": 10, "cost": 0.01}
    ]
    workbench.call(SleepSession(session.id))
    turn("two")
    workbench.send(session, "/clear")
    turn("three")
    workbench.call(RestartSession(session.id))
    turn("four")
    workbench.kill_core()
    workbench.wait(session, usage=Usage(400, 40, 0.04))

    for transcript in sandbox.home.glob(".claude/projects/*/*"):
        transcript.write_text('{"type": "assistant", "message": {"id": "a", "usage": {"input_tokens": "many"}}}\n')
    workbench.call(RestartSession(session.id))
    turn("five")
    workbench.wait(session, usage=Usage(500, 50, 0.05))
    assert sum(each["input_tokens"] for each in increases(workbench, session)) == 500


@pytest.mark.timeout(400)
@pytest.mark.parametrize("harness", HARNESSES)
def test_a_real_agent_is_counted_after_each_turn_and_once_across_a_resume(sandbox, agents, harness):
    def counts(responses):
        usage = workbench.show(session).usage
        assert usage
        assert (usage.input_tokens, usage.output_tokens) == (responses * TOKENS_IN, responses * TOKENS_OUT)
        return True

    settings = json.loads(agents.settings["opencode"].read_text())
    settings["provider"]["scripted"]["models"]["model"]["cost"] = {"input": 1, "output": 2}
    agents.settings["opencode"].write_text(json.dumps(settings))
    agents.model.on("look", Say("Looking."), Read("README.md"), Say("Seen."))
    workbench = Workbench(sandbox)
    session = workbench.session("look", harness)
    eventually(lambda: counts(2), PATIENCE)
    workbench.wait(session, activity="done")
    workbench.call(SleepSession(session.id))
    workbench.call(WakeSession(session.id))
    workbench.send(session, "once more")
    eventually(lambda: counts(3), PATIENCE)

    cost = workbench.show(session).usage.cost
    assert cost is None if harness == "codex" else cost > 0
    assert sum(each["output_tokens"] for each in increases(workbench, session)) == 3 * TOKENS_OUT
