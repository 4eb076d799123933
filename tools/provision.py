"""Fetches what the tests need beyond Python packages, since they run with no network.

A step that fails is reported and passed over: the tests that depend on it then skip, or fail in CI.
"""

import ctypes.util
import json
import shutil
import sys
import tempfile
import tomllib
from functools import partial
from pathlib import Path

from bootstrap import CACHE, PINS, PROJECT, PYTHON, SetupFailed, ensure_native, install_packages, pip, refresh, run, say
from installers.folder import base
from installers.libraries import WINDOW_LIBRARIES
from installers.platforms import LINUX, THIS_MACHINE
from loopback import isolating_prefix

AGENTS = PROJECT / "tests/support/agents"
SHIMS = PROJECT / "tests/support/shims"
NPM_FOLDERS = [AGENTS, PROJECT / "tests/support/xterm", SHIMS, PROJECT / "tools/bundle"]
ACTIONLINT = CACHE / "actionlint"
WHEELS = CACHE / "wheels"
GH = CACHE / "gh"
SSHD = CACHE / "sshd"
FONTS = CACHE / "fonts"
# A Debian package, and the programs that make it unnecessary.
NODE = {"nodejs": ["node"], "npm": ["npm"]}
TESTED_WITH = {name: [name] for name in ("git-lfs", "zsh", "fish", "tcsh", "vim", "less")} | {
    "procps": ["top"],
    "openssh-client": ["ssh"],
}
DESKTOP = {"dbus-daemon": ["dbus-daemon"], "dbus-bin": ["dbus-send"], "dunst": ["dunst"], "xvfb": ["Xvfb"]}
DESKTOP |= {name: [name] for name in ("openbox", "xdotool", "xclip")}
DESKTOP |= {"x11-utils": ["xprop"], "desktop-file-utils": ["desktop-file-validate"], "libglib2.0-bin": ["gio"]}
CHROMIUM = {"chromium": ["chromium", "chromium-browser", "google-chrome"]}
HEADLESS_SHELL = {"chromium-headless-shell": ["chromium-headless-shell"]}
TERMINAL_RIVALS = {"tmux": ["tmux"], "g++": ["c++"], "make": ["make"]}  # node-pty has to be compiled


def provision(*, quick: bool) -> None:
    packages = TESTED_WITH | NODE | ({} if quick else CHROMIUM | (DESKTOP if sys.platform == "linux" else {}))
    if missing := _missing(packages) + ([] if quick or sys.platform != "linux" else _missing_for_the_window()):
        install_packages(*missing)
    if not quick and (missing := _missing(HEADLESS_SHELL)):  # by itself, since not every distribution has it
        install_packages(*missing)
    steps = [] if quick else [partial(refresh, WHEELS / "fetched", PINS, _fetch_wheels), partial(ensure_native)]
    if shutil.which("apt-get"):
        steps.append(partial(refresh, GH / "unpacked", [], _unpack_gh))
        # Installed, the server would start as a service.
        steps.append(partial(refresh, SSHD / "unpacked", [], partial(_unpack, SSHD, "openssh-server", "libwrap0")))
    sources = [SHIMS] if sys.platform == "win32" else NPM_FOLDERS  # the others' scripts need sh
    for source in sources if shutil.which("npm") else []:
        manifest, target = source / "package.json", CACHE / "npm" / source.name
        if manifest.exists() and not (quick and source == AGENTS):
            steps.append(partial(refresh, target / "installed", [manifest], partial(_install_npm, manifest, target)))
    if not quick and THIS_MACHINE == LINUX and shutil.which("micromamba"):
        steps.append(partial(_lay_installer, native=False))
    if shutil.which("micromamba"):
        steps.append(partial(refresh, ACTIONLINT / "installed", [], _install_actionlint))
    for step in steps:
        try:
            step()
        except SetupFailed as failure:
            say(str(failure))


def provision_terminal_benchmark() -> None:
    """Its rivals, and recordings of the agents. It cannot do without any of them, so here a failure is final."""
    if sys.platform != "linux":
        raise SetupFailed("The terminal benchmark runs only on Linux.")
    if (missing := _missing(TERMINAL_RIVALS | NODE | CHROMIUM)) and not install_packages(*missing):
        raise SetupFailed(f"The terminal benchmark needs these packages: {' '.join(missing)}")
    manifest, target = PROJECT / "tools/benchmarks/terminal/package.json", CACHE / "npm/terminal"
    refresh(target / "installed", [manifest], partial(_install_node_pty, manifest, target))
    recorder = PROJECT / "tests/hostd/screen/record_agents.py"
    record = partial(run, *isolating_prefix(), "env", "CI=true", PYTHON, "-m", "pytest", "-q", recorder)
    refresh(CACHE / "recordings/made", [AGENTS / "package.json", recorder], record)


