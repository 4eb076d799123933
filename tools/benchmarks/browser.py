"""The real interface, and Chromium to show it."""

import json
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from playwright.sync_api import Page, sync_playwright

ICODE = str(Path(sys.executable).with_name("icode"))


class Server(NamedTuple):
    link: str  # which signs in
    pid: int

    @property
    def origin(self) -> str:
        return f"http://{urlsplit(self.link).netloc}"


def find_chromium() -> str:
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])))


@contextmanager
def session_page(session: str) -> Iterator[Page]:
    with interface() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(viewport={"width": 1600, "height": 900})
        page.goto(server.link)
        page.get_by_role("navigation").wait_for()
        page.goto(f"{server.origin}/sessions/{session}")
        yield page


@contextmanager
def interface() -> Iterator[Server]:
    with serving([ICODE, "ui", "--port", "0", "--no-open", "--json"]) as server:
        yield server


@contextmanager
def serving(command: list[str], env: dict[str, str] | None = None) -> Iterator[Server]:
    """For a program whose first line of output is JSON with its `url`."""
    with subprocess.Popen(command, cwd=Path.home(), env=env, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout
            yield Server(json.loads(process.stdout.readline())["url"], process.pid)
        finally:
            process.send_signal(signal.SIGINT)
