"""The actor that runs schedules when they are due. All its state is in the database."""

from datetime import UTC, datetime

import trio

from actors.schedules import table
from actors.schedules.table import ScheduleRecord
from actors.tasks.book import Book
from actors.tasks.record import TaskRecord
from actors.tasks.service import Tasks
from actors.toolkit.pulse import Pulse
from protocol.errors import IcodeError

LONGEST_WAIT = 30  # the event loop's clock stands still while a laptop sleeps, and knows nothing of a clock being set


class Scheduler:
    def __init__(self, book: Book, tasks: Tasks) -> None:
        self.edited = Pulse()
        self._book = book
        self._tasks = tasks

    async def run(self) -> None:
        while True:
            edited = self.edited.next()
            waits = [await self._tend(record) for record in await self._book.read(table.load_all)]
            with trio.move_on_after(min([LONGEST_WAIT, *waits])):
                await edited.wait()

    async def draft(self, record: ScheduleRecord) -> TaskRecord:
        return await self._tasks.draft(record.task, "schedule", record.id)

    async def _tend(self, record: ScheduleRecord) -> float:
        """The seconds until it is worth another look."""
        now = datetime.now(UTC)
        if (due := table.next_look(record, now)) is None or due > now:
            return (due - now).total_seconds() if due else LONGEST_WAIT
        try:
            task: TaskRecord | str = await self.draft(record)
        except IcodeError as error:  # such as a harness that has left the settings
            task = str(error)
        await self._book.write(table.keep_time, record, task, now)
        return 0
