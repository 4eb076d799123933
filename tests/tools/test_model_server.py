"""Run this first after changing an agent's pinned version: it involves no iCode."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.model_server import Hold, Say, Write

HEADLESS = {
    "claude": ["claude", "--print", "--allowedTools", "Write"],
    "codex": ["codex", "exec", "--sandbox", "workspace-write", "-"],
    "opencode": ["opencode", "run"],
}


@pytest.mark.timeout(240)
def test_the_three_agents_follow_one_script_at_once_each_in_its_own_folder(sandbox, agents):
    agents.model.on("greeting", Say("The shorter key."))
    agents.model.on("add a greeting", Write("hello.txt", "hi\n"), hold := Hold(), Say("Greeted."))
    folders = {name: sandbox.repo(name) for name in HEADLESS}

    def turn(name):
        return sandbox.run(*HEADLESS[name], stdin="Please add a greeting", cwd=folders[name], timeout=200)

    with ThreadPoolExecutor() as pool:
        turns = [pool.submit(turn, name) for name in HEADLESS]
        hold.wait()
        assert not any(turn.done() for turn in turns)
        hold.release()
    assert [turn.result().stdout.strip() for turn in turns] == ["Greeted."] * 3
    assert [(folder / "hello.txt").read_text() for folder in folders.values()] == ["hi\n"] * 3
    assert [prompt.strip() for prompt in agents.model.prompts] == ["Please add a greeting"] * 3
    assert {request.harness: request.cwd for request in agents.model.requests if request.prompt} == folders
