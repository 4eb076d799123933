"""A scratch user for one test: home, profile, PATH and an environment built from nothing."""

import inspect
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from protocol.client import Client
from protocol.endpoint import Endpoint
from protocol.profile import Profile

WINDOWS = sys.platform == "win32"
COMMAND_SECONDS = 90
STOP_SECONDS = 15
# Programs that could reach a real account, and the runtimes that could fetch one of them.
KEPT_OUT = re.compile(
    r"(claude|codex|opencode|gemini|aider|amp|copilot|cursor|goose|qwen|crush|gh|glab|hub|icode|ssh|wsl|"
    r"node|nodejs|npm|npx|corepack|bun|bunx|xdg-open|open|sensible-browser|x-www-browser|www-browser|"
    r"gnome-www-browser|gio|chromium|google-chrome|firefox)([-.].*)?"
)
GITCONFIG = """\
[user]
    name = Test Person
    email = person@example.invalid
[init]
    defaultBranch = main
"""


def eventually(check, timeout=30, pause=0.005):
    """Gives `check()` once it is truthy. A failed assertion or a missing file or process is "not yet"."""
    __tracebackhide__ = True
    deadline = time.monotonic() + timeout
    longest = max(pause, 0.2)
    while True:
        try:
            if last := check():
                return last
        except (AssertionError, FileNotFoundError, psutil.NoSuchProcess) as error:
            last = error
        if time.monotonic() > deadline:
            cause = last if isinstance(last, Exception) else None
            raise AssertionError(f"Not true after {timeout} s: {_describe(check)}\nIt last gave {last!r}") from cause
        time.sleep(pause)
        pause = min(pause * 1.5, longest)


def each_with(fact, processes):
    """Each process with its "cmdline", "name" or the like, less those that end under the look."""
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            yield process, getattr(process, fact)()


def link_ordinary_tools(folder):
    """Fills `folder` with links to the system's programs, less those that no test may find."""
    if WINDOWS:  # where a program finds its libraries beside it, so their folders go on PATH instead
        return
    tools = {"git": Path(shutil.which("git"))}
    for system in os.defpath.split(os.pathsep):
        tools = {path.name: path for path in Path(system).iterdir()} | tools
    tools.setdefault("python3", Path(sys.executable).resolve())
    for name, path in tools.items():
        if not KEPT_OUT.fullmatch(name):
            (folder / name).symlink_to(path)


