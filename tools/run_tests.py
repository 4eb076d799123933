"""Usage:
  tools/test                  the linters, then every test
  tools/test --quick          the same without agent CLIs, browser and slow tests
  tools/test PYTEST_ARGS...   only those tests; --quick may come first
  tools/test --exec CMD...    any command where only loopback exists, with .venv/bin on PATH

docs/testing.md has more."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bootstrap import BIN, PROJECT, SetupFailed, become, ensure_environment, main, say
from loopback import isolating_prefix
from provision import provision

# The benchmarks are for POSIX.
MYPY = [["mypy", "--platform=linux"]] + [
    ["mypy", f"--platform={name}", f"--cache-dir=.mypy_cache/{name}", "--exclude=^tools/benchmarks/"]
    for name in ("win32", "darwin")
]
LINTERS = [["ruff", "check"], ["ruff", "format", "--check"], *MYPY, ["lint-imports", "--no-logo"]]
QUICK = ["-m", "not agents and not browser and not slow"]
WORKERS = ["--numprocesses=3", "--dist=worksteal"]  # one more than two cores, since tests also wait


def run_tests(arguments: list[str]) -> int:
    if arguments in (["-h"], ["--help"], ["--exec"]):
        print(__doc__)
        return 2 if arguments == ["--exec"] else 0
    quick = arguments[:1] == ["--quick"]
    chosen = arguments[quick:]
    ensure_environment(dev=True)
    provision(quick=quick or sys.platform == "win32")
    isolated = isolating_prefix()
    if chosen[:1] == ["--exec"]:
        if not isolated:
            raise SetupFailed("No network namespace can be made here. It takes Linux, unshare and user namespaces.")
        os.environ["PATH"] = os.pathsep.join([str(BIN), *os.get_exec_path()])
        become(*isolated, *chosen[1:])
    pytest: list[str | Path] = [*isolated, BIN / "pytest", *(QUICK if quick else [])]
    if chosen:
        become(*pytest, *chosen)

    failed = []  # all checks run, so that one run shows everything to fix
    with ThreadPoolExecutor(2) as pool:
        for linter, result in zip(LINTERS, pool.map(_lint, LINTERS), strict=True):
            say(f"\n── {' '.join(linter)}\n{result.stdout}{result.stderr}".rstrip())
            failed += [" ".join(linter)] if result.returncode else []
    say("\n── pytest")
    portable = ["@tests/portable.txt"] if sys.platform == "win32" else []
    if subprocess.run([*pytest, *WORKERS, *portable], cwd=PROJECT).returncode:
        failed.append("pytest")
    say(f"\nFailed: {', '.join(failed)}" if failed else "\nAll checks passed.")
    return 1 if failed else 0


def _lint(linter: list[str]) -> "subprocess.CompletedProcess[str]":
    command: list[str | Path] = [BIN / linter[0], *linter[1:]]
    return subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, errors="replace")


if __name__ == "__main__":
    main(run_tests)
