"""Reviewing a real agent's work: notes that reach it, and a commit message that it drafts."""

import pytest
from playwright.sync_api import expect

from protocol.projects import AddProject
from protocol.sessions import NewSession
from tests.support.agents import HARNESSES
from tests.support.model_server import Hold, Say

pytestmark = pytest.mark.timeout(300)
PATIENCE = 120_000


@pytest.mark.parametrize("harness", HARNESSES)
def test_notes_wait_for_the_agent_and_arrive_as_one_prompt(sandbox, agents, room, harness):
    agents.model.on("think it over", thinking := Hold(), Say("Thought."))
    agents.model.on("I have reviewed your changes", Say("I will see to both."))
    core = sandbox.client()
    project = core.call(AddProject(str(sandbox.repo(files={"price.py": "tax = 0\nprice = 1\n"}))))
    session = core.call(NewSession(project.id, harness, "think it over"))
    thinking.wait()
    with open(f"{session.worktree}/price.py", "w") as file:
        file.write("tax = 19\nprice = 1\nfee = 2\n")

    room.open_session(session.id)
    room.open_diff("price.py")
    for line, note in {1: "Read it from the settings.", 3: "Who pays this?"}.items():
        room.pick_line("modified", line)
        room.add_note(note)
    room.button("Send 2 notes").click()
    expect(room.node("price.py:1")).to_contain_text("Held")
    thinking.release()
    expect(room.node("price.py:3")).to_contain_text("Delivered", timeout=PATIENCE)
    room.expect_state(session.id, "I will see to both.", timeout=PATIENCE)
    [prompt] = [prompt for prompt in agents.model.prompts if "reviewed" in prompt]
    assert "1. price.py:1\n> tax = 19\nRead it from the settings.\n\n2. price.py:3\n> fee = 2\nWho pays this?" in prompt

    agents.model.without_tools = [Say("```\nCharge tax and a fee\n```")]
    room.button("Draft a message").click()
    expect(room.page.get_by_role("textbox", name="Commit message")).to_have_value(
        "Charge tax and a fee", timeout=PATIENCE
    )
    assert sandbox.git(session.worktree, "status", "--short") == " M price.py"
