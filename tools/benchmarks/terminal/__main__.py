"""The terminal host beside tmux and node-pty + @xterm/headless, and the page in Chromium.

Arguments choose parts: throughput, echo, snapshot, memory, page, ceilings. Without any, all of them run.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

from benchmarks.report import percentile, print_machine, print_table
from benchmarks.scratch import scratch_profile
from benchmarks.terminal import measures, page
from benchmarks.terminal.hosts import CACHE
from benchmarks.terminal.workloads import Writer, generate

SIZE = 5_000_000
AGENTS = {"claude": "Claude Code", "codex": "Codex", "opencode": "OpenCode"}
THROUGHPUT = {
    "plain": ("Plain log", 4, "best"),
    "line_feeds": ("Plain log, the kernel adding each CR", 4, "best"),
    "coloured": ("Coloured log", 4, "best"),
    "cjk": ("CJK log", 4, "best"),
    "grep": ("`grep --color`", 2, "best"),
    "full_screen": ("Full-screen redraws", 1, "tmux"),
    "inline": ("Inline redraws", 1, "tmux"),
    **{name: (f"{title} recording", 1, "tmux") for name, title in AGENTS.items()},
    "cells": ("Scattered cells", 0.5, "best"),
}
Rows = Iterator[list[str]]


@cache
def workload(name: str) -> Path:
    if name in AGENTS:
        recording = (CACHE / "recordings" / name).read_bytes()
        output = recording * (SIZE // len(recording) + 1)
    elif name == "line_feeds":
        output = workload("plain").read_bytes().replace(b"\r\n", b"\n")
    else:
        output = generate(getattr(Writer, name), SIZE)
    (file := Path.home() / name).write_bytes(output)
    return file


def compared(title: str, figures: Sequence[float], sign: str, factor: float, rival: str) -> list[str]:
    own, tmux, node = figures
    best = max(tmux, node) if sign == "≥" else min(tmux, node)
    ratio = own / {"tmux": tmux, "Node": node, "best": best}[rival]
    met = ratio >= factor if sign == "≥" else ratio <= factor
    shown = [f"{figure:.{0 if figure >= 100 else 1 if figure >= 2 else 2}f}" for figure in figures]
    return [title, *shown, f"{sign} {factor}× {rival}", f"{ratio:.2f}×{'' if met else ', missed'}"]


def bounded(title: str, milliseconds: float, bound: int) -> list[str]:
    return [title, f"{milliseconds:.0f}", "", "", f"≤ {bound}", "met" if milliseconds <= bound else "missed"]


def throughput() -> Rows:
    with measures.running_hosts() as hosts:
        for name, (title, factor, rival) in THROUGHPUT.items():
            figures = measures.throughput(hosts, workload(name), "stty opost" if name == "line_feeds" else ":")
            yield compared(f"{title}, MB per CPU second", figures, "≥", factor, rival)


def echo() -> Rows:
    with measures.running_hosts() as hosts:
        for name, title in {"plain": "log", "full_screen": "redraw"}.items():
            samples = measures.echo_under_floods(hosts, workload(name))
            for percent in (50, 99):
                figures = [percentile(own, percent) for own in samples]
                yield compared(f"Echo beside three {title} floods, p{percent}, ms", figures, "≤", 0.5, "best")


def snapshot() -> Rows:
    with measures.running_hosts() as hosts:
        for name in ("plain", "coloured"):
            figures = measures.snapshot_and_replay(hosts, workload(name))
            yield compared(f"Snapshot and replay, {name}, CPU ms", figures, "≤", 0.35, "Node")


def memory() -> Rows:
    for name in ("plain", "coloured"):
        yield compared(f"Memory per full terminal, {name}, MiB", measures.memory(workload(name)), "≤", 0.33, "tmux")


def in_the_page() -> Rows:
    with page.shell_in_a_page() as shell:
        yield bounded("Chromium: key to echo, p95, ms", percentile(page.key_to_echo(shell), 95), 16)
        for name in ("plain", "coloured"):
            slowest = max(page.interrupt_to_prompt(shell, workload(name)))
            yield bounded(f"Chromium: Ctrl-C in a {name} flood, slowest of {page.INTERRUPTS}, ms", slowest, 250)


def ceilings() -> Rows:
    for name, (title, _, _) in THROUGHPUT.items():
        if name != "line_feeds":
            yield [title, *(f"{figure:.0f}" for figure in measures.ceilings(workload(name)))]


PARTS: dict[str, Callable[[], Rows]] = {
    "throughput": throughput,
    "echo": echo,
    "snapshot": snapshot,
    "memory": memory,
    "page": in_the_page,
    "ceilings": ceilings,
}


def main(chosen: list[str]) -> None:
    if not set(chosen) <= set(PARTS):
        sys.exit(__doc__)
    load = os.getloadavg()[0]
    rows: list[list[str]] = []
    limits: list[list[str]] = []
    with scratch_profile():
        for part in chosen or PARTS:
            print(f"Measuring {part} …", file=sys.stderr)
            (limits if part == "ceilings" else rows).extend(PARTS[part]())
    if rows:
        print_table(["Measure", "iCode", "tmux", "Node", "Target", "Result"], rows)
    if limits:
        print_table(["MB per CPU second", "Reading the PTY alone", "The emulator alone"], limits)
    print_machine()
    tmux, node = (subprocess.getoutput(command) for command in ("tmux -V", "node --version"))
    print(f"Load {load:.1f} at the start; {tmux}, Node {node}.")


if __name__ == "__main__":
    main(sys.argv[1:])
