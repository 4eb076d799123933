"""From the end of one attempt's process to the start of the next one's, as the two processes see it."""

import os
import subprocess
import time
from functools import partial
from statistics import median

from benchmarks.report import print_table, seconds
from benchmarks.repository import FILES, large_repository
from benchmarks.scratch import scratch_profile
from protocol.client import Client
from protocol.endpoint import Endpoint
from protocol.projects import AddProject, SetProject
from protocol.tasks import NewTask

RUNS = 9
REST_SECONDS = 3  # for what iCode does in the background after a start
TARGET_SECONDS = 0.25
# It says that it has started, and ends when it is told to.
CONFIG = """
[tasks]
slots = 1
[harness.probe]
command = ["sh", "-c", 'echo > "$HOME/started"; read _ < "$HOME/end"', "{prompt}"]
"""


def report() -> None:
    rows = []
    for files, checkpoints in ((200, True), (FILES, True), (FILES, False)):
        plain, ours = _measure(files, checkpoints)
        spread = f"{min(ours) * 1000:.0f} to {max(ours) * 1000:.0f}"
        figures = [f"{each * 1000:.0f}" for each in (median(plain), median(plain) + TARGET_SECONDS, median(ours))]
        rows.append([f"{files:,} files" + ("" if checkpoints else ", checkpoints off"), *figures, spread])
    print_table([f"ms, median of {RUNS}", "`git worktree add`", "Target", "Refill", "Range"], rows)


def _measure(files: int, checkpoints: bool) -> tuple[list[float], list[float]]:
    with scratch_profile() as profile:
        home = profile.home.parent
        repository = large_repository(home / "repository", files)
        profile.home.mkdir(mode=0o700)
        profile.config.write_text(CONFIG)
        for name in ("started", "end"):
            os.mkfifo(home / name)

        def refill() -> None:
            (home / "end").write_text("\n")
            (home / "started").read_text()

        plain, ours = list[float](), list[float]()
        with Client.connect(Endpoint.core(profile)) as core:
            project = core.call(AddProject(str(repository))).id
            core.call(SetProject(project, "checkpoints", str(checkpoints)))
            for _ in range(RUNS + 1):
                core.call(NewTask(project, "Wait", harness="probe"))
            (home / "started").read_text()
            for run in range(RUNS):
                add = ["git", "worktree", "add", "--quiet", str(home / f"plain-{run}")]
                for samples, action in ((plain, partial(subprocess.check_call, add, cwd=repository)), (ours, refill)):
                    os.sync()
                    time.sleep(REST_SECONDS)
                    samples.append(seconds(action))
    return plain, ours
