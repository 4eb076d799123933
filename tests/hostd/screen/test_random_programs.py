"""Seeded random output, in random reads, with an attach at a random byte."""

from random import Random

import pytest

from hostd.screen.emulator import Emulator
from tests.hostd.screen.attaching import emulate, late_and_early_views, split
from tests.hostd.screen.programs import KINDS, SIZE, program
from tools.benchmarks.terminal.workloads import Writer, generate

PROGRAMS = 100
RESIZED = ["resized logs", "resized editing"]


def in_random_reads(random, steps):
    reads, output = [], b""
    for step in steps:
        if isinstance(step, tuple):
            reads += *split(random, output), step
            output = b""
        else:
            output += step
    return reads + split(random, output)


def differences(oracle, kind, count):
    """The late and the early view of each program where they differ, by seed."""
    views = {}
    for seed in range(count):
        random = Random(f"{kind} {seed}")
        reads = in_random_reads(random, program(random, kind))
        cut = random.choice([len(reads), random.randint(0, len(reads))])
        late, early = late_and_early_views(oracle, SIZE, reads[:cut], reads[cut:])
        if late != early:
            views[seed] = late, early
    return views


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in RESIZED])
def test_attaching_anywhere_changes_nothing(oracle, kind):
    assert differences(oracle, kind, PROGRAMS) == {}


@pytest.mark.parametrize("kind", RESIZED)
def test_attaching_after_resizes_is_exact_99_times_in_100(oracle, kind):
    """docs/terminal.md lists what can differ."""
    assert len(differences(oracle, kind, 200)) <= 2


def test_queries_get_the_answers_of_xterm_js(oracle):
    for seed in range(PROGRAMS):
        random = Random(seed)
        steps = program(random, "every control")
        effects = emulate(SIZE, *in_random_reads(random, steps))[1]
        assert [reply.data for reply in effects] == oracle.replies(SIZE, *steps), seed


@pytest.mark.parametrize("kind", ["logs", "screens and regions"])
def test_neither_the_reads_nor_being_watched_change_the_result(kind):
    for seed in range(30):
        random = Random(seed)
        output = b"".join(program(random, kind))
        whole, watched = emulate(SIZE, output)[0], emulate(SIZE)[0]
        for read in split(random, output, (1, 9, 200)):
            watched.feed(read)
            if random.random() < 0.2:
                watched.snapshot()
        assert watched.text() == whole.text(), seed
        assert watched.snapshot().cursor == whole.snapshot().cursor, seed


def test_a_snapshot_without_its_scrollback_still_rebuilds_the_rest(oracle):
    for seed in range(PROGRAMS):
        picture = emulate(SIZE, *program(Random(seed), "screens and regions"))[0].snapshot()
        start, end = picture.scrollback
        whole, sketch = (oracle.state(SIZE, data) for data in (picture.data, picture.data[:start] + picture.data[end:]))
        top, *others = whole["primary"][-SIZE[1] :]
        assert sketch == whole | {"primary": [top.removeprefix("↪"), *others]}, seed


def test_a_deadline_changes_neither_a_snapshot_nor_the_answers(oracle):
    for seed in range(PROGRAMS):
        random = Random(seed)
        output = b"".join(program(random, random.choice(["every control", "screens and regions"])))
        hurried, effects = Emulator(*SIZE), []
        for read in split(random, output):
            effects += hurried.feed(read, deadline=0)
        assert oracle.state(SIZE, hurried.snapshot().data) == oracle.state(SIZE, output), seed
        while hurried.behind:
            effects += hurried.feed(b"", deadline=0)
        assert effects == emulate(SIZE, output)[1], seed


@pytest.mark.parametrize("workload", ["plain", "coloured", "cjk", "grep", "full_screen", "inline", "cells"])
def test_the_benchmarks_workloads_come_back_exactly(oracle, workload):
    random, output = Random(0), generate(getattr(Writer, workload), 150_000)
    cut = random.randrange(len(output) - 3000, len(output))
    late, early = late_and_early_views(oracle, (120, 40), split(random, output[:cut]), [output[cut:]])
    assert late == early
