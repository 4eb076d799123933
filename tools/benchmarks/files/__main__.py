"""Files, on 100,000 of them: quick open for each keystroke, and search beside `git grep`."""

import subprocess
import time
from functools import partial

from playwright.sync_api import Page

from benchmarks.browser import session_page
from benchmarks.report import percentile, print_machine, print_table, seconds
from benchmarks.repository import large_repository
from benchmarks.scratch import scratch_profile
from protocol.client import Client, connect_core
from protocol.files import FindFiles, Query, SearchFiles
from protocol.projects import AddProject, SetProject
from protocol.sessions import NewSession

FILES, RUNS = 100_000, 9
TYPED = "file73519.py", "p73m25f7351", "package99/module49/", "nothing-like-it"
SEARCHES = {
    "One line": (Query("value_73519_7 ", case=True), ["-F"]),
    "Any case": (Query("VALUE_73519_7 "), ["-F", "-i"]),
    "A word, on no line": (Query("absent", word=True), ["-F", "-i", "-w"]),
    "A regular expression, 1,000 lines": (Query(r"value_73\d{3}_39 ", case=True, regex=True), ["-P"]),
}
# From each key to the moment at which the page holds its answer.
TIME_KEYS = """(picker) => {
    window.waits = [];
    picker.addEventListener("keydown", (event) => (window.pressed = event.timeStamp), { capture: true });
    new MutationObserver(() => window.pressed && waits.push(performance.now() - pressed))
        .observe(picker, { attributeFilter: ["data-answers"] });
}"""


def git(folder: str, *arguments: str) -> bytes:
    return subprocess.run(["git", *arguments], cwd=folder, capture_output=True).stdout


def keystrokes(text: str) -> list[str]:
    return [text[:end] for end in range(1, len(text) + 1)]


def in_the_core(core: Client, session: str, text: str) -> list[float]:
    asked = [FindFiles(session, typed, afresh=False) for typed in keystrokes(text)] * 3
    return [1000 * seconds(partial(core.call, request)) for request in asked]


def in_the_page(page: Page, text: str) -> list[float]:
    page.keyboard.press("Control+Shift+P")
    page.locator(".quick-open [role=option]").first.wait_for()
    page.wait_for_timeout(2000)  # the list is read afresh
    page.locator(".picker").evaluate(TIME_KEYS)
    for typed in keystrokes(text):
        page.keyboard.type(typed[-1])
        page.wait_for_timeout(150)
        page.locator(f'.picker[data-answers="{typed}"]').wait_for()
    page.keyboard.press("Escape")
    page.locator(".quick-open").wait_for(state="detached")
    return list(page.evaluate("waits"))


def search_row(core: Client, session: str, folder: str, case: str) -> list[str]:
    """One right after the other, so that the machine's load weighs on both."""
    query, options = SEARCHES[case]
    grep = partial(git, folder, "grep", "-n", *options, query.text)

    def search() -> int:
        return sum(len(batch.hits) for batch in core.subscribe(SearchFiles(session, query)))

    if search() != grep().count(b"\n"):
        raise SystemExit(f"The search and git grep disagree: {case}")
    pairs = [(seconds(grep), seconds(search)) for _ in range(RUNS)]
    baseline, ours = (percentile(samples, 50) for samples in zip(*pairs, strict=True))
    return [case, f"{1000 * baseline:.0f}", f"{1000 * ours:.0f}", f"{ours / baseline:.2f}×"]


def spread(samples: list[float]) -> str:
    return f"{percentile(samples, 50):.0f} ({max(samples):.0f})"


def main() -> None:
    with scratch_profile() as profile, connect_core() as core:
        project = core.call(AddProject(str(large_repository(profile.home.parent / "repository", FILES)))).id
        core.call(SetProject(project, "checkpoints", "false"))
        session = core.call(NewSession(project, "shell"))
        time.sleep(5)
        searches = [search_row(core, session.id, session.worktree, case) for case in SEARCHES]
        listing = seconds(partial(core.call, FindFiles(session.id, "")))
        baseline = seconds(partial(git, session.worktree, "ls-files", "-co", "--exclude-standard"))
        keys = [[f"`{text}`", spread(in_the_core(core, session.id, text))] for text in TYPED]
        with session_page(session.id) as page:
            page.get_by_role("tab", name="Files").click()
            page.wait_for_timeout(5000)
            for row, text in zip(keys, TYPED, strict=True):
                row.append(spread(in_the_page(page, text)))
    print("Quick open, in ms for each keystroke: median (worst). Target 50.\n")
    print_table(["Typed", "The core's answer", "Key to list, in Chromium"], keys)
    print(f"Reading the list afresh takes {1000 * listing:.0f} ms; `git ls-files` alone, {1000 * baseline:.0f} ms.\n")
    print_table(["Search", "`git grep`, ms", "iCode, ms", "Ratio (target 1.5×)"], searches)
    print_machine()


if __name__ == "__main__":
    main()
