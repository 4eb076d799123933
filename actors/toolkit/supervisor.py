"""Keeps actors running."""

import logging
from collections import deque
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime

import trio

from protocol.connection import sole_error
from protocol.errors import DiskFull
from protocol.system import Crash

ROOM_SECONDS = 1.0

log = logging.getLogger(__name__)


class Backoff:
    """Pauses that double, and start over after a calm as long as the longest."""

    def __init__(self, shortest: float = 0.1, longest: float = 60.0) -> None:
        self._shortest, self._longest = shortest, longest
        self._pause = shortest
        self._calm_since = 0.0

    async def wait(self, after: BaseException | None = None) -> None:
        """Room on a disk announces itself to nobody, and whoever has made some expects the work to go on."""
        if isinstance(after, DiskFull):
            return await trio.sleep(ROOM_SECONDS)
        if trio.current_time() - self._calm_since > self._longest:
            self._pause = self._shortest
        pause, self._pause = self._pause, min(2 * self._pause, self._longest)
        self._calm_since = trio.current_time() + pause
        return await trio.sleep(pause)


class Supervisor:
    def __init__(self, nursery: trio.Nursery) -> None:
        self.crashes: deque[Crash] = deque(maxlen=50)
        self._nursery = nursery

    def start(self, name: str, actor: Callable[[], Awaitable[None]]) -> None:
        """Runs `actor` until it returns. A crash restarts it, and harms no other. So does a full disk, quietly."""
        self._nursery.start_soon(self._keep_running, name, actor, name=name)

    async def _keep_running(self, name: str, actor: Callable[[], Awaitable[None]]) -> None:
        backoff = Backoff()
        while True:
            try:
                with sole_error():
                    return await actor()
            except DiskFull as error:
                await backoff.wait(error)
            except Exception as error:
                log.exception("%s crashed and will be restarted", name)
                self.crashes.append(Crash(name, repr(error), datetime.now(UTC)))
                await backoff.wait()
