"""A session's page in Chromium, through the real interface."""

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


@contextmanager
def session_page(session: str) -> Iterator[Page]:
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])))
    with _interface() as link, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1600, "height": 900})
        page.goto(link)
        page.get_by_role("navigation").wait_for()
        page.goto(f"http://{urlsplit(link).netloc}/sessions/{session}")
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
