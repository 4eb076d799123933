"""Answers for the dashboard. It does nothing while nobody asks."""

import time
from datetime import UTC, datetime
from functools import partial
from zoneinfo import ZoneInfo

import trio

from actors.metrics.ledger import Ledger
from actors.metrics.stuck import find_stuck
from actors.metrics.summary import Periods, summarise
from actors.projects import table as project_table
from actors.store.store import Store
from actors.toolkit.pulse import emit_changes
from protocol.errors import IcodeError
from protocol.metrics import MAX_DAYS, GetMetrics, Metrics, Range, WatchMetrics
from protocol.server import Emit

PAUSE_SECONDS = 1  # after each answer to a watcher: working agents write all the time
CHECK_SECONDS = 60  # neither midnight nor a task that gets stuck is an event


class Dashboard:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._ledger = Ledger()
        self._turn = trio.Lock()  # threads use the ledger

    async def get(self, request: GetMetrics) -> Metrics:
        return await self._measure(request.range)

    async def watch(self, request: WatchMetrics, emit: Emit[Metrics]) -> None:
        measure = partial(self._measure, request.range)
        await emit_changes(measure, emit, self._store.written, pause=PAUSE_SECONDS, unprompted=CHECK_SECONDS)

    async def _measure(self, wanted: Range) -> Metrics:
        if not (1 <= wanted.days <= MAX_DAYS and 1 <= wanted.step <= MAX_DAYS):
            raise IcodeError("BAD_VALUE", f"A range, and each of its periods, has from 1 to {MAX_DAYS} days.")
        zone = _zone(wanted.zone)
        async with self._turn:
            while await self._store.read(self._ledger.read_page):
                pass
            now = datetime.now(UTC)
            stuck = await self._store.read(find_stuck, now)
            projects = await self._store.read(project_table.load_ever_managed)
            return await trio.to_thread.run_sync(summarise, self._ledger, projects, stuck, Periods(wanted, now, zone))


def _zone(name: str | None) -> ZoneInfo | None:
    if name is None:
        if hasattr(time, "tzset"):
            time.tzset()  # a laptop travels
        return None
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise IcodeError("BAD_VALUE", f"There is no time zone {name[:100]!r}.", "Name one like Europe/Paris.") from None
