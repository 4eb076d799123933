"""The numbered facts about one incarnation that the core has not yet recorded."""

import time
from collections import deque
from collections.abc import Iterable

import trio

from protocol.host import Entry, JournalPage

MAX_ENTRIES = 5000
MAX_CHARACTERS = 2_000_000
PAGE_CHARACTERS = 250_000  # stays inside a frame even if JSON escapes every one


class Journal:
    """Each incarnation has its own, so a talkative agent cannot push out another's facts. The newest always stay."""

    def __init__(self) -> None:
        self.position = 0
        self._entries: deque[Entry] = deque()
        self._characters = 0
        self._readers = trio.lowlevel.ParkingLot()

    def add(self, kind: str, text: str, at: float | None = None) -> None:
        now = time.time()
        age = 0.0 if at is None else max(now - at, 0.0)
        self.position += 1
        self._entries.append(Entry(self.position, kind, text, now - age, time.monotonic() - age))
        self._characters += len(text)
        while len(self._entries) > MAX_ENTRIES or self._characters > MAX_CHARACTERS:
            self._drop_oldest()
        self._readers.unpark_all()

    async def read(self, after: int, *, wait: bool) -> JournalPage:
        while self._entries and self._entries[0].number <= after:
            self._drop_oldest()
        while wait and not self._entries and after >= self.position:
            await self._readers.park()
        return page_of(self._entries, after, self.position)

    def unread(self) -> list[Entry]:
        return list(self._entries)

    def _drop_oldest(self) -> None:
        self._characters -= len(self._entries.popleft().text)


def page_of(entries: Iterable[Entry], after: int, position: int) -> JournalPage:
    """Entries are gone after an overflow, and also for a core whose database was restored from a backup."""
    page, characters = [], 0
    for entry in (entry for entry in entries if entry.number > after):
        page.append(entry)
        if (characters := characters + len(entry.text)) > PAGE_CHARACTERS:
            break
    if not page and after < position:
        return JournalPage([Entry(position, "gap", "", time.time(), time.monotonic())], lost=True)
    return JournalPage(page, lost=bool(page) and page[0].number > after + 1)
