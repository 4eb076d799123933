"""Every read and change of tasks. The database is their only state, and each change is one transaction."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import TypeVar, TypeVarTuple

from actors.store.store import Db, Store
from actors.tasks import table
from actors.tasks.races import Move
from actors.tasks.record import TaskRecord
from actors.toolkit.marks import Marks
from actors.toolkit.pulse import Pulse, emit_changes
from protocol.server import Emit

PAUSE_SECONDS = 0.05  # after each answer to a watcher, so that a burst of changes makes one more

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Book:
    def __init__(self, store: Store, changed: Pulse, marks: Marks) -> None:
        self.read = store.read
        self.marks = marks  # the tasks that their runners must look at
        self.revised = Pulse()
        self.revision = 0
        self._store = store
        self._changed = changed

    async def find(self, text: str) -> TaskRecord:
        return await self.read(table.find, text)

    async def write(self, change: Callable[[Db, *Arguments], T], *arguments: *Arguments) -> T:
        result = await self._store.write(change, *arguments)
        self.revision += 1
        self.revised.notify()
        self._changed.notify()
        return result

    async def apply(self, id: str, move: Move) -> TaskRecord:
        """The move is made on the task as it is by then."""
        task = await self.write(lambda db: table.apply(db, table.load(db, id), move))
        self.marks.add(id)
        return task

    async def load(self, id: str) -> TaskRecord:
        return await self.read(table.load, id)

    async def change(self, id: str, move: Move) -> TaskRecord:
        """For news, most of which changes nothing, and then costs no write."""
        task = await self.load(id)
        return task if move(task, datetime.now(UTC)) == task else await self.apply(id, move)

    async def until(self, id: str, reached: Callable[[TaskRecord], bool]) -> TaskRecord:
        while True:
            revised = self.revised.next()
            if reached(task := await self.read(table.load, id)):
                return task
            await revised.wait()

    async def follow(self, query: Callable[[Db], T], emit: Emit[T]) -> None:
        """Its result now, and whenever that changes."""
        await emit_changes(partial(self.read, query), emit, self.revised, pause=PAUSE_SECONDS)
