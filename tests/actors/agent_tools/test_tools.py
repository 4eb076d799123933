"""The tools of each role, through the real bridge."""

import json
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from actors.toolkit.text import printable
from protocol.attention import ReadTaskLog
from protocol.inbox import ReadInbox
from protocol.supervisors import Supervise
from protocol.tasks import ApproveTask, DeclineTask, EditTask, ListTasks, NewTask, Selection, SendToTask, ShowTask
from tests.public.fitting import misfits
from tests.public.returned import RETURNED
from tests.support import fake_agent
from tests.support.fake_agent import McpClient
from tests.support.odd_texts import ODD_NUMBERS, ODD_TEXTS
from tests.support.sandbox import eventually

FOR_ALL = {"get_context", "query_log", "log_event", "propose_task"}


class Bridge(McpClient):
    def names(self):
        return {tool["name"] for tool in self.ask("tools/list")["result"]["tools"]}

    def result(self, name, arguments, failed):
        result = self.ask("tools/call", name=name, arguments=arguments)["result"]
        assert result.get("isError", False) == failed, result
        text = result["content"][0]["text"]
        if not failed and (name in RETURNED or text.startswith(("{", "["))):
            assert misfits(json.loads(text), RETURNED[name], name) == [], "tests/public/returned.py says otherwise."
        return text

    def use(self, name, /, **arguments):
        return self.result(name, arguments, failed=False)

    def refusal(self, name, /, **arguments):
        return self.result(name, arguments, failed=True)

    def sweep(self):
        """Gives every odd value to every argument of its tools, and yields after each call."""
        odd = {"string": ODD_TEXTS.values(), "integer": ODD_NUMBERS[int]}
        for tool in self.ask("tools/list")["result"]["tools"]:
            fields = tool["inputSchema"]["properties"]
            plain = {name: fields[name].get("enum", ["a"])[0] for name in tool["inputSchema"].get("required", [])}
            for name, field in fields.items():
                for value in odd[field.get("type", "string")]:
                    answer = self.ask("tools/call", name=tool["name"], arguments=plain | {name: value})
                    said = answer["result"]["content"][0]["text"]
                    assert not said.startswith("INTERNAL"), (tool["name"], name, said)
                    yield tool["name"]


def bridge_command(agent):
    config = next(word for word in agent.cmdline() if word.startswith("--mcp-config="))
    assert agent.environ()["ICODE_TOKEN"] not in config
    server = json.loads(config.partition("=")[2])["mcpServers"]["icode"]
    return [server["command"], *server["args"]]


@contextmanager
def bridge_of(session):
    """Started as that session's agent would start it."""
    agent = psutil.Process(session.pid)
    bridge = Bridge(bridge_command(agent), agent.environ())
    with bridge.process:
        yield bridge


@pytest.fixture
def task(desk):
    return desk.working("Fix it; hold")


@pytest.fixture
def tools(desk, task):
    with bridge_of(desk.session(task)) as bridge:
        yield bridge


@pytest.fixture
def supervisor(workbench):
    return workbench.wait(workbench.call(Supervise(workbench.project().id, "claude")), activity="idle")


@pytest.fixture
def supervising(supervisor):
    with bridge_of(supervisor) as bridge:
        yield bridge


def test_a_role_lists_and_calls_only_its_own_tools(tools, supervising):
    own = {"set_activity", "set_title", "get_plan", "set_plan", "set_status", "request_delete", "get_conflicts"}
    assert tools.names() == FOR_ALL | own
    assert supervising.names() == FOR_ALL | {"list_tasks", "repo_info"}
    assert tools.refusal("list_tasks").startswith("FORBIDDEN")
    assert supervising.refusal("set_status", status="review").startswith("FORBIDDEN")


def test_an_agent_describes_its_task(desk, task, tools):
    tools.use("set_title", title="Login \x1b[2J<b>")
    tools.use("set_activity", activity="Reading\nthe tests")
    tools.use("set_plan", plan="1. Read\n2. Fix é")
    tools.use("log_event", message="The cache is stale.")

    now = desk.show(task)
    assert (now.title, now.doing, now.plan) == ("Login [2J<b>", "Reading the tests", tools.use("get_plan"))
    context = json.loads(tools.use("get_context"))
    assert (context["role"], context["task"]["instruction"]) == ("agent", "Fix it; hold")
    assert context["checkout"]["path"] == desk.session(task).worktree
    [note] = json.loads(tools.use("query_log", limit=1))
    assert note["details"] == {"detail": "The cache is stale."}
    assert desk.call(ReadTaskLog(task.id))[-1].kind == "agent.note"


