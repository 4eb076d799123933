"""What is measured in Chromium, through the real interface, core and host. The page itself keeps the time."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.browser import session_page
from protocol.client import connect_core
from protocol.projects import AddProject
from protocol.sessions import NewSession

KEYS = 200
INTERRUPTS = 5
PROMPT = "ready>"
# Times the next key that has this name, until the cursor's row ends with the text.
TIME_KEY = """([key, ending]) => {
    const { terminal } = document.querySelector(".console");
    window.timed = new Promise((resolve) => addEventListener("keydown", function pressed(event) {
        if (event.key !== key) return;
        removeEventListener("keydown", pressed, true);
        const watching = terminal.onWriteParsed(() => {
            const { active } = terminal.buffer;
            if (!active.getLine(active.baseY + active.cursorY).translateToString(true).endsWith(ending)) return;
            watching.dispose();
            resolve(performance.now() - event.timeStamp);
        });
    }, true));
}"""


@contextmanager
def shell_in_a_page() -> Iterator[Page]:
    repository = Path.home() / "repository"
    subprocess.run(["git", "init", "-q", repository], check=True)
    subprocess.run(["git", "-C", repository, "commit", "-q", "--allow-empty", "-m", "Begin"], check=True)
    with connect_core() as core:
        session = core.call(NewSession(core.call(AddProject(str(repository))).id, "shell"))
    with session_page(session.id) as page:
        page.locator(".console[aria-busy=false] textarea").focus()
        page.keyboard.type(f"PS1='{PROMPT}'; clear")
        _time_key(page, "Enter", PROMPT)
        yield page


def key_to_echo(page: Page) -> list[float]:
    samples = []
    for number in range(KEYS):
        if number % 50 == 0:
            _time_key(page, "Control+c", PROMPT)
        letter = "ab"[number % 2]
        samples.append(_time_key(page, letter, letter))
        page.wait_for_timeout(30)
    _time_key(page, "Control+c", PROMPT)
    return samples


def interrupt_to_prompt(page: Page, file: Path) -> list[float]:
    samples = []
    for _ in range(INTERRUPTS):
        page.keyboard.type(f"while cat {file}; do :; done\n")
        page.wait_for_timeout(1500)
        samples.append(_time_key(page, "Control+c", PROMPT))
    return samples


def _time_key(page: Page, keys: str, ending: str) -> float:
    page.evaluate(TIME_KEY, [keys.rpartition("+")[2], ending])
    page.keyboard.press(keys)
    return float(page.wait_for_function("timed").json_value())
