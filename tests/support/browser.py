"""The machine's Chromium, driven through Playwright."""

import os
import tempfile
from contextlib import ExitStack

import pytest

from tests.support.requirements import program

VIEWPORT = {"width": 1280, "height": 800}
PATIENCE_MS = 30_000
# The first has no browser window to draw, which takes the others a second for each test.
PROGRAMS = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
# Nothing but the page under test may use the network.
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


class SharedChromium:
    """It serves a run of tests, and no longer: beside Playwright's event loop no other can run."""

    def __init__(self):
        self._running = ExitStack()
        self._browser = None

    def get(self):
        if not (self._browser and self._browser.is_connected()):
            self.close()
            self._browser = self._launch()
        return self._browser

    def close(self):
        self._browser = None
        self._running.close()

    def _launch(self):
        chromium = program(*PROGRAMS, install="Chromium on PATH (package chromium)")
        from playwright.sync_api import expect, sync_playwright

        expect.set_options(timeout=PATIENCE_MS)
        home = self._running.enter_context(tempfile.TemporaryDirectory(prefix="icode-chromium-", dir="/tmp"))
        with pytest.MonkeyPatch.context() as outside:  # of the sandbox, which would take it for a leftover
            for name in list(os.environ):
                outside.delenv(name)
            for name, value in {"HOME": home, "TMPDIR": home, "PATH": os.defpath, "LANG": "C.UTF-8"}.items():
                outside.setenv(name, value)
            playwright = self._running.enter_context(sync_playwright())
        return self._running.enter_context(playwright.chromium.launch(executable_path=chromium, args=QUIET))


_shared = SharedChromium()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(nextitem):
    try:
        return (yield)
    finally:
        if not (nextitem and "browser" in nextitem.fixturenames):
            _shared.close()


@pytest.fixture
def browser(sandbox):
    launched = _shared.get()
    yield launched
    for context in launched.contexts:
        context.close()


@pytest.fixture
def page(browser):
    """`page.errors` collects console errors and uncaught exceptions, from every tab of its context."""
    with browser.new_context(viewport=VIEWPORT) as context:
        errors = []
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
        context.on("weberror", lambda event: errors.append(str(event.error)))
        opened = context.new_page()
        opened.errors = errors
        yield opened
