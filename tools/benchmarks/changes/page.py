"""What a person waits for in Chromium. The page keeps the time, by the wall clock that it shares with this process."""

import time
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.report import percentile

EDITS = 15
HEADINGS = ["Edit to list (target 500)", "Edit to open diff", "Click to diff", "Longest frame"]
FIRST = "package0/module0/file0.py"
# Resolves at the first frame in which an element has the text.
AWAIT_TEXT = """([selector, text]) => {
    const deadline = Date.now() + 20000;
    window.seen = new Promise((resolve, reject) => requestAnimationFrame(function look() {
        if (Date.now() > deadline) return reject(Error(`${selector} never had ${text}`));
        const found = document.querySelector(selector)?.textContent.replaceAll("\\u00a0", " ").includes(text);
        found ? resolve(Date.now()) : requestAnimationFrame(look);
    }));
}"""
TIME_FRAMES = """() => {
    cancelAnimationFrame(window.frame);
    let last = performance.now();
    window.longest = 0;
    window.frame = requestAnimationFrame(function tick(now) {
        [window.longest, last, window.frame] = [Math.max(window.longest, now - last), now, requestAnimationFrame(tick)];
    });
}"""


def while_editing(page: Page, folder: Path) -> list[str]:
    """An agent appends to a file while the person scrolls the list and opens diffs."""
    page.wait_for_timeout(5000)
    _open(page, FIRST, "value_")  # Monaco loads
    page.evaluate(TIME_FRAMES)
    listed, shown, opened = [], [], []
    for _ in range(EDITS):
        added = int(page.locator(f"{_row(FIRST)} .ok").inner_text())
        listed.append(_append(page, folder / FIRST, "more = 1", f"{_row(FIRST)} .ok", f"+{added + 1}"))
        stamp = f"at_{time.time_ns()}"
        shown.append(_append(page, folder / FIRST, stamp, ".editor.modified", stamp, at_top=True))
        for top in (10**4, 10**5, 0):
            page.get_by_role("tree").evaluate("(tree, top) => (tree.scrollTop = top)", top)
            page.wait_for_timeout(50)
        opened.append(_open(page, "package0/module0/file1.py", "edited"))
        _open(page, FIRST, "at_")
    summaries = (f"{percentile(samples, 50):.0f} ({max(samples):.0f})" for samples in (listed, shown, opened))
    return [*summaries, f"{page.evaluate('longest'):.0f}"]


def opening_the_lock_file(page: Page) -> str:
    page.evaluate(TIME_FRAMES)
    folded = _click(page, _row("a.lock"), ".reader", "is generated")
    unfolded = _click(page, "text=Show its changes", ".diff[aria-busy=false]", "-package-1 ")
    page.wait_for_timeout(1000)
    longest = page.evaluate("longest")
    return f"The lock file folds in {folded:.0f} ms and unfolds in {unfolded:.0f} ms; longest frame {longest:.0f} ms.\n"


def _row(path: str) -> str:
    return f'[role=treeitem][title^="{path}:"]'


def _open(page: Page, path: str, text: str) -> float:
    return _click(page, f"{_row(path)} .letter", f'[aria-label="Diff of {path}"][aria-busy=false]', text)


def _click(page: Page, target: str, selector: str, text: str) -> float:
    page.locator(target).hover()
    page.evaluate(AWAIT_TEXT, [selector, text])
    began = 1000 * time.time()
    page.mouse.down()
    page.mouse.up()
    return float(page.evaluate("seen") - began)


def _append(page: Page, file: Path, line: str, selector: str, text: str, *, at_top: bool = False) -> float:
    page.wait_for_timeout(1000)
    page.evaluate(AWAIT_TEXT, [selector, text])
    old, began = file.read_text(), 1000 * time.time()
    file.write_text(f"{line}\n{old}" if at_top else f"{old}{line}\n")
    return float(page.evaluate("seen") - began)
