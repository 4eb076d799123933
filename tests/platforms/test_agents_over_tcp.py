"""Every way by which an agent reaches iCode, over the transport of Windows."""

import pytest

from protocol.address import port_of
from protocol.endpoint import Endpoint
from tests.support.model_server import Say, Use
from tests.support.tasks import Desk
from tests.support.workbench import Workbench


@pytest.fixture(autouse=True)
def over_tcp(sandbox):
    sandbox.setenv(ICODE_TRANSPORT="tcp")


def test_the_command_line_of_an_agent(sandbox, workbench):
    session = workbench.session("run icode session show $ICODE_SESSION --json > seen; run echo $ICODE_SOCKET > address")
    worktree = sandbox.root / workbench.wait(session, activity="done").worktree
    assert session.id in (worktree / "seen").read_text()
    assert port_of((worktree / "address").read_text().strip())
    assert port_of(Endpoint.core(sandbox.profile).read_card().socket)


@pytest.mark.timeout(400)
def test_the_plugin_and_the_tools_of_opencode(sandbox, agents):
    desk = Desk(Workbench(sandbox))
    agents.model.on("serve it", Use("set_title", {"title": "Server"}), Say("Served."))
    desk.wait(desk.new("serve it", harness="opencode"), stage="review", title="Server", summary="Served.")
