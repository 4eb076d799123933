"""What is measured in Chromium, through the real interface, core and host. The page itself keeps the time."""

import json
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Page, sync_playwright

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
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])))
    repository = Path.home() / "repository"
    subprocess.run(["git", "init", "-q", repository], check=True)
    subprocess.run(["git", "-C", repository, "commit", "-q", "--allow-empty", "-m", "Begin"], check=True)
    with connect_core() as core:
        session = core.call(NewSession(core.call(AddProject(str(repository))).id, "shell"))
    with _interface() as link, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1600, "height": 900})
        page.goto(link)
        page.get_by_role("navigation").wait_for()
        page.goto(f"http://{urlsplit(link).netloc}/sessions/{session.id}")
        page.locator(".console[aria-busy=false] textarea").focus()
        page.keyboard.type(f"PS1='{PROMPT}'; clear")
        _time_key(page, "Enter", PROMPT)
        yield page


@contextmanager
def _interface() -> Iterator[str]:
    command = [sys.executable, "-P", "-m", "ui.web", "--port", "0", "--no-open", "--json"]
    with subprocess.Popen(command, cwd=Path.home(), stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout
            yield json.loads(process.stdout.readline())["url"]
        finally:
            process.send_signal(signal.SIGINT)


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
