"""A terminal's output: forwarded to viewers at once, and emulated afterwards in short slices."""

import logging
import math
import time
from collections import deque
from collections.abc import Callable
from typing import TypeVar

import trio
from attrs import asdict, evolve

from hostd.screen.emulator import Emulator, Reply, Status
from hostd.terminal.pacer import Pacer
from hostd.terminal.viewer import Viewer
from protocol.server import Emit
from protocol.terminal import Lagged, Output, Resized, ScreenText, Snapshot, TerminalItem

T = TypeVar("T")

MAX_BACKLOG = 256 * 1024  # the program is paused above this, for its own screen's sake and never for a viewer's
MIN_STEP, MAX_STEP = 256, 32 * 1024
FLOOD_READ = 2048  # a read of this size promises more, and emulating many at once costs less
GATHERING_SECONDS = 0.001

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
        self._fed = 0  # what the emulator was given, which may end inside the backlog's first item
        self._emulated = 0  # the same, except while the emulator is behind
        self._speed = 1e6  # bytes a second
        self._viewers: set[Viewer] = set()
        self._work = trio.lowlevel.ParkingLot()
        self._progress = trio.lowlevel.ParkingLot()

    @property
    def bracketed_paste(self) -> bool:
        return self._emulator.bracketed_paste

    @property
    def backlog(self) -> int:
        """How many bytes wait to be emulated."""
        return self._received - self._emulated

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
        pacer = Pacer.current()
        while True:
            if not self._busy:
                await self._work.park()
                if self.backlog >= FLOOD_READ:
                    await trio.sleep(GATHERING_SECONDS)
            self._emulate_for(await pacer.wait_for_turn())

    async def wait_for_room(self) -> None:
        if self.backlog > MAX_BACKLOG:
            await self._emulated_up_to(self._received - MAX_BACKLOG // 4 + 1)

    async def settle(self) -> None:
        """Returns once all output that had come before the call is on the screen."""
        await self._emulated_up_to(self._received)

    def catch_up(self, seconds: float = math.inf) -> bool:
        """Like `settle`, without letting anything else happen meanwhile. False if that takes too long."""
        deadline = time.perf_counter() + seconds
        while self._busy and time.perf_counter() < deadline:
            self._emulate(MAX_STEP, deadline)
        return not self._busy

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
        text, truncated = self._read(Emulator.text)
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

    @property
    def _busy(self) -> bool:
        return bool(self._backlog) or self._emulator.behind

    def _read(self, read: Callable[[Emulator], T]) -> T:
        """The emulator puts off drawing, so a fault can show only now."""
        try:
            return read(self._emulator)
        except Exception:
            self._reset()
            return read(self._emulator)

    def _reset(self) -> None:
        log.exception("the screen of %s failed and was reset", self._name)
        self._emulator, self._damaged, self._emulated = Emulator(*self.size), True, self._fed
        self._progress.unpark_all()

    def _snapshot(self) -> Snapshot:
        picture = asdict(self._read(Emulator.snapshot), recurse=False)
        picture["truncated"] |= self._damaged
        return Snapshot(*self._name, self._fed, **picture)

    def _join(self) -> Viewer:
        """A viewer of all that the screen does not show yet."""
        viewer = Viewer(self._fed)
        for item in self._backlog:
            if isinstance(item, Output) and (shown := self._fed - item.position) > 0:
                item = evolve(item, position=self._fed, data=item.data[shown:])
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

    def _emulate_for(self, seconds: float) -> None:
        """In steps that are sized by the last one's speed, and grow slowly: what comes next may be far slower.

        The emulator breaks off a step that overruns by a whole slice.
        """
        now = time.perf_counter()
        deadline = now + seconds
        while self._busy and deadline - now > seconds / 4:
            started, before = now, self._fed
            self._emulate(min(max(int(self._speed * (deadline - now)), MIN_STEP), MAX_STEP), deadline + seconds)
            now = time.perf_counter()
            if self._emulator.behind:
                self._speed = max(self._speed / 2, MIN_STEP / seconds)
            elif (done := self._fed - before) >= MIN_STEP:
                self._speed = min(done / max(now - started, 1e-6), 2 * self._speed)

    def _emulate(self, limit: int, deadline: float) -> None:
        emulator = self._emulator
        try:
            if not emulator.behind and isinstance(resized := self._backlog[0], Resized):
                self._backlog.popleft()
                emulator.resize(resized.columns, resized.rows)
            else:
                for effect in emulator.feed(b"" if emulator.behind else self._take_output(limit), deadline):
                    self._on_effect(effect)
        except Exception:
            self._reset()
        if not self._emulator.behind:
            self._emulated = self._fed
            self._progress.unpark_all()

    def _take_output(self, limit: int) -> bytes:
        parts, end = [], self._fed + limit
        while self._fed < end and self._backlog and isinstance(output := self._backlog[0], Output):
            parts.append(output.data[self._fed - output.position : end - output.position])
            self._fed += len(parts[-1])
            if self._fed == output.position + len(output.data):
                self._backlog.popleft()
        return b"".join(parts)
