"""Fetches what the tests need beyond Python packages, since they run with no network.

A step that fails is reported and passed over: the tests that depend on it then skip, or fail in CI.
"""

import json
import shutil
import tomllib
from functools import partial
from pathlib import Path

from bootstrap import CACHE, PINS, PROJECT, SetupFailed, install_packages, pip, refresh, run, say

AGENTS = PROJECT / "tests/support/agents"
NPM_FOLDERS = [AGENTS, PROJECT / "tests/support/xterm", PROJECT / "tools/bundle"]
WHEELS = CACHE / "wheels"
# A Debian package, and the programs that make it unnecessary.
NODE = {"nodejs": ["node"], "npm": ["npm"]}
CHROMIUM = {"chromium": ["chromium", "chromium-browser", "google-chrome"]}


def provision(*, quick: bool) -> None:
    packages = {"git-lfs": ["git-lfs"]} | (NODE if quick else NODE | CHROMIUM)
    if missing := [package for package, programs in packages.items() if not any(map(shutil.which, programs))]:
        install_packages(*missing)
    steps = [] if quick else [partial(refresh, WHEELS / "fetched", PINS, _fetch_wheels)]
    for source in NPM_FOLDERS if shutil.which("npm") else []:
        manifest, target = source / "package.json", CACHE / "npm" / source.name
        if manifest.exists() and not (quick and source == AGENTS):
            steps.append(partial(refresh, target / "installed", [manifest], partial(_install_npm, manifest, target)))
    for step in steps:
        try:
            step()
        except SetupFailed as failure:
            say(str(failure))


def _install_npm(manifest: Path, target: Path) -> None:
    say(f"Installing {manifest.relative_to(PROJECT)} into {target} …")
    target.mkdir(parents=True, exist_ok=True)
    shutil.copy(manifest, target)
    try:
        # Whether npm runs install scripts depends on its version and settings. So it runs none, and we run those of
        # the packages that we name: they put the native binaries in place.
        run("npm", "install", "--ignore-scripts", "--no-package-lock", "--no-audit", "--loglevel=error", cwd=target)
        wanted = json.loads(manifest.read_text())
        for name in wanted.get("dependencies", {}) | wanted.get("devDependencies", {}):
            package = target / "node_modules" / name
            if script := json.loads((package / "package.json").read_text()).get("scripts", {}).get("postinstall"):
                run("sh", "-c", script, cwd=package)
    except SetupFailed:
        shutil.rmtree(target)  # half an installation must not pass for one
        raise


def _fetch_wheels() -> None:
    """All that building and installing iCode takes, for the installation tests."""
    say(f"Fetching wheels into {WHEELS} …")
    project = tomllib.loads(PINS[0].read_text())
    build = [*project["build-system"]["requires"], "editables"]  # hatchling asks for the last for an editable install
    pip("wheel", "--wheel-dir", WHEELS, *project["project"]["dependencies"], *build)
