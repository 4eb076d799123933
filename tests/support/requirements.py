"""What tests need from the machine. A test that lacks it is skipped and named; in CI it fails."""

import os
import shutil
import socket
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
CACHE = PROJECT / ".cache"
NEEDS = "needs "

# Read on import, before any sandbox replaces the environment.
_REAL_PATH = os.environ.get("PATH", os.defpath)
_OTHER_GH = os.environ.get("ICODE_TEST_GH")
_IN_CI = os.environ.get("CI") == "true"


def require(condition, what_to_install):
    __tracebackhide__ = True
    if condition:
        return
    if _IN_CI:
        pytest.fail(f"{NEEDS}{what_to_install}; under CI=true nothing may be skipped for that", pytrace=False)
    pytest.skip(NEEDS + what_to_install)


def program(*names, install=None):
    """The first of these on the PATH that the run began with. Never for an agent's CLI: those are pinned."""
    found = next(filter(None, (shutil.which(name, path=_REAL_PATH) for name in names)), None)
    require(found, install or f"{names[0]} on PATH")
    return Path(found)


def node():
    return program("node", install="Node.js 20 or newer on PATH")


def npm_folder(name):
    """The node_modules folder that tools/test made from the package.json in the folder of this name."""
    folder = CACHE / "npm" / name / "node_modules"
    require(folder.is_dir(), f"the npm packages of '{name}': install Node.js and npm, then run tools/test")
    return folder


def pinned_gh():
    """Never one from PATH, which may be a wrapper that holds somebody's login."""
    path = Path(_OTHER_GH or CACHE / "gh/usr/bin/gh")
    require(path.is_file(), "the project's own gh: run tools/test where there is apt, or set ICODE_TEST_GH to a gh")
    return path.resolve()


def wheelhouse():
    """Variables that make pip install from the wheels that tools/test fetched, and from nowhere else."""
    folder = CACHE / "wheels"
    require((folder / "fetched").exists(), "the wheels of iCode's dependencies: run tools/test with a network")
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": folder.as_uri(), "PIP_COMPILE": "false"}


def require_only_loopback():
    alone = [name for _, name in socket.if_nameindex()] == ["lo"]
    require(
        alone, "a network with only loopback: run tools/test on Linux with unshare (util-linux) and user namespaces"
    )


def summarize(reporter):
    """Lists the skipped tests under what they need."""
    needs = {}
    for report in reporter.stats.get("skipped", []):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        if reason.startswith(NEEDS):
            needs.setdefault(reason, []).append(report.nodeid)
    if needs:
        reporter.section("skipped for what this machine lacks", yellow=True)
    for reason, tests in needs.items():
        reporter.line(reason, bold=True)
        for test in tests:
            reporter.line(f"    {test}")
