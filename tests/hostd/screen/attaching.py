"""The promise that these tests share: a viewer who attaches late sees what one who watched all along sees."""

from itertools import groupby

from hostd.screen.emulator import Emulator


def emulate(size, *steps):
    """An emulator after the steps, and their effects. A step is output, or a new size."""
    emulator, effects = Emulator(*size), []
    for step in steps:
        if isinstance(step, tuple):
            emulator.resize(*step)
        else:
            effects += emulator.feed(step.encode() if isinstance(step, str) else step)
    return emulator, effects


def late_and_early_views(oracle, size, before, after=()):
    """xterm.js's state from a snapshot of `before` and then `after`, and its state from all of both."""
    picture = emulate(size, *before)[0].snapshot()
    late = oracle.state((picture.columns, picture.rows), *_joined([picture.data, *after]))
    return late, oracle.state(size, *_joined([*before, *after]))


def split(random, data, sizes=(1, 3, 40, 700, 20_000)):
    """The data in reads of random size."""
    reads, start = [], 0
    while start < len(data):
        end = start + random.choice(sizes)
        reads.append(data[start:end])
        start = end
    return reads


def _joined(steps):
    """xterm.js loses a character that is split after a byte 0x80, so it gets output in one piece."""
    for is_size, group in groupby(steps, lambda step: isinstance(step, tuple)):
        if is_size:
            yield from group
        else:
            yield b"".join(step.encode() if isinstance(step, str) else step for step in group)
