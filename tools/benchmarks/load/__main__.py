"""Memory, idling and latencies with 100 live sessions and 10,000 tasks, and at a tenth, beside an empty NiceGUI app."""

import argparse
import os
import sys
import time
from collections.abc import Callable, Iterator
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from benchmarks.browser import find_chromium
from benchmarks.load import measures
from benchmarks.load.measures import Figure
from benchmarks.load.scene import Scene
from benchmarks.load.workload import SIZES, Size, workload
from benchmarks.report import print_machine, print_table

# In this order, so that memory is that of a workbench which has been used.
WITH_A_PAGE: dict[str, Callable[[Scene], Iterator[Figure]]] = {
    "switch": measures.switching,
    "badge": measures.badge,
    "needs": measures.needs,
    "idle": measures.idle,
    "memory": measures.memory,
    "level": measures.levelling,
}
ROWS = [*WITH_A_PAGE, "cold"]


def main() -> None:
    parser = argparse.ArgumentParser("tools/bench load", description=__doc__)
    parser.add_argument("--size", action="append", choices=SIZES, help="only this one; it may be repeated")
    parser.add_argument("--row", action="append", choices=ROWS, help="the same")
    options = parser.parse_args()
    if sys.platform != "linux":
        parser.error("it reads /proc, so it runs only on Linux")
    sizes = [size for name, size in SIZES.items() if name in (options.size or SIZES)]
    began = time.monotonic()
    with TemporaryDirectory(prefix="icode-bench-") as home, sync_playwright() as playwright:
        env = {"PATH": os.environ["PATH"], "HOME": home}
        with playwright.chromium.launch(
            executable_path=find_chromium(), env={**env}, args=["--disable-gpu"]
        ) as browser:
            columns = [list(_measure(browser, size, options.row or ROWS)) for size in sizes]
    header = ["", "Target", *(title for size in sizes for title in (str(size), "Baseline"))]
    rows = [
        [row[0].name, row[0].target, *(cell for each in row for cell in _cells(each))]
        for row in zip(*columns, strict=True)
    ]
    print_table(header, rows)
    print_machine()
    print(f"It took {(time.monotonic() - began) / 60:.1f} minutes.")


def _measure(browser: Browser, size: Size, rows: list[str]) -> Iterator[Figure]:
    _tell(f"Setting up {size}")
    with workload(size) as load:
        scene = Scene(load, browser)
        if wanted := [measure for row, measure in WITH_A_PAGE.items() if row in rows]:
            with scene.opened():
                for measure in wanted:
                    yield from _told(measure(scene))
        if "cold" in rows:
            yield from _told(measures.cold_start(scene))


def _told(figures: Iterator[Figure]) -> Iterator[Figure]:
    for figure in figures:
        _tell(f"{figure.name}: {figure.value}")
        yield figure


def _tell(progress: str) -> None:
    print(time.strftime("%X"), progress, file=sys.stderr)


def _cells(figure: Figure) -> tuple[str, str]:
    return figure.value + {True: " ✓", False: " ✗", None: ""}[figure.holds], figure.baseline


if __name__ == "__main__":
    main()
