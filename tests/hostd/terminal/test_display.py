"""A terminal's output between the PTY and its viewers, in one process."""

from contextlib import asynccontextmanager
from itertools import pairwise
from random import Random

import pytest
import trio
from trio.testing import wait_all_tasks_blocked

from hostd.screen.emulator import Reply
from hostd.terminal.display import MAX_BACKLOG, Display
from hostd.terminal.terminal import LAST_READ_SIZE, READ_SIZE, Terminal
from protocol.host import Spawn
from protocol.terminal import Output, Resized
from tests.hostd.screen.attaching import emulate
from tests.hostd.screen.programs import SIZE, program

SLOW = b"\x1b[2J" * 64  # each makes every row anew


@asynccontextmanager
async def emulating(size=SIZE, on_effect=lambda _: None):
    display = Display("s", 1, size, on_effect)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(display.emulate)
        yield display
        nursery.cancel_scope.cancel()


def watch(nursery, display):
    items = []

    async def emit(item):
        items.append(item)

    nursery.start_soon(display.show, emit)
    return items


async def test_a_viewer_who_joins_between_any_two_slices_ends_with_the_same_screen():
    for seed in range(10):
        random = Random(seed)
        steps = [step for _ in range(30) for step in (SLOW, *program(random, "screens and regions"))]
        async with emulating() as display, trio.open_nursery() as nursery:
            viewers = []
            for step in steps:
                display.add_output(step)
                if random.random() < 0.02:
                    viewers.append(watch(nursery, display))
                    await trio.sleep(random.choice([0, 0.002]))
            display.end()
        expected = emulate(SIZE, *steps)[0].text()[0]
        assert (await display.text()).text == expected
        for snapshot, *output in viewers:
            assert b"".join(item.data for item in output) == b"".join(steps)[snapshot.position :]
            late = emulate(SIZE, snapshot.data, *(item.data for item in output))[0]
            assert late.text()[0].split() == expected.split()


async def test_output_is_forwarded_before_it_is_emulated_and_resizes_keep_their_place():
    effects = []
    display = Display("s", 1, (10, 3), effects.append)
    async with trio.open_nursery() as nursery:
        items = watch(nursery, display)
        await wait_all_tasks_blocked()
        display.add_output(ask := b"\x1b[99C\x1b[6n")
        display.resize(20, 3)
        display.add_output(ask)
        await wait_all_tasks_blocked()
        assert items[1:] == [Output("s", 1, 0, ask), Resized("s", 1, 20, 3), Output("s", 1, len(ask), ask)]
        assert effects == []
        display.end()
    assert effects == [Reply(b"\x1b[1;10R"), Reply(b"\x1b[1;20R")]


async def test_a_screen_that_is_slow_to_emulate_does_not_hold_up_another():
    async with emulating((1000, 500)) as slow, emulating() as other:
        slow.add_output(b"log\r\n" * 40_000)  # so that it expects to be fast
        await slow.settle()
        slow.add_output(SLOW * 100)
        await trio.sleep(0.01)
        other.add_output(b"hello")
        assert (await other.text()).text == "hello"
        assert slow.backlog > 90 * len(SLOW)


@pytest.mark.parametrize("method", ["feed", "text"])
async def test_a_fault_of_the_emulator_costs_only_that_screen(monkeypatch, caplog, method):
    def fail_once(*_):
        monkeypatch.undo()
        raise ZeroDivisionError

    async with emulating() as display, emulating() as other:
        for each in (display, other):
            each.add_output(b"before ")
            await each.settle()
        if method == "feed":
            monkeypatch.setattr("hostd.screen.emulator.LogLines.feed", fail_once)
        else:
            monkeypatch.setattr("hostd.screen.emulator.transcribe", fail_once)
        display.add_output(b"lost ")
        await display.text()
        for each in (display, other):
            each.add_output(b"after")
        texts = [await each.text() for each in (display, other)]
    assert [(each.text, each.truncated) for each in texts] == [("after", True), ("before after", False)]
    assert "ZeroDivisionError" in caplog.text


class EndlessPty:
    """Always has more. It notes the backlog at each read."""

    pid, started_at = 0, 0.0

    def __init__(self):
        self.backlogs = []
        self.terminal = Terminal(Spawn("s", ("yes",), "/", {}), 1, self)
        self.enough = trio.Event()

    def read(self, limit):
        self.backlogs.append(self.terminal.display.backlog)
        if len(self.backlogs) == 20:
            self.enough.set()
        return b"\x1b[Hx" * (limit // 4)

    async def wait_readable(self):
        await trio.lowlevel.checkpoint()

    async def wait(self):
        await self.enough.wait()
        for columns in range(2, 50):
            self.terminal.resize(columns, 5)
        return 0

    def resize(self, columns, rows):
        pass

    def close(self):
        pass


async def test_a_flood_is_paused_at_the_limit_and_resumed_below_a_quarter_of_it():
    pty = EndlessPty()
    await pty.terminal.run()
    flood = pty.backlogs[:20]
    resumed = [after for before, after in pairwise(flood) if before + READ_SIZE > MAX_BACKLOG]
    assert resumed and max(resumed) < MAX_BACKLOG / 4
    assert max(pty.backlogs) + LAST_READ_SIZE < 2**20
