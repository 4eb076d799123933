"""Makes the checkout's own Python environment. It runs before anything is installed, so standard library only."""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

PROJECT = Path(__file__).resolve().parents[1]
CACHE = PROJECT / ".cache"
VENV = PROJECT / ".venv"
BIN, EXE = (VENV / "Scripts", ".exe") if sys.platform == "win32" else (VENV / "bin", "")
PYTHON = BIN / f"python{EXE}"
PINS = [PROJECT / "pyproject.toml", PROJECT / "constraints.txt"]


class SetupFailed(Exception):
    pass


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def run(*argv: str | Path, cwd: Path = PROJECT) -> None:
    """Keeps off stdin and stdout, which belong to the command that the person asked for."""
    if subprocess.run(argv, cwd=cwd, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        raise SetupFailed(f"This failed: {' '.join(map(str, argv))}")


def succeeds(*argv: str | Path) -> bool:
    try:
        return subprocess.run(argv, cwd=PROJECT, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
    except OSError:
        return False


def become(*argv: str | Path) -> NoReturn:
    if sys.platform == "win32":  # exec there neither waits nor quotes
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the command too
        sys.exit(subprocess.call(argv))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that would be inherited
    os.execvp(argv[0], argv)


def refresh(stamp: Path, inputs: Sequence[Path], make: Callable[[], None]) -> None:
    """Calls `make` unless it has finished for these inputs, at this place. Of two callers the second waits."""
    digest = _digest(inputs)
    if _holds(stamp, digest):
        return
    CACHE.mkdir(exist_ok=True)
    with (CACHE / f"{stamp.parent.name.lstrip('.')}.lock").open("a") as lock:
        _take(lock.fileno())
        if not _holds(stamp, digest):
            stamp.unlink(missing_ok=True)
            make()
            stamp.write_text(digest)


def _take(lock: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        while True:
            with suppress(OSError):  # it gives up after ten seconds
                msvcrt.locking(lock, msvcrt.LK_LOCK, 1)
                break
    else:
        import fcntl

        fcntl.flock(lock, fcntl.LOCK_EX)


def _digest(inputs: Sequence[Path]) -> str:
    return hashlib.sha256(b"\0".join([bytes(PROJECT), *(path.read_bytes() for path in inputs)])).hexdigest()


def _holds(path: Path, text: str) -> bool:
    return path.exists() and os.fsencode(text) in path.read_bytes()


def pip(*arguments: str | Path) -> None:
    run(PYTHON, "-m", "pip", "-qq", "--disable-pip-version-check", *arguments, "--constraint", PINS[1])


def ensure_environment(*, dev: bool) -> None:
    def install() -> None:
        say(f"Installing iCode{' and its test tools' if dev else ''} into {VENV} …")
        # Its scripts name their interpreter in full, so an environment that was moved or copied is of no use.
        if not (_holds(BIN / f"pip{EXE}", str(VENV)) and succeeds(PYTHON, "-m", "pip", "--version")):
            _create_venv()
        pip("install", "--editable", ".[dev]" if dev else ".")

    for_run, for_dev = VENV / "installed", VENV / "installed-dev"
    if not PYTHON.exists():  # the Python that it was made from may be gone
        for_run.unlink(missing_ok=True)
        for_dev.unlink(missing_ok=True)
    if not _holds(for_dev, _digest(PINS)):
        refresh(for_dev if dev else for_run, PINS, install)


def ensure_native() -> None:
    """The window's packages, on top of `ensure_environment`."""

    def install() -> None:
        say(f"Installing the window's packages (700 MB) into {VENV} …")
        pip("install", *tomllib.loads(PINS[0].read_text())["project"]["optional-dependencies"]["native"])

    refresh(VENV / "installed-native", PINS, install)


def _create_venv() -> None:
    python = Path(sys.executable).resolve()  # not the link in the environment that is about to be cleared
    if not succeeds(python, "-m", "ensurepip", "--version"):  # Debian packages it apart from Python
        if succeeds(python, "-m", "pip", "--version"):
            run(python, "-m", "venv", "--clear", "--without-pip", VENV)
            run(python, "-m", "pip", "-qq", "--python", PYTHON, "install", "pip")
            return
        package = f"python3.{sys.version_info.minor}-venv"
        if not install_packages(package):
            raise SetupFailed(f"{python} has no pip. On Debian or Ubuntu, run: sudo apt install {package}")
    run(python, "-m", "venv", "--clear", VENV)


def install_packages(*names: str) -> bool:
    """Through apt, and only as root: nothing here asks for a password."""
    if sys.platform != "linux" or os.geteuid() != 0 or not shutil.which("apt-get"):
        return False
    say(f"Installing {', '.join(names)} with apt …")
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300"]
    try:
        run(*apt, "update")
        run(*apt, "install", "--no-install-recommends", *names)
    except SetupFailed as failure:
        say(str(failure))
        return False
    return True


def main(tool: Callable[[list[str]], int]) -> NoReturn:
    try:
        sys.exit(tool(sys.argv[1:]))
    except (SetupFailed, OSError) as failure:
        sys.exit(str(failure))
    except KeyboardInterrupt:
        sys.exit(130)