class Sandbox:
    def __init__(self, tools, forks=None):
        self.forks = forks
        # Not pytest's tmp_path, which is too long for a socket's path.
        self.root = Path(tempfile.mkdtemp(prefix="icode-test-", dir=None if WINDOWS else "/tmp")).resolve()
        self.home = self.root / "home"
        self.bin = self.root / "bin"
        self.profile = Profile(self.root / "profile")
        self.command = [sys.executable, "-P", "-m", "ui.cli"]
        self.expect_traceback = False
        self.env = {
            "HOME": str(self.home),
            "ICODE_HOME": str(self.profile.home),
            "XDG_RUNTIME_DIR": str(self.root / "run"),
            "TMPDIR": str(self.root / "tmp"),
            "LANG": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
            "SHELL": "powershell" if WINDOWS else str((tools / "bash").readlink()),
            "PATH": f"{self.bin}{os.pathsep}{tools}",
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        if WINDOWS:
            self.env |= _needed_by_windows(self)
        self._clients = []
        for folder in (self.home, self.bin, self.root / "run", self.root / "tmp"):
            folder.mkdir(mode=0o700)
        (self.home / ".gitconfig").write_text(GITCONFIG)
        # /etc/profile resets PATH, and iCode takes its environment from the login shell.
        for name in (".bash_profile", ".profile"):
            (self.home / name).write_text(f"export PATH={shlex.quote(self.env['PATH'])}\n")

    def setenv(self, **variables):
        """None removes a variable."""
        for name, value in variables.items():
            for environment in (self.env, os.environ):
                if value is None:
                    environment.pop(name, None)
                else:
                    environment[name] = str(value)

    def repo(self, name="repo", files=None):
        """A repository on `main` whose first commit holds `files`, each text or bytes."""
        path = self.root / name
        path.mkdir(parents=True)
        for relative, content in ({"README.md": "# A project\n"} if files is None else files).items():
            (path / relative).parent.mkdir(parents=True, exist_ok=True)
            (path / relative).write_bytes(content if isinstance(content, bytes) else content.encode())
        self.git(path, "init")
        self.git(path, "add", "--all")
        self.git(path, "commit", "--allow-empty", "--message", "First commit")
        return path

    def git(self, cwd, *args):
        """Its output without the last newline."""
        return _expect(0, self.run("git", *args, cwd=cwd)).stdout.removesuffix("\n")

    def script(self, name, text):
        """An executable on PATH. Without a #! line it is a shell script."""
        path = self.bin / name
        path.unlink(missing_ok=True)  # never write through a link to a pinned program
        path.write_text(text if text.startswith("#!") else f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    def config(self, text):
        self.profile.home.mkdir(mode=0o700, exist_ok=True)
        self.profile.config.write_text(text)

    def run(self, *argv, stdin=None, env=None, cwd=None, timeout=COMMAND_SECONDS):
        """Runs any program to its end. `env` adds to the sandbox's environment."""
        return subprocess.run(
            [str(word) for word in argv],
            input=stdin or "",
            env=self.env | {name: str(value) for name, value in (env or {}).items()},
            cwd=cwd or self.home,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
        )

    def icode(self, *args, **options):
        return self.run(*self.quickly(self.command), *args, **options)

    def quickly(self, command):
        return self.forks.command(command) if self.forks else command

    def json(self, *args, **options):
        return json.loads(_expect(0, self.icode(*args, "--json", **options)).stdout)

    def refusal(self, *args, **options):
        return json.loads(_expect(1, self.icode(*args, "--json", **options)).stdout)["error"]

    def client(self):
        """A new connection to the core, which starts if need be."""
        self._clients.append(Client.connect(Endpoint.core(self.profile)))
        return self._clients[-1]

    def pid(self, daemon):
        """Of "core" or "host", by its card; None without one."""
        card = self._endpoint(daemon).read_card()
        return card.pid if card else None

    def kill(self, daemon):
        pid = self.pid(daemon)
        running = [process for process in self.processes() if process.pid == pid]
        assert running, f"The {daemon} is not running."
        running[0].kill()
        assert _wait_gone(running, STOP_SECONDS)

    def processes(self, *, variable="", argument=""):
        """Those started from this sandbox. Its root is the marker: any variable that names it will do."""
        found = []
        for pid in set(psutil.pids()) - {os.getpid()}:
            with suppress(psutil.Error, OSError):
                if not WINDOWS and os.getsid(pid) == 0 != os.getsid(0):  # a thread of the kernel's, as most are
                    continue
                process = psutil.Process(pid)
                variables = process.environ()
                ours = any(str(self.root) in value for value in variables.values())
                if ours and variable in ("", *variables) and argument in ("", *process.cmdline()):
                    found.append(process)
        return found

    def logs(self):
        return {path.name: path.read_text(errors="replace") for path in sorted(self.profile.logs.glob("*.log"))}

    def close(self):
        """Stops iCode, ends whatever else is left, and returns what the test did wrong."""
        for client in self._clients:
            client.close()
        faults = self._end_processes() if self.processes() else []
        if not self.expect_traceback:
            faults += [
                f"{name} holds a traceback:\n{text}"
                for name, text in self.logs().items()
                if "Traceback (most recent call last)" in text
            ]
        shutil.rmtree(self.root, ignore_errors=True)
        return faults

    def _endpoint(self, daemon):
        return {"core": Endpoint.core, "host": Endpoint.host}[daemon](self.profile)

    def _end_processes(self):
        # In this order, since a core would start another host; again, for one that was just forking.
        for daemon in ("core", "host") * 3:
            arguments = ["-m", self._endpoint(daemon).module]
            running = [process for process in self.processes() if _command_line(process)[-2:] == arguments]
            _send(running, *([] if WINDOWS else [signal.SIGCONT]), signal.SIGTERM)
            _wait_gone(running, STOP_SECONDS)
        _wait_gone(self.processes(), 3)  # children take a moment to follow their parents
        left = self.processes()
        faults = [f"Process {process.pid} was left behind: {shlex.join(_command_line(process))}" for process in left]
        _send(left, signal.SIGTERM if WINDOWS else signal.SIGKILL)
        _wait_gone(left, STOP_SECONDS)
        return faults


def _needed_by_windows(box):
    system = Path(os.environ["SYSTEMROOT"], "System32")
    folders = box.bin, Path(shutil.which("git")).parent, system, system / "WindowsPowerShell/v1.0"
    return {
        **{name: os.environ[name] for name in ("SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "PATHEXT")},
        **dict.fromkeys(("USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(box.home)),
        **dict.fromkeys(("TEMP", "TMP"), box.env["TMPDIR"]),
        "PATH": os.pathsep.join(map(str, folders)),
    }


def _expect(status, result):
    __tracebackhide__ = True
    assert result.returncode == status, f"{shlex.join(result.args)}\n{result.stdout}{result.stderr}"
    return result


def _describe(check):
    try:
        return inspect.getsource(check).strip()
    except (OSError, TypeError):
        return repr(check)


def _command_line(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


def _send(processes, *signals):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            for number in signals:
                process.send_signal(number)


def _is_gone(process):
    """In a container nobody may reap an orphan. A zombie holds no file once its last thread has ended."""
    try:
        return not process.is_running() or (process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1)
    except psutil.NoSuchProcess:
        return True


def _wait_gone(processes, timeout):
    with suppress(AssertionError):
        return eventually(lambda: all(map(_is_gone, processes)), timeout)
    return False
