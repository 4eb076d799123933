"""The core's one connection to the database. Each transaction is a plain function, run whole in a thread."""

import logging
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple

import apsw
import trio

from actors.store.opening import explained, in_transaction, open_for_writing
from actors.toolkit.pulse import Pulse
from protocol.errors import DiskFull, IcodeError

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
Db = apsw.Connection

log = logging.getLogger(__name__)


class Store:
    def __init__(self, db: Db) -> None:
        self.written = Pulse()
        self._db = db
        self._path = Path(db.filename)
        self._turn = trio.CapacityLimiter(1)
        self._owed: deque[Callable[[Db], object]] = deque()  # conclusions that wait for room
        self._owing = Pulse()
        self._writing = trio.StrictFIFOLock()

    async def read(self, query: Callable[[Db, *Arguments], T], *arguments: *Arguments) -> T:
        return await self._transact("DEFERRED", query, *arguments)

    async def write(self, change: Callable[[Db, *Arguments], T], *arguments: *Arguments) -> T:
        """All of the change, its events included, or none of it."""
        async with self._writing:
            await self._pay()
            result = await self._change(change, *arguments)
        self.written.notify()
        return result

    async def conclude(self, change: Callable[[Db, *Arguments], object], *arguments: *Arguments) -> None:
        """Records what has happened already, which a full disk cannot refuse. It then goes before the next write."""
        async with self._writing:
            try:
                await self._pay()
                await self._change(change, *arguments)
            except DiskFull:
                self._owed.append(lambda db: change(db, *arguments))
                self._owing.notify()
        self.written.notify()

    async def catch_up(self) -> None:
        """An actor, for when no next write comes."""
        while True:
            owing = self._owing.next()
            await self.write(lambda _: None)
            await owing.wait()

    async def _change(self, change: Callable[[Db, *Arguments], T], *arguments: *Arguments) -> T:
        """It locks first: once a transaction has read, SQLite no longer waits for another program's write to end."""
        return await self._transact("IMMEDIATE", change, *arguments)

    async def _transact(self, mode: str, query: Callable[[Db, *Arguments], T], *arguments: *Arguments) -> T:
        def transaction() -> T:
            self._db.transaction_mode = mode
            with in_transaction(self._db):
                result = query(self._db, *arguments)
            return result  # noqa: RET504 (to mypy, the block might swallow an exception)

        try:
            return await trio.to_thread.run_sync(transaction, limiter=self._turn)
        except UnicodeEncodeError:
            raise IcodeError("BAD_TEXT", "A name or path is not valid UTF-8.", "Rename it.") from None
        except apsw.BusyError as error:
            raise IcodeError("DB_UNUSABLE", f"The database cannot be used: {error}.", "Close what locks it.") from None
        except (apsw.FullError, apsw.IOError, apsw.ReadOnlyError) as error:
            raise explained(error, self._path) from None

    async def _pay(self) -> None:
        while self._owed:
            with trio.CancelScope(shield=True):
                try:
                    await self._change(self._owed[0])
                except Exception as error:
                    if isinstance(error, IcodeError) and error.code in ("DISK_FULL", "DB_UNUSABLE"):
                        raise
                    # The fault is its own, so it would hold up every later write for ever.
                    log.exception("a write that had waited for room was dropped")
                self._owed.popleft()


@asynccontextmanager
async def open_store(path: Path) -> AsyncIterator[Store]:
    db = await trio.to_thread.run_sync(open_for_writing, path)
    try:
        yield Store(db)
    finally:
        db.set_busy_timeout(100)  # a reader that stays must not hold up the stop
        with suppress(apsw.FullError, apsw.IOError):  # the log then stays, as after a crash
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        db.close()


def rows(db: Db, sql: str, *bindings: str | int) -> Iterator[dict[str, Any]]:
    cursor = db.execute(sql, bindings)
    for row in cursor:
        yield {name: value for (name, _), value in zip(cursor.get_description(), row, strict=True)}


def upsert(db: Db, table: str, row: Mapping[str, Any]) -> None:
    """`table` and the keys of `row` are names from our own code."""
    db.execute(
        f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) "
        f"ON CONFLICT (id) DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in row)}",
        tuple(row.values()),
    )
