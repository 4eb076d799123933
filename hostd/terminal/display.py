"""A terminal's output: forwarded to viewers at once, and emulated afterwards in short slices."""

import logging
import time
from collections import deque
from collections.abc import Callable

import trio
from attrs import asdict, evolve

from hostd.screen.emulator import Emulator, Reply, Status
from hostd.terminal.viewer import Viewer
from protocol.server import Emit
from protocol.terminal import Lagged, Output, Resized, ScreenText, Snapshot, TerminalItem

MAX_BACKLOG = 64 * 1024  # the program is paused above this, for its own screen's sake and never for a viewer's
SLICE_SECONDS = 0.0002  # short enough that one session's flood does not delay another's echo
MIN_SLICE = 256

log = logging.getLogger(__name__)


class Display:
    def __init__(
        self, session: str, incarnation: int, size: tuple[int, int], on_effect: Callable[[Reply | Status], None]
    ) -> None:
        self.size = size
        self._name = session, incarnation
        self._on_effect = on_effect
        self._emulator = Emulator(*size)
        self._damaged = False
        self._ended = False
        self._backlog: deque[Output | Resized] = deque()
        self._received = 0
        self._emulated = 0
        self._viewers: set[Viewer] = set()
        self._work = trio.lowlevel.ParkingLot()
        self._progress = trio.lowlevel.ParkingLot()

    @property
    def bracketed_paste(self) -> bool:
        return self._emulator.bracketed_paste

    def add_output(self, data: bytes) -> None:
        self._add(Output(*self._name, self._received, data))
        self._received += len(data)

    def resize(self, columns: int, rows: int) -> None:
        self.size = columns, rows
        self._add(Resized(*self._name, columns, rows))

    def end(self) -> None:
        self.catch_up()
        self._ended = True
        for viewer in self._viewers:
            viewer.end()

    async def emulate(self) -> None:
        """Works off the backlog for ever."""
        step = 4 * MIN_SLICE
        while True:
            if not self._backlog:
                await self._work.park()
            started, before = time.perf_counter(), self._emulated
            self._emulate(step)
            if self._emulated - before == step:
                fitting = step * SLICE_SECONDS / max(time.perf_counter() - started, 1e-6)
                step = max(MIN_SLICE, min(int(fitting), 2 * step, MAX_BACKLOG))
            await trio.lowlevel.checkpoint()

    async def wait_for_room(self) -> None:
        if self._received - self._emulated > MAX_BACKLOG:
            await self._emulated_up_to(self._received - MAX_BACKLOG // 4)

    async def settle(self) -> None:
        """Returns once all output that had come before the call is on the screen."""
        await self._emulated_up_to(self._received)

    def catch_up(self) -> None:
        """Like `settle`, without letting anything else happen meanwhile."""
        while self._backlog:
            self._emulate(MAX_BACKLOG)

    @property
    def position(self) -> int:
        return self._received

    async def output_after(self, position: int) -> None:
        await self._emulated_up_to(position + 1)

    async def snapshot(self) -> Snapshot:
        await self.settle()
        return self._snapshot()

    async def text(self) -> ScreenText:
        await self.settle()
        text, truncated = self._emulator.text()
        return ScreenText(*self._name, text, truncated or self._damaged)

    async def show(self, emit: Emit[TerminalItem]) -> None:
        """Feeds one viewer, at its own pace, until the output has ended."""
        viewer: Viewer | None = None
        while viewer is None or viewer.lagged:
            await self.settle()
            snapshot = self._snapshot()
            skipped = viewer and Lagged(*self._name, viewer.position, snapshot.position)
            viewer = self._join()
            try:
                for item in (skipped, snapshot):
                    if item:
                        await emit(item)
                while news := await viewer.take():
                    await emit(news)
            finally:
                self._viewers.remove(viewer)

    def _snapshot(self) -> Snapshot:
        picture = asdict(self._emulator.snapshot(), recurse=False)
        picture["truncated"] |= self._damaged
        return Snapshot(*self._name, self._emulated, **picture)

    def _join(self) -> Viewer:
        """A viewer of all that the screen does not show yet."""
        viewer = Viewer(self._emulated)
        for item in self._backlog:
            viewer.add(item)
        if self._ended:
            viewer.end()
        self._viewers.add(viewer)
        return viewer

    def _add(self, item: Output | Resized) -> None:
        for viewer in self._viewers:
            viewer.add(item)
        self._backlog.append(item)
        self._work.unpark()

    async def _emulated_up_to(self, position: int) -> None:
        while self._emulated < position or (self._backlog and isinstance(self._backlog[0], Resized)):
            await self._progress.park()

    def _emulate(self, limit: int) -> None:
        if not self._backlog:
            return
        item = self._backlog.popleft()
        try:
            if isinstance(item, Resized):
                self._emulator.resize(item.columns, item.rows)
            else:
                self._feed(item, limit)
        except Exception:
            log.exception("the screen of %s failed and was reset", self._name)
            self._emulator, self._damaged = Emulator(*self.size), True
        self._progress.unpark_all()

    def _feed(self, output: Output, limit: int) -> None:
        data, rest = output.data[:limit], output.data[limit:]
        self._emulated += len(data)
        if rest:
            self._backlog.appendleft(evolve(output, position=self._emulated, data=rest))
        for effect in self._emulator.feed(data):
            self._on_effect(effect)
