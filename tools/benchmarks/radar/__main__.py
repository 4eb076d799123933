"""The radar with 20 checkouts of 20,000 files: from an edit to its conflict, beside trial merges made by hand."""

import os
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path

import psutil

from benchmarks.report import percentile, print_machine, print_table, seconds
from benchmarks.repository import large_repository
from benchmarks.scratch import scratch_profile
from protocol.client import Client, connect_core
from protocol.projects import AddProject
from protocol.radar import ReadRadar, WatchRadar
from protocol.sessions import NewSession, Session

CHECKOUTS = 20
RUNS, BUSY_RUNS = 15, 5
IDLE_SECONDS = 10
SHARED = "package0/module0/file0.py"  # every checkout edits a line of its own there


def git(folder: str, *arguments: str, **variables: str) -> str:
    finished = subprocess.run(["git", *arguments], cwd=folder, env=os.environ | variables, stdout=subprocess.PIPE)
    return finished.stdout.decode().strip()


def set_line(session: Session, path: str, number: int, text: str) -> str:
    """Gives what was there."""
    file = Path(session.worktree, path)
    lines = file.read_text().split("\n")
    old, lines[number] = lines[number], text
    file.write_text("\n".join(lines))
    return old


def until_shown(project: str, conflicts: int) -> None:
    """By listening alone: a request would make the radar look."""
    with connect_core() as listener:
        next(report for report in listener.subscribe(WatchRadar(project)) if len(report.entries) == conflicts)


def delays(first: Session, second: Session, runs: int) -> tuple[list[float], list[float]]:
    """Until a conflict shows, and until it has gone."""
    shown, cleared = [], []
    for run in range(runs):
        time.sleep(1 + run / runs)  # at various points of the radar's cycle
        old = set_line(second, SHARED, 0, f"conflict = {run}")
        shown.append(seconds(partial(until_shown, first.project, 1)))
        time.sleep(0.5)
        set_line(second, SHARED, 0, old)
        cleared.append(seconds(partial(until_shown, first.project, 0)))
    return shown, cleared


@contextmanager
def writing(sessions: list[Session], every: float) -> Iterator[None]:
    """Each changes a file of its own so often, one after the other."""
    stop = threading.Event()

    def write() -> None:
        for turn in count():
            if stop.wait(every / len(sessions)):
                return
            place = turn % len(sessions)
            set_line(sessions[place], f"package1/module0/file{1000 + place}.py", 0, f"written = {time.time()}")

    writer = threading.Thread(target=write)
    writer.start()
    try:
        yield
    finally:
        stop.set()
        writer.join()


def by_hand(sessions: list[Session], index: Path) -> None:
    """A script's way: a commit of each checkout through a new index, and a merge of every pair."""
    commits = []
    for session in sessions:
        run = partial(git, session.worktree, GIT_INDEX_FILE=str(index))
        run("read-tree", "HEAD")
        run("add", "--all")
        commits.append(run("commit-tree", "-m", "trial", "-p", "HEAD", run("write-tree")))
    for place, commit in enumerate(commits):
        for other in commits[:place]:
            git(sessions[0].worktree, "merge-tree", "--write-tree", commit, other)


def idle(core: Client) -> str:
    process = psutil.Process(core.welcome.pid)
    before = process.cpu_times()
    time.sleep(IDLE_SECONDS)
    after = process.cpu_times()
    own, children = sum(after[:2]) - sum(before[:2]), sum(after[2:4]) - sum(before[2:4])
    return f"Idle for {IDLE_SECONDS} s: the core used {own:.2f} s of CPU, and what it spawned {children:.2f} s."


def row(case: str, samples: list[float]) -> list[str]:
    return [case, f"{percentile(samples, 50):.2f}", f"{max(samples):.2f}", f"{os.getloadavg()[0]:.1f}"]


def main() -> None:
    with scratch_profile() as profile, connect_core() as core:
        project = core.call(AddProject(str(large_repository(profile.home.parent / "repository")))).id
        sessions = [core.call(NewSession(project, "shell")) for _ in range(CHECKOUTS)]
        for place, session in enumerate(sessions):
            set_line(session, SHARED, 2 * place, f"own = {place}")
        time.sleep(5)  # until each index is settled
        assert not core.call(ReadRadar(project)).entries
        time.sleep(5)
        at_rest = idle(core)
        first, second, *others = sessions

        shown, cleared = delays(first, second, RUNS)
        rows = [row("An edit, until its conflict shows (target 2 s)", shown), row("Until it has gone", cleared)]
        with writing(others, every=5):
            rows.append(row("Until it shows, as the others each write every 5 s", delays(first, second, BUSY_RUNS)[0]))
        with writing(others, every=0.2):
            rows.append(row("Until it shows, as the others write without pause", delays(first, second, BUSY_RUNS)[0]))
        core.call(ReadRadar(project))
        asked = [seconds(partial(core.call, ReadRadar(project))) for _ in range(5)]
        rows.append(row("`icode radar`, which reads every checkout afresh", asked))
        baseline = seconds(partial(by_hand, sessions, profile.home.parent / "index"))
        rows.append(row("Baseline: `git add` and `git merge-tree` for all, once", [baseline]))

    print_table([f"{CHECKOUTS} checkouts that all edit one file", "Median, s", "Worst, s", "Load"], rows)
    print(at_rest)
    print_machine()


if __name__ == "__main__":
    main()
