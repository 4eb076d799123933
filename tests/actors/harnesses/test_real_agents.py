"""The pinned CLIs, driven through the core."""

import json
import time
from pathlib import Path

import pytest

from protocol.queue import ShowQueue
from protocol.sessions import WakeSession
from tests.support.agents import DUMMY_KEY, HARNESSES
from tests.support.model_server import Ask, Fail, Hold, Plan, Say, Shell, Write
from tests.support.sandbox import eventually
from tests.support.tasks import Desk
from tests.support.workbench import Workbench

pytestmark = pytest.mark.timeout(400)
PATIENCE = 150  # OpenCode starts slowly on a busy machine


@pytest.fixture
def workbench(sandbox, agents):
    return Workbench(sandbox)


def answer(workbench, session, text):
    """A dialog ignores keys in its first moments, so Enter is pressed until it has gone."""
    workbench.shows(session, text)

    def gone():
        if waiting := workbench.show(session).activity == "waiting":
            workbench.type(session, "\r")
        return not waiting

    eventually(gone, pause=1)


@pytest.mark.parametrize("harness", HARNESSES)
def test_every_activity_of_a_conversation(workbench, agents, harness):
    model, thinking, interrupted = agents.model, Hold(), Hold()
    model.on(
        "first", thinking, Shell("touch began; until [ -e go ]; do sleep 0.1; done", escalate=True), Say("Ran it.")
    )
    model.on("second", Ask("Tabs or spaces?", ("Tabs", "Spaces")), Say("Chosen."))
    model.on("third", Fail())
    model.on("fourth", interrupted)
    session = workbench.session(None, harness)
    workbench.send(session, "first\nin two lines")  # long before it can take input

    thinking.wait(PATIENCE)
    workbench.wait(session, activity="working", messages=[], notice=None)
    thinking.release()
    assert "touch began" in workbench.wait(session, activity="waiting", waiting_for="permission").detail
    assert workbench.send(session, "second, see @README.md").status == "held"
    workbench.shows(session, "touch began")
    assert not Path(session.worktree, "began").exists()
    answer(workbench, session, "touch began")
    assert workbench.wait(session, activity="working").tool.lower() == "bash"
    Path(session.worktree, "go").touch()

    workbench.wait(session, activity="waiting", waiting_for="question", detail="Tabs or spaces?")
    answer(workbench, session, "Spaces")
    assert workbench.wait(session, activity="done", detail="Chosen.", unread=True).conversation

    workbench.send(session, "third \\")
    workbench.wait(session, activity="failed")
    assert [need[0] for need in workbench.needs()] == ["failed"]

    workbench.send(session, "fourth")
    interrupted.wait()
    workbench.wait(session, activity="working")
    eventually(lambda: workbench.show(session).activity == "idle" or workbench.type(session, "\x1b"), pause=1)
    assert "first\nin two lines" in model.prompts[0]


@pytest.mark.parametrize("harness", HARNESSES)
def test_it_starts_idle_with_no_trust_dialog_and_leaves_nothing_of_ours(sandbox, workbench, agents, harness):
    session = workbench.session(None, harness)
    workbench.wait(session, PATIENCE, activity="idle")
    workbench.send(session, "hello")
    workbench.wait(session, PATIENCE, activity="done")
    sandbox.json("stop", "--all")

    assert [details["activity"] for kind, details in workbench.events(session) if kind == "session.activity"] == [
        "idle",
        "working",
        "done",
    ]
    settings = agents.settings[harness].read_text()
    assert [word for word in ("hook", "plugin", str(sandbox.profile.home)) if word in settings] == []
    assert sandbox.git(workbench.project().path, "status", "--porcelain", "--ignored") == ""
    projects = json.loads((sandbox.home / ".claude.json").read_text()).get("projects", {})
    trusted = [path for path, project in projects.items() if project.get("hasTrustDialogAccepted")]
    assert trusted == ([workbench.project().path] if harness == "claude" else [])


@pytest.mark.parametrize("harness", HARNESSES)
def test_a_usage_limit_holds_the_queue_and_its_reset_is_known(sandbox, workbench, agents, harness):
    reset = int(time.time()) + 7200
    if harness == "claude":  # only a subscription has a reset time
        sandbox.setenv(CLAUDE_CODE_OAUTH_TOKEN=DUMMY_KEY, ANTHROPIC_AUTH_TOKEN="")
    unified = {"status": "rejected", "reset": reset, "representative-claim": "five_hour"}
    headers = {"retry-after": 7200, **{f"anthropic-ratelimit-unified-{name}": value for name, value in unified.items()}}
    error = {"type": "usage_limit_reached", "plan_type": "plus", "resets_at": reset}
    agents.model.on("work", Fail(429, "Too Many Requests", headers, error))
    desk = Desk(workbench)

    desk.wait(desk.new("work", harness=harness), PATIENCE, status="waiting", waits_for="limited")

    [limit] = workbench.call(ShowQueue()).limits
    assert limit.harness == harness
    assert 0 <= limit.resets_at.timestamp() - reset < PATIENCE


