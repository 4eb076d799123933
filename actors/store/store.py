"""The core's one connection to the database. Each transaction is a plain function, run whole in a thread."""

from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple

import apsw
import trio

from actors.store.opening import open_for_writing
from actors.toolkit.pulse import Pulse
from protocol.errors import IcodeError

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
Db = apsw.Connection


class Store:
    def __init__(self, db: Db) -> None:
        self.written = Pulse()
        self._db = db
        self._turn = trio.CapacityLimiter(1)

    async def read(self, query: Callable[[Db, *Arguments], T], *arguments: *Arguments) -> T:
        def transaction() -> T:
            with self._db:
                result = query(self._db, *arguments)
            return result  # noqa: RET504 (to mypy, the block might swallow an exception)

        try:
            return await trio.to_thread.run_sync(transaction, limiter=self._turn)
        except UnicodeEncodeError:
            raise IcodeError("BAD_TEXT", "A name or path is not valid UTF-8.", "Rename it.") from None
        except (apsw.FullError, apsw.IOError, apsw.BusyError, apsw.ReadOnlyError) as error:
            raise IcodeError(
                "DB_UNUSABLE", f"The database cannot be used: {error}.", "Free some disk space, or close what locks it."
            ) from None

    async def write(self, change: Callable[[Db, *Arguments], T], *arguments: *Arguments) -> T:
        """All of the change, its events included, or none of it."""
        result = await self.read(change, *arguments)
        self.written.notify()
        return result


@asynccontextmanager
async def open_store(path: Path) -> AsyncIterator[Store]:
    db = await trio.to_thread.run_sync(open_for_writing, path)
    try:
        yield Store(db)
    finally:
        db.set_busy_timeout(100)  # a reader that stays must not hold up the stop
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
