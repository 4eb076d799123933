"""What is measured at the hosts. They take turns within each round, so that other load weighs on all alike."""

import os
import select
import subprocess
import time
import tty
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from statistics import median

from benchmarks.terminal.hosts import KEY, PATIENCE_SECONDS, Host, Icode, Keyboard, Node, Tmux
from hostd.screen.emulator import Emulator

ROUNDS = 3
FLOODS = 3
TYPING_SECONDS = 2.0
KEY_INTERVAL = 0.003
FULL_TERMINALS = 10
FILLING_LINES = 6500

_sessions = (f"s{number}x" for number in count())  # tmux matches a name by its start


@contextmanager
def running_hosts() -> Iterator[list[Host]]:
    with ExitStack() as stack:
        yield [stack.enter_context(closing(kind())) for kind in (Icode, Tmux, Node)]


def _in_turns(hosts: Sequence[Host], measure: Callable[[Host], list[float]]) -> list[list[float]]:
    samples: list[list[float]] = [[] for _ in hosts]
    for _ in range(ROUNDS):
        for host, own in zip(hosts, samples, strict=True):
            own += measure(host)
    return samples


def throughput(hosts: Sequence[Host], file: Path, prepare: str = ":") -> list[float]:
    """MB per CPU second of the host, through a PTY and with nobody attached."""

    def measure(host: Host) -> list[float]:
        before = host.cpu_seconds()
        host.play(session := next(_sessions), f"{prepare}; cat {file}")
        spent = host.cpu_seconds() - before
        host.stop(session)
        return [file.stat().st_size / 1e6 / spent]

    return list(map(median, _in_turns(hosts, measure)))


def ceilings(file: Path) -> list[float]:
    """MB per CPU second of the two things that iCode's host must do: reading the PTY, and emulating."""

    def read() -> None:
        ours, theirs = os.openpty()
        tty.setraw(theirs)
        with subprocess.Popen(["cat", file], stdout=theirs), open(ours, "rb", 0) as pty, suppress(OSError):
            os.close(theirs)
            while pty.read(65536):
                pass

    def emulate() -> None:
        Emulator(120, 40).feed(output)

    def speed(action: Callable[[], None]) -> float:
        before = time.process_time()
        action()
        return len(output) / 1e6 / (time.process_time() - before)

    output = file.read_bytes()
    return [median(speed(action) for _ in range(ROUNDS)) for action in (read, emulate)]


def echo_under_floods(hosts: Sequence[Host], file: Path) -> list[list[float]]:
    """Every key's time to `cat` and back, in ms."""

    def measure(host: Host) -> list[float]:
        typed, *floods = (next(_sessions) for _ in range(1 + FLOODS))
        host.play(typed, ":")
        with host.attach(typed) as keyboard:
            _pass_over_output(keyboard)
            for flood in floods:
                host.start(flood, f"stty raw -echo; while cat {file}; do :; done")
            time.sleep(0.3)
            samples, end = [], time.monotonic() + TYPING_SECONDS
            while time.monotonic() < end:
                samples.append(_echo(keyboard))
                time.sleep(KEY_INTERVAL)
        for session in (*floods, typed):
            host.stop(session)
        return samples

    return _in_turns(hosts, measure)


def _pass_over_output(keyboard: Keyboard) -> None:
    while select.select([keyboard.output], [], [], 0.2)[0]:
        os.read(keyboard.output, 65536)


def _echo(keyboard: Keyboard) -> float:
    started = time.perf_counter()
    os.write(keyboard.input, keyboard.press)
    while select.select([keyboard.output], [], [], PATIENCE_SECONDS)[0]:
        if KEY in os.read(keyboard.output, 65536):
            return 1000 * (time.perf_counter() - started)
    raise TimeoutError("A key was never echoed.")


def snapshot_and_replay(hosts: Sequence[Host], file: Path) -> list[float]:
    """CPU ms of the host for a snapshot of a full scrollback, plus those of xterm.js for replaying it."""

    def measure(host: Host) -> list[float]:
        host.play(session := next(_sessions), f"head -n {FILLING_LINES} {file}")
        before = host.cpu_seconds() + page.cpu_seconds()
        host.snapshot(session, saved := host.folder / "snapshot")
        rows = page.replay(saved)
        spent = host.cpu_seconds() + page.cpu_seconds() - before
        assert rows > 4500, f"{host.name}'s snapshot has only {rows} rows"  # tmux drops 500 at a time
        host.stop(session)
        return [1000 * spent]

    with closing(Node()) as page:
        for _ in range(2):  # to warm up its compiler
            page.replay(file)
        return list(map(median, _in_turns(hosts, measure)))


def memory(file: Path) -> list[float]:
    """MiB by which a new host's resident memory grows for each further terminal with a full scrollback."""

    def measure(host: Host) -> float:
        sizes = []
        for _ in range(1 + FULL_TERMINALS):
            host.play(next(_sessions), f"head -n {FILLING_LINES} {file}")
            sizes.append(host.resident_bytes())
        return (sizes[-1] - sizes[0]) / FULL_TERMINALS / 2**20

    with running_hosts() as hosts:
        return list(map(measure, hosts))
