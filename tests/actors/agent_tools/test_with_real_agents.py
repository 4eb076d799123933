"""iCode's tools and a project's servers, as the pinned CLIs get them."""

import json
from pathlib import Path

import pytest

from protocol.mcp_servers import AddMcpServer
from protocol.supervisors import Supervise
from protocol.tasks import ListTasks, SendToTask
from tests.support import project_server
from tests.support.agents import HARNESSES
from tests.support.model_server import Hold, Say, Use, Write
from tests.support.sandbox import each_with
from tests.support.workbench import Workbench

pytestmark = [pytest.mark.timeout(400), pytest.mark.parametrize("harness", HARNESSES)]
PATIENCE = 150


@pytest.fixture
def workbench(sandbox, agents):
    return Workbench(sandbox)


def last_request(agents):
    return [request for request in agents.model.requests if request.prompt][-1]


def test_a_tasks_agent_has_its_tools_unasked_and_keeps_them_through_a_crash(sandbox, desk, agents, harness):
    crash = Hold()
    blocked = Use("set_status", {"status": "blocked", "reason": "Which port?"})
    agents.model.on("serve it", Use("set_title", {"title": "Server"}), crash, Use("set_plan", {"plan": " "}), blocked)
    agents.model.on("port 80", Use("get_context"), Say("Served."))
    task = desk.new("serve it", harness=harness)
    crash.wait(PATIENCE)
    desk.bench.kill_core()
    assert desk.show(task).title == "Server"
    crash.release()

    desk.wait(task, stage="blocked", status="waiting")
    desk.bench.wait(desk.session(task), activity="done", notice=None, incarnation=1)
    assert desk.needs() == [("blocked", task.id, "Which port?")]
    assert "The plan is empty." in last_request(agents).results[1]
    assert "the person may be away" in json.dumps(next(each for each in agents.model.requests if each.prompt).body)
    offered = json.dumps(last_request(agents).body["tools"])
    assert ("set_activity" in offered, "repo_info" in offered) == (True, False)

    desk.call(SendToTask(task.id, "port 80"))
    desk.wait(task, stage="review", tries=1, summary="Served.")
    assert task.id in last_request(agents).results[0]
    assert "icode" not in agents.settings[harness].read_text()


def test_a_supervisor_proposes_and_cannot_edit(workbench, agents, harness):
    proposal = Use("propose_task", {"instruction": "Write the docs"})
    agents.model.on("look around", Use("repo_info"), proposal, Write("made.txt", "x\n"), Say("Proposed."))
    session = workbench.call(Supervise(workbench.project().id, harness, "look around"))

    # Codex asks to leave its read-only sandbox. The others have no such tool.
    workbench.wait(session, PATIENCE, activity="waiting" if harness == "codex" else "done", notice=None)
    [task] = workbench.call(ListTasks()).tasks
    assert (task.proposed, task.origin, task.harness) == (True, "supervisor", harness)
    assert not Path(session.worktree, "made.txt").exists()


def test_a_projects_servers_get_their_variables_and_headers_but_no_command_line_does(
    sandbox, workbench, agents, harness
):
    secret = "s3cret 'a\" $HOME \\b"
    sandbox.setenv(FROM_SHELL=secret)
    allowed = {"permissions": {"defaultMode": "default", "allow": ["mcp__near", "mcp__far"]}}
    agents.settings["claude"].write_text(json.dumps(allowed))
    project = workbench.project().id
    with project_server.served() as url:
        workbench.call(AddMcpServer(project, "near", [*project_server.COMMAND, "; x"], env={"SECRET": "${FROM_SHELL}"}))
        workbench.call(AddMcpServer(project, "far", url=url, headers={"X-Secret": secret}))
        agents.model.on("tell me", Use("tell", server="near"), Use("tell", server="far"), Say("Told."))
        session = workbench.wait(workbench.session(None, harness), PATIENCE, activity="idle")
        workbench.send(session, "tell me")
        workbench.wait(session, PATIENCE, activity="done", detail="Told.", notice=None)

    near, far = last_request(agents).results
    assert f"{secret}; x".encode().hex() in near
    assert secret.encode().hex() in far
    assert not [words for _, words in each_with("cmdline", sandbox.processes()) if "s3cret" in " ".join(words)]
