"""The three terminal hosts, behind one interface. Each keeps 120 by 40 cells and 5,000 lines of scrollback."""

import json
import os
import select
import shlex
import socket
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil
from ptyprocess import PtyProcess

from protocol.client import Client
from protocol.endpoint import Endpoint
from protocol.host import Kill, Spawn, StopHost
from protocol.messages import Hello, pack
from protocol.profile import Profile
from protocol.terminal import Attach, Snapshot, WriteInput

CACHE = Path(__file__).parents[3] / ".cache"
KEY = b"~"
PATIENCE_SECONDS = 120
TMUX_SETTINGS = "set -g history-limit 5000\nset -g status off\nset -g escape-time 0\nset -g default-size 120x40\n"
# Every host answers this query only when it has emulated all that came before.
AWAIT_EMULATION = r"printf '\033[5n'; until read -rd n answer && [[ $answer == *'[0' ]]; do :; done"


class Keyboard(NamedTuple):
    """Writing `press` to one descriptor types KEY, and the terminal's output comes from the other."""

    input: int
    press: bytes
    output: int


class Host(ABC):
    name: str
    pid: int

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=Path.home()))

    @abstractmethod
    def start(self, session: str, script: str) -> None: ...

    @abstractmethod
    def stop(self, session: str) -> None: ...

    @abstractmethod
    def attach(self, session: str) -> AbstractContextManager[Keyboard]: ...

    @abstractmethod
    def snapshot(self, session: str, file: Path) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def play(self, session: str, script: str) -> None:
        """Returns once the script's output is emulated. The session stays, and echoes what is typed."""
        os.mkfifo(done := self.folder / "done")
        with open(os.open(done, os.O_RDWR), "rb") as signal:
            self.start(session, f"stty raw -echo; {script}; {AWAIT_EMULATION}; echo > {done}; exec cat")
            if not select.select([signal], [], [], PATIENCE_SECONDS)[0]:
                raise TimeoutError(f"{self.name} did not finish: {script}")
        done.unlink()

    def cpu_seconds(self) -> float:
        """By Linux's CPU clock of that process, since /proc counts in steps of 10 ms."""
        return time.clock_gettime(~self.pid << 3 | 2)

    def resident_bytes(self) -> int:
        return psutil.Process(self.pid).memory_info().rss


class Icode(Host):
    name = "iCode"

    def __init__(self) -> None:
        super().__init__()
        self._endpoint = Endpoint.host(Profile(self.folder))
        self._client = Client.connect(self._endpoint)
        self.pid = self._client.welcome.pid

    def start(self, session: str, script: str) -> None:
        self._client.call(Spawn(session, ("bash", "-c", script), "/", dict(os.environ)))

    def stop(self, session: str) -> None:
        self._client.call(Kill(session, 1))

    @contextmanager
    def attach(self, session: str) -> Iterator[Keyboard]:
        """Each key is a request that gets an answer, as it is from the core."""
        card = self._endpoint.read_card()
        assert card
        with _connect(card.socket) as viewer:
            viewer.sendall(pack(Hello(card.secret), 1).encode() + pack(Attach(session), 2).encode())
            yield Keyboard(viewer.fileno(), pack(WriteInput(session, 1, KEY), 3).encode(), viewer.fileno())

    def snapshot(self, session: str, file: Path) -> None:
        with Client.connect(self._endpoint) as viewer:
            snapshot = next(viewer.subscribe(Attach(session)))
        assert isinstance(snapshot, Snapshot)
        file.write_bytes(snapshot.data)

    def close(self) -> None:
        with self._client:
            self._client.call(StopHost())
            self._client.wait_closed()


class Tmux(Host):
    name = "tmux"

    def __init__(self) -> None:
        super().__init__()
        (settings := self.folder / "settings").write_text(TMUX_SETTINGS)
        self._command = ["tmux", "-u", "-S", str(self.folder / "socket"), "-f", str(settings)]
        self.start("first", "cat")
        self.pid = int(self._run("display-message", "-p", "#{pid}"))

    def start(self, session: str, script: str) -> None:
        self._run("new-session", "-d", "-s", session, f"exec bash -c {shlex.quote(script)}")

    def stop(self, session: str) -> None:
        self._run("kill-session", "-t", session)

    @contextmanager
    def attach(self, session: str) -> Iterator[Keyboard]:
        environment = {**os.environ, "TERM": "xterm-256color"}
        client = PtyProcess.spawn([*self._command, "attach", "-t", session], env=environment, dimensions=(40, 120))
        try:
            yield Keyboard(client.fd, KEY, client.fd)
        finally:
            client.close()

    def snapshot(self, session: str, file: Path) -> None:
        file.write_bytes(self._run("capture-pane", "-t", session, "-peJ", "-S", "-").replace(b"\n", b"\r\n"))

    def close(self) -> None:
        self._run("kill-server")

    def _run(self, *arguments: str) -> bytes:
        return subprocess.check_output([*self._command, *arguments])


class Node(Host):
    name = "Node"

    def __init__(self) -> None:
        super().__init__()
        command = ["node", str(Path(__file__).with_name("node_host.cjs")), str(CACHE / "npm/terminal/node_modules")]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.pid = self._process.pid
        self._answer()

    def start(self, session: str, script: str) -> None:
        self._ask("start", session, script)

    def stop(self, session: str) -> None:
        self._ask("stop", session)

    @contextmanager
    def attach(self, session: str) -> Iterator[Keyboard]:
        self._ask("listen", session, address := str(self.folder / session))
        with _connect(address) as viewer:
            yield Keyboard(viewer.fileno(), KEY, viewer.fileno())

    def snapshot(self, session: str, file: Path) -> None:
        self._ask("snapshot", session, str(file))

    def replay(self, file: Path) -> int:
        """Plays a snapshot into a new terminal, as a page does, and says how many rows that has then."""
        return int(self._ask("replay", str(file)))

    def close(self) -> None:
        self._process.communicate()

    def _ask(self, *request: str) -> str:
        print(json.dumps(request), file=self._process.stdin, flush=True)
        return self._answer()

    def _answer(self) -> str:
        assert self._process.stdout
        if not (line := self._process.stdout.readline()):
            raise RuntimeError("The Node host has ended.")
        return line


def _connect(address: str) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(address)
    return connection
