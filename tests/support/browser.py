"""The machine's Chromium, driven through Playwright."""

import pytest

from tests.support.requirements import program

VIEWPORT = {"width": 1280, "height": 800}
PATIENCE_MS = 30_000
# Nothing but the page under test may use the network.
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture
def browser(sandbox):
    """One for each test: Playwright's event loop must not outlive it, nor Chromium its sandbox."""
    chromium = program("chromium", "chromium-browser", "google-chrome", install="Chromium on PATH (package chromium)")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium, args=QUIET) as launched:
        yield launched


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