def provision_screenshots() -> dict[str, str]:
    """Gives the variables by which Chromium finds the fonts that the styles ask for first."""
    if missing := _missing(CHROMIUM):
        install_packages(*missing)
    if not shutil.which("apt-get"):
        return {}
    refresh(FONTS / "unpacked", [], partial(_unpack, FONTS, "fonts-inter", "fonts-jetbrains-mono"))
    return {"XDG_DATA_HOME": str(FONTS / "usr/share")}


def _missing(packages: dict[str, list[str]]) -> list[str]:
    return [package for package, programs in packages.items() if not any(map(shutil.which, programs))]


def _missing_for_the_window() -> list[str]:
    """Chromium brings those whose package has two names."""
    wanted = {name.removeprefix("lib").partition(".so")[0]: package for name, package in WINDOW_LIBRARIES.items()}
    return [package for name, package in wanted.items() if "|" not in package and not ctypes.util.find_library(name)]


def _install_node_pty(manifest: Path, target: Path) -> None:
    _install_npm(manifest, target)
    prefix = Path(shutil.which("node") or "").resolve().parents[1]
    # node-gyp downloads Node's headers unless it is shown the installed ones.
    headers = [f"npm_package_config_node_gyp_nodedir={prefix}", f"npm_config_nodedir={prefix}"]
    installed = (prefix / "include/node").is_dir()
    run(
        "env",
        *(headers if installed else []),
        "npm",
        "run",
        "--silent",
        "install",
        cwd=target / "node_modules/node-pty",
    )


def _install_npm(manifest: Path, target: Path) -> None:
    say(f"Installing {manifest.relative_to(PROJECT)} into {target} …")
    target.mkdir(parents=True, exist_ok=True)
    shutil.copy(manifest, target)
    try:
        # Whether npm runs install scripts depends on its version and settings. So it runs none, and we run those of
        # the packages that we name: they put the native binaries in place.
        npm = shutil.which("npm") or "npm"  # on Windows it is npm.cmd
        run(npm, "install", "--ignore-scripts", "--no-package-lock", "--no-audit", "--loglevel=error", cwd=target)
        wanted = json.loads(manifest.read_text())
        for name in wanted.get("dependencies", {}) | wanted.get("devDependencies", {}):
            package = target / "node_modules" / name
            if script := json.loads((package / "package.json").read_text()).get("scripts", {}).get("postinstall"):
                run("sh", "-c", script, cwd=package)
    except SetupFailed:
        shutil.rmtree(target)  # half an installation must not pass for one
        raise


def _lay_installer(*, native: bool) -> None:
    base(LINUX, native=native)


def _unpack_gh() -> None:
    _unpack(GH, "gh")
    with tempfile.TemporaryDirectory() as home:
        run("env", "-i", f"HOME={home}", *isolating_prefix(), GH / "usr/bin/gh", "--version")


def _unpack(target: Path, *packages: str) -> None:
    """The distribution's builds, for the tests alone. With lists of its own, apt needs no root and no update."""
    say(f"Unpacking {packages[0]} into {target} …")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "lists/partial").mkdir(parents=True)
        folder.chmod(0o755)  # under root, apt fetches as a user of its own
        apt = ["apt-get", "-qq", "-o", f"Dir::State::Lists={folder / 'lists'}", "-o", f"Dir::Cache={folder}"]
        run(*apt, "update")
        run(*apt, "download", *packages, cwd=folder)
        for package in folder.glob("*.deb"):
            run("dpkg-deb", "--extract", package, target)


def _install_actionlint() -> None:
    say(f"Installing actionlint into {ACTIONLINT} …")
    shutil.rmtree(ACTIONLINT, ignore_errors=True)
    channel = "--override-channels", "--channel=conda-forge"
    run("micromamba", "create", "--quiet", "--yes", "--prefix", ACTIONLINT, *channel, "actionlint=1.7.12")


def _fetch_wheels() -> None:
    """All that building and installing iCode takes, for the installation tests."""
    say(f"Fetching wheels into {WHEELS} …")
    project = tomllib.loads(PINS[0].read_text())
    build = [*project["build-system"]["requires"], "editables"]  # hatchling asks for the last for an editable install
    pip("wheel", "--wheel-dir", WHEELS, *project["project"]["dependencies"], *build)