def test_a_refusal_says_why_and_changes_nothing(desk, task, tools):
    other = desk.new("Secret", backlog=True)
    assert "status: Input should be" in tools.refusal("set_status", status="done")
    assert "The reason is empty." in tools.refusal("set_status", status="blocked")
    assert "plan: Field required" in tools.refusal("set_plan")
    assert "over 100,000 bytes" in tools.refusal("set_plan", plan="x" * 100_001)
    assert "over 1 MiB" in tools.refusal("set_plan", plan="x" * 2**20)
    assert "no task of yours" in tools.refusal("query_log", task=other.id)
    assert desk.show(task) == task


def test_lines_that_are_no_requests_do_not_end_the_bridge(tools):
    print('{"jsonrpc": "2.0", "method": "notifications/cancelled"}\n[]\n{"id": 1', file=tools.process.stdin, flush=True)
    assert json.loads(tools.process.stdout.readline())["error"]["code"] == -32700
    assert tools.ask("resources/list")["error"]["code"] == -32601
    assert tools.ask("ping")["result"] == {}


def test_blocked_outlasts_the_turn_and_ends_with_the_answer(desk):
    task = desk.new('tool set_status {"status": "blocked", "reason": "Which port?"}')
    desk.wait(task, stage="blocked", status="waiting")
    desk.bench.wait(desk.session(task), activity="done")
    assert desk.needs() == [("blocked", task.id, "Which port?")]
    desk.call(SendToTask(task.id, "80"))
    desk.wait(task, stage="review", tries=1)


def test_an_agent_can_unblock_itself_but_only_its_turns_end_brings_review(desk, task, tools):
    tools.use("set_status", status="blocked", reason="No key")
    tools.use("set_status", status="review", reason="Found it")
    assert (desk.show(task).stage, desk.show(task).status, desk.needs()) == ("implementing", "running", [])
    desk.release(task)
    desk.wait(task, stage="review")
    assert "no attempt" in tools.refusal("set_status", status="blocked", reason="Too late")


def test_a_saved_plan_ends_planning_and_a_new_conversation_implements_it(desk):
    task = desk.new('tool set_plan {"plan": "Do it"}; tool get_plan; write a.txt a; done', workflow="planned")
    after = desk.wait(task, stage="review", tries=2, plan="Do it")
    assert [attempt.cause for attempt in after.attempts] == ["start", "plan"]
    assert desk.results(task)[-1] == (False, "Do it")


def test_a_request_to_delete_waits_for_the_person(desk, task, tools):
    tools.use("request_delete", reason="It is done already.")
    assert desk.show(task).status == "running"
    assert desk.call(DeclineTask(task.id)).delete_request is None
    tools.use("request_delete", reason="Really.")
    assert desk.needs() == [("proposal", task.id, "Its agent asks to drop the task: Really.")]
    assert desk.call(ApproveTask(task.id)).outcome == "cancelled"


def test_a_call_waits_for_a_core_that_is_restarting(desk, task, tools):
    desk.bench.kill_core()
    call = {"name": "set_title", "arguments": {"title": "Later"}}
    print(json.dumps({"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": call}), file=tools.process.stdin)
    tools.process.stdin.flush()
    desk.wait(task, title="Later")
    assert json.loads(tools.process.stdout.readline())["id"] == 7


def test_every_proposal_waits_to_be_approved_edited_or_declined(desk, supervisor, supervising):
    for instruction in ("One", "Two", "One"):
        supervising.use("propose_task", instruction=instruction)
    one, two = desk.call(ListTasks()).tasks
    assert (one.proposed, one.status, one.origin, one.source) == (True, None, "supervisor", supervisor.id)
    assert desk.needs() == [("proposal", one.id, "One"), ("proposal", two.id, "Two")]

    desk.call(EditTask(one.id, instruction="One, edited"))
    desk.call(ApproveTask(one.id))
    desk.call(DeclineTask(two.id))
    desk.wait(one, stage="review", summary="Finished: One, edited")
    desk.new("Elsewhere", project="other", backlog=True)
    assert [task["id"] for task in json.loads(supervising.use("list_tasks"))["tasks"]] == [one.id]
    assert json.loads(supervising.use("list_tasks", shelf="history"))["tasks"][0]["outcome"] == "cancelled"


def test_a_runaway_proposer_is_stopped(desk, supervising):
    for number in range(50):
        supervising.use("propose_task", instruction=f"Task {number}")
    assert supervising.refusal("propose_task", instruction="More").startswith("TOO_MANY_PROPOSALS")
    assert desk.call(ListTasks(Selection(limit=0))).total == 50


def test_a_supervisor_reads_the_latest_code_unless_that_would_touch_a_change(
    sandbox, workbench, supervisor, supervising
):
    def commit(text):
        Path(workbench.project().path, "README.md").write_text(text)
        sandbox.git(workbench.project().path, "commit", "-am", text)
        return json.loads(supervising.use("repo_info"))

    readme = Path(supervisor.worktree, "README.md")
    info = commit("Second")
    assert (info["commit"], info["behind_its_base"]) == (sandbox.git(supervisor.worktree, "rev-parse", "main"), None)
    assert readme.read_text() == "Second"
    readme.write_text("Mine")
    assert "has changes" in commit("Third")["behind_its_base"]
    assert readme.read_text() == "Mine"


