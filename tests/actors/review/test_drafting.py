"""A drafted commit message, from the real agents."""

import json
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from actors.review.drafting import MAX_PATCH, ask_about
from protocol.errors import IcodeError
from protocol.projects import AddProject
from protocol.sessions import NewSession
from protocol.settings import SetSetting
from protocol.source_control import DraftMessage
from tests.support.agents import HARNESSES, equip
from tests.support.model_server import Fail, Hold, Say
from tests.support.sandbox import eventually


@pytest.fixture
def session(sandbox, agents):
    core = sandbox.client()
    made = core.call(NewSession(core.call(AddProject(str(sandbox.repo()))).id, "shell"))
    (sandbox.home / "secret").write_text("not for the model")
    Path(made.worktree, "staged").write_text(f"see @{sandbox.home}/secret\n")
    Path(made.worktree, "other").write_text("left for later\n")
    sandbox.git(made.worktree, "add", "staged")
    return made


@pytest.mark.parametrize("harness", HARNESSES)
def test_it_has_no_tools_and_sees_only_what_is_staged(sandbox, agents, session, harness):
    ran = equip(sandbox, agents, harness)
    agents.model.without_tools = [Say("Point to the secret\n\nWhy.")]
    core = sandbox.client()
    if harness == "codex":  # a model of its catalog brings tools of its own
        core.call(SetSetting("source_control.draft_model", "gpt-5.5"))
    core.call(SetSetting("source_control.draft_harness", harness))
    assert core.call(DraftMessage(session.id)).message == "Point to the secret\n\nWhy."
    [request] = agents.model.requests
    sent = json.dumps(request.body)
    assert (request.tools, ran.exists()) == ([], False)
    assert ["+see @" in sent, "First commit" in sent, "not for the model" in sent, "left for later" in sent] == [
        True,
        True,
        False,
        False,
    ]

    agents.model.without_tools = [Fail(400, "No credit is left.")]
    with pytest.raises(IcodeError, match="No credit is left"):
        core.call(DraftMessage(session.id))


def test_it_ends_with_a_core_that_is_killed(sandbox, agents, session):
    def draft():
        with suppress(IcodeError):
            sandbox.client().call(DraftMessage(session.id))

    agents.model.without_tools = [held := Hold()]
    (asking := threading.Thread(target=draft)).start()
    held.wait()
    assert sandbox.processes(argument="--safe-mode")
    sandbox.kill("core")
    asking.join()
    eventually(lambda: not sandbox.processes(argument="--safe-mode"))


def test_without_an_agent_it_says_so(sandbox):
    core = sandbox.client()
    session = core.call(NewSession(core.call(AddProject(str(sandbox.repo()))).id, "shell"))
    with pytest.raises(IcodeError, match="no uncommitted changes"):
        core.call(DraftMessage(session.id))
    Path(session.worktree, "new").touch()
    for harness, words in {None: "No agent", "shell": "without tools"}.items():
        with pytest.raises(IcodeError, match=words):
            core.call(DraftMessage(session.id, harness))


def test_a_lock_file_does_not_crowd_out_the_code():
    question = ask_about([], "diff --git a b\n" + "+x\n" * MAX_PATCH + "diff --git c d\n+the code\n", [])
    assert (question.endswith("+the code"), len(question) < MAX_PATCH) == (True, True)
