"""How news comes up the layers: "something changed", with no queue. Any number of changes coalesce into one."""

import math
from collections.abc import Awaitable, Callable
from typing import TypeVar

import trio

from actors.toolkit.mailbox import first_of
from protocol.server import Emit

T = TypeVar("T")


class Pulse:
    def __init__(self) -> None:
        self._next = trio.Event()

    def notify(self) -> None:
        self._next.set()
        self._next = trio.Event()

    def next(self) -> trio.Event:
        """Take this before reading the state, so that no change in between is missed."""
        return self._next


async def emit_changes(
    read: Callable[[], Awaitable[T]], emit: Emit[T], *pulses: Pulse, pause: float = 0, unprompted: float = math.inf
) -> None:
    """What `read` gives now, and whenever that differs: it is read at each pulse, and after `unprompted` seconds.

    The `pause` after each reading makes one of a burst of changes.
    """
    sent = None
    while True:
        changes = [pulse.next().wait for pulse in pulses]
        if (found := await read()) != sent:
            await emit(sent := found)
        await trio.sleep(pause)
        with trio.move_on_after(unprompted):
            await first_of(*changes)