def test_a_project_has_one_supervisor_which_is_woken_and_told(sandbox, workbench, supervisor):
    assert sandbox.json("project", "supervise", "repo", "--prompt", "first")["id"] == supervisor.id
    workbench.wait(supervisor, detail="Finished: first")
    sandbox.json("session", "sleep", supervisor.id)
    sandbox.json("project", "supervise", "repo", "--prompt", "second")
    workbench.wait(supervisor, detail="Finished: second")
    assert [(each["id"], each["supervisor"]) for each in sandbox.json("session", "list")] == [(supervisor.id, True)]
    assert sandbox.refusal("project", "supervise", "repo", "--harness", "codex")["code"] == "SUPERVISOR_EXISTS"

    sandbox.json("session", "remove", supervisor.id, "--stop")
    assert sandbox.refusal("project", "supervise", "repo", "--harness", "shell")["code"] == "BAD_VALUE"
    assert sandbox.json("project", "supervise", "repo")["id"] != supervisor.id


def test_the_command_line_in_an_agents_terminal_has_its_role(sandbox, desk, task, supervisor):
    elsewhere = desk.call(NewTask(desk.bench.project("other").id, "Secret", backlog=True))
    sibling = desk.new("Sibling", backlog=True)

    def allowed(session, *words):
        result = sandbox.icode(*words, env=psutil.Process(session.pid).environ())
        assert result.returncode == 0 or "FORBIDDEN" in result.stderr, result.stderr
        assert "Secret" not in result.stdout
        return result.returncode == 0

    own = desk.session(task)
    assert [allowed(own, "task", verb, task.id) for verb in ("show", "log", "diff")] == [True] * 3
    assert [allowed(own, "task", verb, task.id) for verb in ("accept", "cancel", "archive")] == [False] * 3
    assert [allowed(own, "task", *words) for words in (["show", sibling.id], ["list"])] == [False] * 2
    assert [allowed(supervisor, "task", *words) for words in (["show", sibling.id], ["list"])] == [True] * 2
    refused = (["show", elsewhere.id], ["list", "other"], ["start", sibling.id], ["new", "repo", "Mine"])
    assert [allowed(supervisor, "task", *words) for words in refused] == [False] * 4


def test_an_agent_that_refuses_servers_keeps_its_hooks_and_says_so(sandbox, desk):
    fake_agent.install(sandbox, "claude", "--refuse-servers")
    task = desk.reviewed("Once")
    assert desk.prompts(task) == ["Once"]
    assert "runs without them" in eventually(lambda: desk.session(task).notice)


def assert_only_text_is_shown(desk, task, bridge):
    """Gives the tools that were tried."""
    tried = set()
    for name in bridge.sweep():
        shown = desk.show(task)
        texts = [shown.title, shown.doing, shown.plan, shown.delete_request, *(need[2] for need in desk.needs())]
        texts += [shown.draft and shown.draft.body, shown.gate and shown.gate.detail]
        assert [text for text in texts if text and text != printable(text)] == [], name
        tried.add(name)
    return tried


def test_no_argument_of_any_tool_breaks_the_core(desk, task, tools, supervising):
    assert "set_plan" in assert_only_text_is_shown(desk, task, tools)
    assert "list_tasks" in assert_only_text_is_shown(desk, task, supervising)


def test_nor_does_one_of_a_gates_tools(sandbox, desk):
    fake_agent.leave_errands(sandbox.home, f"hold; {fake_agent.APPROVAL}")
    task = desk.planned("write a.txt a")
    eventually(lambda: fake_agent.errands(sandbox.home), 60)
    errand = sandbox.processes(argument="--strict-mcp-config")[0]  # or its tether, which has the same words
    with bridge_of(errand) as gate:
        assert "report_progress" in assert_only_text_is_shown(desk, task, gate)
        assert json.loads(gate.use("get_context"))["diffs"]
    desk.release(task)
    desk.wait(task, stage="review")


def test_nor_does_one_of_a_reviewers_tools(github, desk):
    github.host(Path(desk.bench.project().path)).open_pull("mend", author="bob", reviewers=["me"], body="; hold; end")
    task = desk.wait(desk.call(ShowTask(desk.call(ReadInbox()).items[0].task)), status="running")
    with bridge_of(desk.bench.wait(desk.session(task), tool="Bash")) as reviewer:
        assert {"approve_review", "request_changes"} <= assert_only_text_is_shown(desk, task, reviewer)
