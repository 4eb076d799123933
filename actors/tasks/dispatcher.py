"""The one actor that hands out slots, resumes tasks after a limit, and archives old history."""

from datetime import UTC, datetime, timedelta

import trio
from attrs import evolve

from actors.settings.file import SettingsFile
from actors.targets.service import Targets
from actors.tasks import queue
from actors.tasks.book import Book
from actors.toolkit.pulse import Pulse

LONGEST_WAIT = 60  # the event loop's clock stands still while a laptop sleeps, and a settings file announces no edit
PAUSE_SECONDS = 0.02  # so that a burst of changes makes one more look


class Dispatcher:
    def __init__(self, book: Book, settings: SettingsFile, targets: Targets, changed: Pulse) -> None:
        self._book = book
        self._settings = settings
        self._targets = targets
        self._changed = changed

    async def run(self) -> None:
        while True:
            changed = self._changed.next()
            terms = evolve(await read_terms(self._settings), cut_off=self._targets.cut_off)
            due = await self._book.read(queue.next_step_at, terms)
            wait = (due - datetime.now(UTC)).total_seconds() if due else LONGEST_WAIT
            if wait <= 0:
                self._book.marks.add(*await self._book.write(queue.step, terms))
            await trio.sleep(PAUSE_SECONDS)
            with trio.move_on_after(max(min(wait, LONGEST_WAIT), 0)):
                await changed.wait()


async def read_terms(settings: SettingsFile) -> queue.Terms:
    current = await settings.current()
    stagger = timedelta(seconds=current.get("tasks.resume_stagger"))
    return queue.Terms(current.get("tasks.slots"), current.get("tasks.resume_after_limit"), stagger)
