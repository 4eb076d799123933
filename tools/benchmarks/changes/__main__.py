"""Source control on 20,000 files: status beside `git status`, and the page under few and many changes."""

import time
from functools import partial
from pathlib import Path

from benchmarks.browser import session_page
from benchmarks.changes import page as measured
from benchmarks.report import percentile, print_machine, print_table, seconds
from benchmarks.repository import git, large_repository
from benchmarks.scratch import scratch_profile
from protocol.client import Client, connect_core
from protocol.projects import AddProject
from protocol.sessions import NewSession
from protocol.source_control import ReadStatus

RUNS = 30
LOCK_LINES = 100_000


def edit(folder: Path, files: int) -> None:
    for path in sorted(folder.glob("package*/*/*.py"))[:files]:
        with path.open("a") as file:
            file.write("edited = True\n")


def write_lock(folder: Path, version: int) -> None:
    (folder / "a.lock").write_text("".join(f"package-{number} {version}.0.0\n" for number in range(LOCK_LINES)))


def status_row(case: str, core: Client, session: str, folder: Path, edited: bool = True) -> list[str]:
    """One right after the other, so that the machine's load weighs on both."""
    time.sleep(2)  # in the second of its making, git trusts no file's times
    own, ours = partial(git, folder, "status"), partial(core.call, ReadStatus(session))
    pairs = []
    for _ in range(RUNS):
        if edited:  # so that there is a new diff to count, as after each of an agent's edits
            with (folder / measured.FIRST).open("a") as file:
                file.write("again = True\n")
        pairs.append((seconds(own), seconds(ours)))
    baseline, status = (percentile(samples, 50) for samples in zip(*pairs, strict=True))
    return [case, f"{1000 * baseline:.0f}", f"{1000 * status:.0f}", f"{status / baseline:.2f}×"]


def main() -> None:
    with scratch_profile() as profile, connect_core() as core:
        repository = large_repository(profile.home.parent / "repository")
        write_lock(repository, 1)
        git(repository, "add", "a.lock")
        git(repository, "commit", "--message", "Lock")
        session = core.call(NewSession(core.call(AddProject(str(repository))).id, "shell"))
        folder = Path(session.worktree)
        row = partial(status_row, core=core, session=session.id, folder=folder)

        statuses = [row("Nothing changed", edited=False)]
        edit(folder, 10)
        statuses.append(row("10 files edited"))
        git(folder, "commit", "--all", "--message", "Work")
        edit(folder, 5)
        git(folder, "add", "--all")
        edit(folder, 10)
        (folder / "new.py").write_text("new = True\n")
        statuses.append(row("A commit, 5 staged, 10 unstaged, 1 new"))
        git(folder, "reset")
        with session_page(session.id) as page:
            pages = [["11 changed files", *measured.while_editing(page, folder)]]
            write_lock(folder, 2)
            pages.append([f"And a lock file of {LOCK_LINES:,} changed lines", *measured.while_editing(page, folder)])
            lock = measured.opening_the_lock_file(page)
            git(folder, "checkout", "--quiet", "a.lock")
            edit(folder, 5000)
            pages.append(["5,000 changed files", *measured.while_editing(page, folder)])
        statuses.append(row("5,000 files edited"))

    print_table(["Median", "`git status`, ms", "iCode's status, ms", "Ratio (target 1.5×)"], statuses)
    print_table(["Median (worst), ms", *measured.HEADINGS], pages)
    print(lock)
    print_machine()


if __name__ == "__main__":
    main()
