"""Real programs run in a PTY with the emulator as their terminal. A viewer then attaches at random bytes."""

import os
from random import Random

import pytest

from tests.hostd.screen.attaching import late_and_early_views
from tests.hostd.screen.recording import ANSWER, SIZE, recording, trust
from tests.support.agents import HARNESSES
from tests.support.model_server import Say, Shell
from tests.support.requirements import program

CUTS = 8
PERMISSION_PROMPTS = {"claude": "Do you want to proceed?", "codex": "Yes, proceed", "opencode": "Allow once"}


def assert_attaching_changes_nothing(oracle, steps):
    random = Random(0)
    outputs = [index for index, step in enumerate(steps) if isinstance(step, bytes)]
    for index in random.choices(outputs, [len(steps[index]) for index in outputs], k=CUTS):
        cut = random.randrange(len(steps[index]))
        before, after = [*steps[:index], steps[index][:cut]], [steps[index][cut:], *steps[index + 1 :]]
        for rest in ([], after):
            late, early = late_and_early_views(oracle, SIZE, before, rest)
            assert late == early
    late, early = late_and_early_views(oracle, SIZE, steps)
    assert late == early


@pytest.mark.parametrize("harness", HARNESSES)
def test_an_agent_through_a_turn_and_up_to_a_permission_prompt(sandbox, agents, oracle, harness):
    folder = sandbox.repo()
    trust(sandbox, agents, folder)
    agents.model.on("look around", Say(ANSWER))
    agents.model.on("leave a mark", Shell("touch mark.txt", escalate=True))
    prompt = ["--prompt", "look around"] if harness == "opencode" else ["look around"]
    with recording(sandbox, [sandbox.bin / harness, *prompt], folder) as terminal:
        terminal.wait_for("That is everything.")
        terminal.resize(84, 26)
        terminal.type("\x1b[200~leave a mark\x1b[201~")
        terminal.wait_for("leave a mark")
        terminal.type("\r")
        terminal.wait_for(PERMISSION_PROMPTS[harness])
    assert_attaching_changes_nothing(oracle, terminal.steps)
    assert any("state=working" in status for status in terminal.statuses) == (harness != "opencode")


@pytest.fixture
def document(sandbox):
    path = sandbox.home / "notes.py"
    path.write_text("".join(f"value_{n} = '端末 {'wide ' * (n % 30)}'  # é\n" for n in range(200)))
    return path


def test_a_shell(sandbox, oracle, document):
    sandbox.setenv(PS1="\\[\\e[32m\\]ready\\[\\e[m\\] ")
    with recording(sandbox, [program("bash"), "--norc"], sandbox.home) as terminal:
        terminal.wait_for("ready")
        terminal.type("grep --color -n wide notes.py; ls --color -l /; echo $((6 * 7))!\r")
        terminal.wait_for("42!\nready")
        terminal.resize(61, 20)
        terminal.type(f"{'long ' * 30}$((7 * 8))!\x01echo \r")
        terminal.wait_for("56!\nready")
    assert_attaching_changes_nothing(oracle, terminal.steps)


def test_vim(sandbox, oracle, document):
    with recording(sandbox, [program("vim"), "--clean", "-n", document], sandbox.home) as terminal:
        terminal.wait_for("value_9")
        terminal.type("\x06\x05\x05\x19dd:vsplit\r:set number\rG")
        terminal.wait_for("value_199")
        terminal.type("ggOa new line")
        terminal.wait_for("a new line")
    assert_attaching_changes_nothing(oracle, terminal.steps)


def test_less(sandbox, oracle, document):
    with recording(sandbox, [program("less"), document], sandbox.home) as terminal:
        terminal.wait_for("value_9")
        terminal.type(" jjkkb/value_150\r")
        terminal.wait_for("value_155")
    assert_attaching_changes_nothing(oracle, terminal.steps)


def test_top(sandbox, oracle):
    with recording(sandbox, [program("top"), "-p", os.getpid()], sandbox.home) as terminal:
        terminal.wait_for("COMMAND")
        terminal.type("h")
        terminal.wait_for("Help for Interactive Commands")
    assert_attaching_changes_nothing(oracle, terminal.steps)
