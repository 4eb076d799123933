"""Mira through the real agent CLIs, against the scripted model."""

import json
import socket

import pytest

from actors.harnesses import toolless
from actors.harnesses.catalog import BUILT_IN, Harnesses
from actors.settings.file import SettingsFile
from actors.targets.target import LocalTarget
from actors.toolkit.pulse import Pulse
from protocol.errors import IcodeError
from protocol.mira import FollowTurn, Run, StopTurn, Tell
from tests.support.agents import HARNESSES, equip
from tests.support.mira import act, answer
from tests.support.model_server import Fail, Hold, Say
from tests.support.sandbox import each_with


def use(sandbox, harness):
    sandbox.json("config", "set", "mira.harness", harness)


def error_of(sandbox):
    return json.loads(sandbox.icode("mira", "Hello", "--json").stdout)["error"]["code"]


@pytest.mark.parametrize("harness", HARNESSES)
def test_a_journey_with_no_tools_and_nothing_inlined(sandbox, agents, harness):
    hook_ran, model = equip(sandbox, agents, harness), agents.model
    (secret := sandbox.home / "secret").write_text("not for the model")
    (skill := sandbox.home / ".codex/skills/deploy").mkdir(parents=True)
    (skill / "SKILL.md").write_text("---\nname: deploy\ndescription: Deploys\n---\nnot for the model\n")
    sandbox.json("project", "add", sandbox.repo(files={"notes": f"See @{secret} and $deploy now\n"}))
    use(sandbox, harness)
    if harness == "codex":  # a model of its catalog brings tools of its own
        sandbox.json("config", "set", "mira.model", "gpt-6.1-sol")
    model.without_tools = [
        [Say(answer("Looking.", act("read_file", project="repo", path="notes")))],
        [Say(f"```json\n{answer('Proposed.', act('create_task', project='repo', instruction='Tidy the notes'))}\n```")],
        [Say(answer("Still here."))],
    ]
    turn = sandbox.json("mira", f"/clear @{secret} then read the notes")
    assert (turn["reply"], [deed["status"] for deed in turn["actions"]]) == ("Proposed.", ["done", "done"])
    assert [task["instruction"] for task in sandbox.json("task", "list")] == ["Tidy the notes"]

    sandbox.kill("core")
    assert sandbox.json("mira", "Are you there?")["seam"] is None
    last = json.dumps(model.requests[-1].body)
    assert [words in last for words in ("then read the notes", f"See @{secret}", "You have no tools")] == [True] * 3
    assert ([request.tools for request in model.requests], hook_ran.exists()) == ([[]] * 3, False)
    assert "not for the model" not in json.dumps([request.body for request in model.requests])

    model.without_tools = [held := Hold()]
    sandbox.client().call(Tell("Take your time"))
    held.wait()
    assert sandbox.client().call(StopTurn()).status == "stopped"
    assert str(sandbox.profile.home / "scratch") not in dict(each_with("cwd", sandbox.processes())).values()

    for folder in (".claude/projects", ".codex/sessions", ".local/share/opencode"):
        sandbox.run("rm", "-rf", sandbox.home / folder)
    model.without_tools = [Say(answer("Anew."))]
    turn = sandbox.json("mira", "And now?")
    assert ("could not resume" in turn["seam"], "Still here." in json.dumps(model.requests[-1].body)) == (True, True)


def test_claude_code_streams_and_another_harness_takes_over_with_a_recap(sandbox, agents):
    text = answer("First half, second half")
    agents.model.without_tools = [Say(text[:21]), held := Hold(), Say(text[21:])]
    turn = sandbox.client().call(Tell("Remember the whale"))
    for news in sandbox.client().subscribe(FollowTurn(turn.id)):
        if isinstance(news, Run) and news.reply == "First half":
            held.release()
    assert news.reply == "First half, second half"
    use(sandbox, "codex")
    agents.model.without_tools = [Say(answer())]
    assert sandbox.json("mira", "Go on")["seam"].startswith("Codex took over from Claude Code.")
    assert "Remember the whale" in json.dumps(agents.model.requests[-1].body)


@pytest.mark.parametrize("harness", HARNESSES)
def test_signed_out_limited_and_offline_each_have_their_own_message(sandbox, agents, harness):
    use(sandbox, harness)
    for failure, code in (Fail(401, "No"), "HARNESS_SIGNED_OUT"), (Fail(429, "Rate limit reached"), "HARNESS_LIMITED"):
        agents.model.without_tools = [failure]
        assert error_of(sandbox) == code
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url, file = f"http://127.0.0.1:{unanswered.getsockname()[1]}", agents.settings[harness]
        file.write_text(file.read_text().replace(agents.model.url, url))
        sandbox.setenv(ANTHROPIC_BASE_URL=url)
        sandbox.json("stop")
        assert error_of(sandbox) == "HARNESS_OFFLINE"


@pytest.mark.parametrize(
    ("features", "why"),
    [
        ([name for name in toolless.CODEX_FEATURES if name != "view_image"], "would still have view_image"),
        ([*toolless.CODEX_FEATURES, "of_a_later_version"], "of_a_later_version"),
    ],
)
async def test_a_codex_that_keeps_a_tool_or_lacks_a_switch_is_not_run(sandbox, agents, monkeypatch, features, why):
    monkeypatch.setattr(toolless, "CODEX_FEATURES", features)
    target = LocalTarget(sandbox.profile)
    harnesses = Harnesses(SettingsFile(sandbox.profile.config, Pulse()), target)
    with pytest.raises(IcodeError, match=why) as caught:
        await toolless.disarm(harnesses, BUILT_IN["codex"], toolless.Role("Answer."))
    assert (caught.value.code, agents.model.requests) == ("HARNESS_UNSAFE", [])
