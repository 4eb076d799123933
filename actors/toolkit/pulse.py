"""How news comes up the layers: "something changed", with no queue. Any number of changes coalesce into one."""

import trio


class Pulse:
    def __init__(self) -> None:
        self._next = trio.Event()

    def notify(self) -> None:
        self._next.set()
        self._next = trio.Event()

    def next(self) -> trio.Event:
        """Take this before reading the state, so that no change in between is missed."""
        return self._next
