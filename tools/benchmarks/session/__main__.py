"""How long a new session takes to be ready, beside `git worktree add`, on 20,000 files."""

import os
import subprocess
import time
from statistics import median

from benchmarks.report import print_machine, print_table, seconds
from benchmarks.repository import large_repository
from benchmarks.scratch import scratch_profile
from protocol.client import Client
from protocol.endpoint import Endpoint
from protocol.projects import AddProject
from protocol.sessions import NewSession

RUNS = 7
REST_SECONDS = 3  # for what iCode does in the background afterwards


def main() -> None:
    with scratch_profile() as profile:
        repository = large_repository(profile.home.parent / "large")
        with Client.connect(Endpoint.core(profile)) as core:
            request = NewSession(core.call(AddProject(str(repository))).id, "shell")

            def add_worktree() -> None:
                path = profile.home.parent / f"plain-{len(plain)}"
                subprocess.run(["git", "worktree", "add", "--quiet", path], cwd=repository, check=True)

            plain: list[float] = []
            ours: list[float] = []
            for _ in range(RUNS):
                for samples, action in ((plain, add_worktree), (ours, lambda: core.call(request))):
                    os.sync()
                    time.sleep(REST_SECONDS)
                    samples.append(seconds(action))
    cases = {"`git worktree add`": plain, "A session, with its first checkpoint and a live shell": ours}
    rows = [[name, f"{median(each):.2f}", f"{min(each):.2f} to {max(each):.2f}"] for name, each in cases.items()]
    rows.append(["Target: 1.2× the first + 0.5 s", f"{1.2 * median(plain) + 0.5:.2f}", ""])
    print_table([f"Seconds, {RUNS} runs in turn", "Median", "Range"], rows)
    print_machine()


if __name__ == "__main__":
    main()
