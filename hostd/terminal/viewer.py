"""What waits to be sent to one viewer."""

from collections import deque

import trio
from attrs import evolve

from protocol.terminal import Output, Resized

MAX_QUEUED = 1024 * 1024
MAX_BATCH = 64 * 1024
ITEM_COST = 64  # so that countless tiny items are bounded too


class Viewer:
    """Adding never waits: past the bound the viewer has lagged, and all that it has not been sent is dropped."""

    def __init__(self, position: int) -> None:
        self.position = position  # of the next output to be taken
        self.lagged = False
        self._ended = False
        self._items: deque[Output | Resized] = deque()
        self._queued = 0
        self._sender = trio.lowlevel.ParkingLot()

    def add(self, item: Output | Resized) -> None:
        if self.lagged:
            return
        self._items.append(item)
        self._queued += _cost(item)
        if self._queued > MAX_QUEUED:
            self.lagged = True
            self._items.clear()
        self._sender.unpark()

    def end(self) -> None:
        self._ended = True
        self._sender.unpark()

    async def take(self) -> Output | Resized | None:
        """The next item, with adjacent output joined; None once it has lagged or all is sent."""
        while not (self._items or self.lagged or self._ended):
            await self._sender.park()
        if not self._items:
            return None
        item = self._pop()
        if isinstance(item, Resized):
            return item
        data = bytearray(item.data)
        while len(data) < MAX_BATCH and self._items and isinstance(following := self._items[0], Output):
            data += following.data
            self._pop()
        self.position = item.position + len(data)
        return evolve(item, data=bytes(data))

    def _pop(self) -> Output | Resized:
        item = self._items.popleft()
        self._queued -= _cost(item)
        return item


def _cost(item: Output | Resized) -> int:
    return max(ITEM_COST, len(item.data) if isinstance(item, Output) else 0)
