"""The folder that every installer holds. The tests' provisioning imports this, so standard library only."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from bootstrap import CACHE, PINS, PYTHON, VENV, SetupFailed, refresh, run, say

from installers.interpreter import lay_interpreter
from installers.platforms import OLDEST_MACOS, PYTHON_VERSION, THIS_MACHINE, Platform

RECIPE = [Path(__file__).with_name(name) for name in ("platforms.py", "interpreter.py", "folder.py")]


def lay_folder(platform: Platform, folder: Path, *, native: bool) -> None:
    shutil.copytree(base(platform, native=native), folder, symlinks=True)
    if native:  # Qt's wheels lack the texts of their licences
        shutil.copytree(Path(__file__).with_name("files") / "qt", folder / "licenses/qt")
    with tempfile.TemporaryDirectory() as wheels:
        run(PYTHON, "-m", "hatchling", "build", "--target", "wheel", "--directory", wheels)
        # By name, since a path would be recorded in the package.
        _install(platform, folder, "--no-cache", "--no-index", "--no-deps", "--find-links", wheels, "icode")
    for path in [folder, *folder.rglob("*")]:
        if not path.is_symlink():
            path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)


def base(platform: Platform, *, native: bool) -> Path:
    """Python and iCode's dependencies. This alone needs the network, and it is kept until the pins change."""

    def lay(folder: Path) -> None:
        shutil.copytree(_interpreter(platform), folder, symlinks=True)
        _compile(folder)
        extras = ["--extra", "native"] if native else []
        _install(platform, folder, "--requirements", PINS[0], "--constraints", PINS[1], *extras)

    return _kept(f"{platform.name}-{'native' if native else 'plain'}", [*PINS, *RECIPE], lay)


def _interpreter(platform: Platform) -> Path:
    def lay(folder: Path) -> None:
        if not shutil.which("micromamba"):
            raise SetupFailed("The installers' Python comes from conda-forge. Put micromamba on PATH.")
        lay_interpreter(platform, folder)

    return _kept(f"{platform.name}-python", RECIPE, lay)


def _kept(name: str, inputs: list[Path], lay: Callable[[Path], None]) -> Path:
    folder = CACHE / "installers" / name / "folder"

    def make() -> None:
        say(f"Laying out {folder} …")
        shutil.rmtree(folder, ignore_errors=True)
        lay(folder)

    refresh(folder.with_name("made"), inputs, make)
    return folder


def _install(platform: Platform, folder: Path, *what: str | Path) -> None:
    """With uv, since pip would read environment markers as this machine's. Packages' own scripts are left out."""
    with tempfile.TemporaryDirectory() as prefix:
        run(
            *("env", f"MACOSX_DEPLOYMENT_TARGET={OLDEST_MACOS}", VENV / "bin/uv", "pip", "install", "--quiet"),
            *("--python", _own_python(), "--python-platform", platform.wheels),
            *("--prefix", prefix, "--link-mode", "copy", *what),
        )
        packages = Path(prefix, f"lib/python{PYTHON_VERSION}/site-packages")
        _compile(packages)
        shutil.copytree(packages, folder / platform.site_packages, dirs_exist_ok=True)


def _compile(folder: Path) -> None:
    """An installed folder is read-only, and installers change files' times. Bytecode is the same on every platform."""
    options = ["-q", "-j", "0", "--invalidation-mode", "unchecked-hash", "-s", str(folder), "-x", r"\.tmpl\.py$"]
    run(_own_python(), "-I", "-B", "-W", "ignore", "-m", "compileall", *options, folder)


def _own_python() -> Path:
    if THIS_MACHINE is None:
        raise SetupFailed("Installers are built on Linux x64 or on macOS.")
    return _interpreter(THIS_MACHINE) / "bin/python3"
