"""Records the pinned agents for `tools/bench terminal`, which runs this file with pytest. The suite leaves it out."""

from random import Random

import pytest

from tests.hostd.screen.recording import ANSWER, recording, trust
from tests.support.agents import HARNESSES
from tests.support.model_server import Hold, Say
from tests.support.requirements import CACHE

SIZE = (120, 40)
TURNS = 3
WHEEL_UP, WHEEL_DOWN = "\x1b[<64;40;10M", "\x1b[<65;40;10M"


def answer(turn):
    random, words = Random(turn), ANSWER.replace("`", "").replace("|", "").split()
    paragraphs = (" ".join(random.choices(words, k=90)) for _ in range(4))
    return "".join(f"{ANSWER}\nAlso {paragraph}\n\n" for paragraph in paragraphs) + f"Finished turn {turn}."


@pytest.mark.parametrize("harness", HARNESSES)
def test_record_typing_waiting_answers_and_scrolling(sandbox, agents, harness):
    folder = sandbox.repo()
    trust(sandbox, agents, folder)
    agents.model.on("say hello", Say("Hello there."))
    prompt = ["--prompt", "say hello"] if harness == "opencode" else ["say hello"]
    with recording(sandbox, [sandbox.bin / harness, *prompt], folder, SIZE) as terminal:
        terminal.wait_for("Hello there.")
        for turn in range(TURNS):
            agents.model.on(prompt := f"explain part {turn} of it", hold := Hold(), Say(answer(turn)))
            for key in prompt:
                terminal.type(key)
                terminal.watch(0.04)
            terminal.watch(0.3)
            terminal.type("\r")
            terminal.watch(2)
            hold.release()
            terminal.wait_for(f"Finished turn {turn}.")
            for wheel in [WHEEL_UP] * 8 + [WHEEL_DOWN] * 12:
                terminal.type(wheel)
                terminal.watch(0.05)
    assert len(agents.model.prompts) > TURNS
    (CACHE / "recordings").mkdir(exist_ok=True)
    (CACHE / "recordings" / harness).write_bytes(b"".join(terminal.steps))