@pytest.mark.parametrize("harness", HARNESSES)
def test_compacting_does_not_reopen_an_accepted_task_but_a_prompt_does(sandbox, workbench, agents, harness):
    def enter(text, begun):
        workbench.type(session, text)
        workbench.shows(session, text)
        eventually(lambda: begun() or workbench.type(session, "\r"), pause=1)

    agents.model.on("once more", Say("Again."))
    desk = Desk(workbench)
    task = desk.wait(desk.new("work", harness=harness), PATIENCE, stage="review")
    sandbox.json("task", "accept", task.id)
    session = workbench.call(WakeSession(task.session))
    workbench.shows(session, "Nothing more to do.")
    enter("/compact", lambda: workbench.show(session).checkpoints_taken > session.checkpoints_taken)
    assert desk.show(task).outcome == "accepted"
    enter("once more", lambda: desk.show(task).outcome is None)
    desk.wait(task, stage="review", summary="Again.", tries=2)


def test_a_plan_waits_for_approval_with_its_text(workbench, agents):
    agents.model.on("plan it", Plan("Rename the module."), Say("Approved."))
    session = workbench.session("plan it")
    assert "Rename the module." in workbench.wait(session, PATIENCE, activity="waiting", waiting_for="plan").detail


def test_codex_commits_inside_its_sandbox_and_cannot_leave_it(sandbox, workbench, agents):
    repo = Path(workbench.project().path)
    agents.model.on(
        "commit",
        Write("a.txt", "a\n"),
        Shell("git add a.txt && git commit -qm 'Add a'"),
        Shell(f"touch {repo}/outside {repo}/.git/hooks/pre-commit"),
        Say("Committed."),
    )
    session = workbench.session("commit", "codex")
    workbench.wait(session, PATIENCE, activity="done", detail="Committed.")
    assert sandbox.git(repo, "log", "-1", "--format=%s", session.branch) == "Add a"
    assert not (repo / "outside").exists()
    assert not (repo / ".git/hooks/pre-commit").exists()


def test_codex_keeps_its_hooks_in_a_read_only_sandbox(workbench, agents):
    settings = agents.settings["codex"]
    settings.write_text(f'sandbox_mode = "read-only"\n{settings.read_text()}')
    workbench.wait(workbench.session("hello", "codex"), PATIENCE, detail="Nothing more to do.", notice=None)


@pytest.mark.parametrize("harness", ["codex", "opencode"])  # Claude Code refuses its bypass to root, as in CI
def test_with_bypass_nothing_is_asked(sandbox, workbench, agents, harness):
    agents.model.on("touch", Shell("touch made"), Say("Made."))
    sandbox.json("project", "set", workbench.project().id, "bypass_permissions", "true")
    session = workbench.session("touch", harness)
    workbench.wait(session, PATIENCE, activity="done", bypass_permissions=True)
    assert Path(session.worktree, "made").exists()


@pytest.mark.parametrize("harness", HARNESSES)
def test_wake_continues_the_very_conversation_or_says_that_it_is_gone(sandbox, workbench, agents, harness):
    agents.model.on("remember the walrus", Write("walrus.txt", "tusks\n"), Say("I will remember."))
    agents.model.on("which animal", Say("You know which."))
    session = workbench.session("remember the walrus", harness)
    if harness == "claude":
        workbench.wait(session, PATIENCE, activity="waiting")
        answer(workbench, session, "walrus.txt")
    conversation = workbench.wait(session, PATIENCE, activity="done", resumable=True).conversation
    workbench.shows(session, "I will remember.")
    start, turn = sandbox.json("session", "checkpoints", session.id)
    assert (start["prompt"], turn["prompt"]) == (None, "remember the walrus")

    assert sandbox.json("session", "sleep", session.id)["state"] == "asleep"
    assert "I will remember." in workbench.screen(session)
    assert sandbox.processes(variable="ICODE_SESSION") == []
    assert workbench.call(WakeSession(session.id)).state == "live"
    workbench.send(session, "which animal")
    workbench.wait(session, PATIENCE, detail="You know which.", conversation=conversation, notice=None)
    asked = next(request for request in agents.model.requests if "which animal" in (request.prompt or ""))
    assert "I will remember." in json.dumps(asked.body)

    sandbox.json("session", "sleep", session.id)
    stores = {"claude": [".claude/projects"], "codex": [".codex/sessions", ".codex/*.sqlite*"]}
    for pattern in stores.get(harness, [".local/share/opencode"]):
        sandbox.run("sh", "-c", f"rm -r {pattern}")
    assert workbench.refusal(WakeSession(session.id)).code == "CANNOT_RESUME"
    assert workbench.show(session).state == "asleep"


def test_a_consent_screen_that_reports_nothing_is_a_need_and_is_never_answered(sandbox, workbench, agents):
    repo = workbench.project(files={".mcp.json": json.dumps({"mcpServers": {"db": {"command": "true"}}})}).path
    session = workbench.session()
    workbench.send(session, "fix the docs")
    [(kind, _, summary)] = eventually(workbench.needs, PATIENCE)
    assert (kind, "MCP server" in summary) == ("stalled", True)
    assert [(message.status, message.releasable) for message in workbench.show(session).messages] == [("held", True)]
    assert sandbox.git(repo, "status", "--porcelain", "--ignored") == ""
