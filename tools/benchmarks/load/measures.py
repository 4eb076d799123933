"""The rows of the table."""

import signal
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from itertools import cycle, islice
from statistics import median
from typing import NamedTuple

from playwright.sync_api import Page

from benchmarks.browser import ICODE, Server, interface
from benchmarks.load import pages, processes
from benchmarks.load.scene import Scene, empty_app, open_empty, open_ours
from benchmarks.report import percentile, seconds

SWITCHES = EVENTS = 60
BASELINES = 20
KEPT = 5  # terminals that the page keeps running
COMMANDS = 20
COLD_STARTS = 3
IDLE_SECONDS = 30
PAUSE_SECONDS = 0.15  # between two clicks or events
SETTLING_SECONDS = 4
LEVEL = 0.02  # memory may grow by so much over the second half


class Figure(NamedTuple):
    name: str
    target: str
    value: str
    baseline: str = ""
    holds: bool | None = None


def switching(scene: Scene) -> Iterator[Figure]:
    def to_session(session: str) -> float:
        return pages.seconds_after_click(scene.page, pages.row_of(session), pages.terminal_of(session))

    views = _paced([partial(scene.go, address) for address in pages.VIEWS], SWITCHES)
    sessions = _paced([partial(to_session, session) for session in scene.load.sessions], SWITCHES)
    recent = _paced([partial(to_session, session) for session in scene.load.sessions[:KEPT]], KEPT + SWITCHES // 2)
    empty = _paced([lambda: pages.seconds_after_click(scene.empty_page, ".counter", _next_count(scene))], BASELINES)
    yield _latency("Switching view", 150, views, empty)
    yield _latency("Switching session", 150, sessions, empty)
    yield _latency(f"… among the last {KEPT}", 150, recent[KEPT:], empty)


def badge(scene: Scene) -> Iterator[Figure]:
    def event(session: str, order: str, word: str) -> float:
        shown = pages.shows(pages.row_of(session), word)
        return pages.seconds_after(scene.page, partial(scene.load.order, session, order), shown)

    def empty_event() -> float:
        advance = partial(scene.empty.send_signal, signal.SIGUSR1)
        return pages.seconds_after(scene.empty_page, advance, _next_count(scene))

    orders = ("ask", "Needs you"), ("work", "Working")
    events = [partial(event, session, *order) for session in scene.load.sessions for order in orders]
    yield _latency("An agent's event to its badge", 100, _paced(events, EVENTS), _paced([empty_event], BASELINES))


def needs(_: Scene) -> Iterator[Figure]:
    def run(*command: str) -> float:
        return seconds(partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL)) * 1000

    pairs = [(run(ICODE, "needs"), run(sys.executable, "-c", "pass")) for _ in range(COMMANDS)]
    ours, bare = map(median, zip(*pairs, strict=True))
    value = f"{ours:.0f}, which is {ours / bare:.1f}×"
    yield Figure("`icode needs`, ms", "≤ 10× `python -c pass`", value, f"{bare:.0f}", ours <= 10 * bare)


def idle(scene: Scene) -> Iterator[Figure]:
    time.sleep(SETTLING_SECONDS)
    groups = scene.processes(), [scene.empty]
    before, began = list(map(processes.cpu_seconds, groups)), time.monotonic()
    spawns = processes.count_spawns(groups[0], IDLE_SECONDS)
    took = time.monotonic() - began
    ours, empty = (100 * (processes.cpu_seconds(each) - was) / took for each, was in zip(groups, before, strict=True))
    yield Figure("Idle, % of a core", "≤ 1", f"{ours:.2f}", f"{empty:.2f}", ours <= 1)
    yield Figure("Idle, processes spawned", "0", str(spawns), holds=not spawns)


def memory(scene: Scene) -> Iterator[Figure]:
    time.sleep(1)
    ours, empty = processes.memory(scene.processes()), processes.memory([scene.empty])
    fits = ours.rss <= scene.load.size.most_mebibytes
    yield Figure("Memory, MiB of RSS (PSS)", "≤ 300; ≤ 220 with 10 sessions", str(ours), str(empty), fits)
    for name, part in scene.parts().items():
        yield Figure(f"… of the {name}", "", str(processes.memory(part)))


def levelling(scene: Scene) -> Iterator[Figure]:
    """Sessions come and go while the page is reloaded. It is looked at before, halfway and after."""
    size, of_parts = scene.load.size, defaultdict[str, list[float]](list)

    def look() -> tuple[float, int, int]:
        time.sleep(SETTLING_SECONDS)
        ours = scene.processes()
        descriptors, count = sum(each.num_fds() for each in ours), processes.count_at_home(scene.load.home)
        for name, part in scene.parts().items():
            of_parts[name].append(processes.memory(part).rss)
        return processes.memory(ours).rss, descriptors, count

    looks = [look()]
    for _ in range(2):
        with ThreadPoolExecutor(1) as pool:
            sessions = pool.submit(scene.load.make_and_remove_sessions, size.passing_sessions // 2)
            for _ in range(size.reloads // 2):
                scene.page.reload(wait_until="commit")
                pages.wait_until(scene.page, pages.VIEWS["/sessions"])
            sessions.result()
        looks.append(look())
    rss, descriptors, count = zip(*looks, strict=True)
    yield Figure("Sessions made and removed; reloads", "", f"{size.passing_sessions}; {size.reloads}")
    target = f"second half ≤ +{LEVEL:.0%}"
    yield Figure("… MiB of RSS before, halfway, after", target, _course(rss), holds=rss[2] <= rss[1] * (1 + LEVEL))
    for name, course in of_parts.items():
        yield Figure(f"… of the {name}", "", _course(course))
    for name, found in (("descriptors", descriptors), ("processes, with agents", count)):
        yield Figure(f"… {name}", "second half ≤ +0", _course(found), holds=found[2] <= found[1])


def cold_start(scene: Scene) -> Iterator[Figure]:
    """Neither core nor interface runs, and the browser's cache is empty. The host runs, or no session would be live."""

    def start(serve: Callable[[], AbstractContextManager[Server]], show: Callable[[Page, Server], None]) -> float:
        with scene.new_page() as page:
            began = time.perf_counter()
            with serve() as server:
                show(page, server)
                return time.perf_counter() - began

    pairs = []
    for _ in range(COLD_STARTS):
        scene.load.stop_core()
        pairs.append((start(interface, open_ours), start(empty_app, open_empty)))
    ours, empty = map(median, zip(*pairs, strict=True))
    name, target = "Cold `icode ui` to a usable page, s", "≤ 1.5× the baseline + 1"
    yield Figure(name, target, f"{ours:.2f}", f"{empty:.2f}", ours <= 1.5 * empty + 1)


def _paced(actions: Sequence[Callable[[], float]], count: int) -> list[float]:
    samples = []
    for action in islice(cycle(actions), count):
        time.sleep(PAUSE_SECONDS)
        samples.append(action() * 1000)
    return samples


def _latency(name: str, most: int, ours: list[float], empty: list[float]) -> Figure:
    value, baseline = (f"{percentile(each, 95):.0f} ({median(each):.0f})" for each in (ours, empty))
    return Figure(f"{name}, ms, p95 (median)", f"≤ {most}", value, baseline, percentile(ours, 95) <= most)


def _next_count(scene: Scene) -> str:
    return pages.shows(".counter", str(int(scene.empty_page.inner_text(".counter")) + 1))


def _course(values: Sequence[float]) -> str:
    return ", ".join(f"{value:.0f}" for value in values)
