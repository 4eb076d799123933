from pathlib import Path

import pytest

from protocol.client import AgentClient, Client
from protocol.endpoint import Endpoint
from protocol.errors import IcodeError
from protocol.sessions import RenameSession, RestartSession, SendMessage, ShowSession, StopSession
from protocol.terminal import WriteInput


@pytest.fixture
def own(workbench):
    return workbench.wait(workbench.session("run echo $ICODE_SOCKET $ICODE_TOKEN > access"), activity="done")


@pytest.fixture
def access(own):
    return Path(own.worktree, "access").read_text().split()


def code_of(action, *arguments):
    with pytest.raises(IcodeError) as caught:
        action(*arguments)
    return caught.value.code


def test_an_agent_reaches_its_own_session_and_no_other(workbench, own, access):
    other = workbench.session(harness="shell")
    with AgentClient("host", *access) as agent:
        assert agent.call(RenameSession(own.id, "Mine")).title == "Mine"
        refused = [
            ShowSession(other.id),
            ShowSession("ses_"),
            StopSession(own.id),
            SendMessage(own.id, "yes"),
            WriteInput(own.id, 1, b"\r"),
        ]
        assert {code_of(agent.call, request) for request in refused} == {"FORBIDDEN"}


def test_a_token_opens_no_core_and_ends_with_its_run(sandbox, workbench, own, access):
    card = Endpoint.core(sandbox.profile).read_card()
    assert code_of(Client, "core", card.socket, access[1]) == "FORBIDDEN"
    assert access[1].encode() not in b"".join(path.read_bytes() for path in sandbox.profile.home.glob("icode.sqlite*"))
    with AgentClient("host", *access) as agent:
        workbench.call(RestartSession(own.id))
        assert code_of(agent.call, ShowSession(own.id)) == "FORBIDDEN"
    assert code_of(AgentClient, "host", *access) == "FORBIDDEN"


def test_with_the_core_down_an_agent_is_told_to_retry(workbench, own, access):
    workbench.kill_core()
    with AgentClient("host", *access) as agent, pytest.raises(IcodeError) as caught:
        agent.call(ShowSession(own.id))
    assert (caught.value.code, caught.value.details["retryable"]) == ("CORE_UNREACHABLE", True)
