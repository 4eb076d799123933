"""A key's echo through the core: on this machine, over OpenSSH on loopback, and through the stand-in wsl.exe."""

import importlib
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.report import percentile, print_machine, print_table, seconds
from protocol.client import Client
from protocol.editor import ReadText
from protocol.projects import AddProject
from protocol.sessions import NewSession, Session
from protocol.terminal import Attach, Output, ReadScreen, WriteInput

ROUNDS, KEYS, KEY_INTERVAL = 5, 200, 0.003
KEY = b"~"
LARGE = {"large.txt": ("x" * 99 + "\n") * 40_000}

Connect = Callable[[], Client]


class Place:
    def __init__(self, connect: Connect, repository: Path, target: str) -> None:
        self.target, self._connect, self._core = target, connect, connect()
        began = time.perf_counter()
        project = self._core.call(AddProject(str(repository), target=target))
        self.first_use = time.perf_counter() - began
        self._typed, self._other = (self._core.call(NewSession(project.id, "shell")) for _ in range(2))
        self._type(self._typed, b"stty raw -echo; echo $((6 * 7)); cat\r")
        while "42" not in self._core.call(ReadScreen(self._typed.id)).text.split():
            time.sleep(0.05)
        self._output = connect().subscribe(Attach(self._typed.id))
        next(self._output)

    def echoes(self) -> list[float]:
        """In ms."""

        def press() -> None:
            self._type(self._typed, KEY)
            next(item for item in self._output if isinstance(item, Output) and KEY in item.data)

        samples = []
        for _ in range(KEYS):
            samples.append(1000 * seconds(press))
            time.sleep(KEY_INTERVAL)
        return samples

    @contextmanager
    def quiet(self) -> Iterator[None]:
        yield

    @contextmanager
    def flooded(self) -> Iterator[None]:
        """Another terminal prints without pause, and a viewer takes it all."""

        def watch(client: Client, done: threading.Event) -> None:
            next(item for item in client.subscribe(Attach(self._other.id)) if done.is_set())

        self._type(self._other, b"while cat large.txt; do :; done\r")
        with self._beside(watch):
            yield
        self._type(self._other, b"\x03")

    @contextmanager
    def reading(self) -> Iterator[None]:
        def read(client: Client, done: threading.Event) -> None:
            while not done.is_set():
                list(client.subscribe(ReadText(self._other.id, "large.txt")))

        with self._beside(read):
            yield

    @contextmanager
    def _beside(self, work: Callable[[Client, threading.Event], None]) -> Iterator[None]:
        with self._connect() as client:
            thread = threading.Thread(target=work, args=(client, done := threading.Event()))
            thread.start()
            time.sleep(0.3)
            yield
            done.set()
            thread.join()

    def _type(self, session: Session, keys: bytes) -> None:
        self._core.call(WriteInput(session.id, session.incarnation, keys))


@contextmanager
def places() -> Iterator[list[Place]]:
    """With the tests' own sandbox and guests."""
    sys.path.append(str(Path(__file__).parents[3]))
    sandboxes, guests = (importlib.import_module(f"tests.support.{name}") for name in ("sandbox", "guests"))
    with ExitStack() as stack:
        sandboxes.link_ordinary_tools(tools := Path(stack.enter_context(tempfile.TemporaryDirectory())))
        sandbox: Any = sandboxes.Sandbox(tools)
        stack.callback(sandbox.close)
        os.environ.clear()
        os.environ.update(sandbox.env)
        found = [Place(sandbox.client, sandbox.repo(files=LARGE), "local")]
        for guest in (kind(sandbox) for kind in guests.KINDS.values()):
            stack.callback(guest.close)
            found.append(Place(sandbox.client, guest.repo(files=LARGE), guest.name))
        yield found


def main() -> None:
    sys.setswitchinterval(0.0002)  # or the reader's thread would hold up the typist's by 5 ms
    loads = {"Idle": Place.quiet, "Beside a flood": Place.flooded, "Beside 4 MB files": Place.reading}
    with places() as all_places:
        samples: dict[tuple[str, Place], list[float]] = {(load, it): [] for load in loads for it in all_places}
        for _ in range(ROUNDS):
            for (load, place), own in samples.items():
                with loads[load](place):
                    own += place.echoes()
    rows = [
        [load, *(f"{median(samples[load, it]):.2f} / {percentile(samples[load, it], 95):.2f}" for it in all_places)]
        for load in loads
    ]
    print_table([f"Echo in ms, p50 / p95 of {ROUNDS * KEYS:,} keys", *(it.target for it in all_places)], rows)
    print("Target: within 2 ms of local.")
    print(f"First use, with the installation: {', '.join(f'{it.first_use:.1f} s' for it in all_places[1:])}.")
    print_machine()


if __name__ == "__main__":
    main()
