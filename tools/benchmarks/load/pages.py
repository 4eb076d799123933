"""What each page must show to count as there, and stopwatches that run inside the browser."""

import time
from collections.abc import Callable

from playwright.sync_api import Page

PATIENCE_MS = 60_000


def shows(selector: str, text: str = "") -> str:
    """A condition in JavaScript."""
    fits = f"it.textContent.includes(`{text}`) && it.checkVisibility()"
    return f"[...document.querySelectorAll(`{selector}`)].some((it) => {fits})"


def terminal_of(session: str) -> str:
    return shows(".fitted:not(.stale) .xterm-rows", f"This is {session}")


def row_of(session: str) -> str:
    return f".work-list a[href='/sessions/{session}']"


CONNECTED = "window.did_handshake"
VIEWS = {
    "/tasks": shows(".rows[aria-label=Backlog] .entry"),
    "/": shows(".tabled .entry.opens"),
    "/schedules": shows(".schedules .empty"),
    "/dashboard": shows(".totals > *"),
    "/settings": shows(".view input, .view select"),
    "/sessions": terminal_of(""),
}

# Resolves, to the wall clock's seconds, once the first frame in which the condition holds has been painted.
_PAINTED = """new Promise((resolve, reject) => {
  const painted = new MessageChannel();
  painted.port1.onmessage = () => resolve(Date.now() / 1000);
  setTimeout(() => reject(new Error("The page never came to show what was awaited.")), %d);
  const look = () => (%s ? painted.port2.postMessage(0) : requestAnimationFrame(look));
  requestAnimationFrame(look);
})"""


def wait_until(page: Page, condition: str) -> None:
    page.wait_for_function(f"() => {condition}", timeout=PATIENCE_MS)


def seconds_after_click(page: Page, selector: str, condition: str) -> float:
    click = f"document.querySelector(`{selector}`).click()"
    script = f"async () => {{ const began = Date.now() / 1000; {click}; return await {_painted(condition)} - began }}"
    return float(page.evaluate(script))


def seconds_after(page: Page, event: Callable[[], object], condition: str) -> float:
    page.evaluate(f"() => {{ window.painted = {_painted(condition)} }}")
    began = time.time()
    event()
    return float(page.evaluate("window.painted")) - began


def _painted(condition: str) -> str:
    return _PAINTED % (PATIENCE_MS, condition)
