"""Opens the database file, or refuses it untouched."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import apsw

from actors.store.schema import APPLICATION_ID, MIGRATIONS
from hostd.machine.room import is_full
from protocol.errors import IcodeError, disk_full

HEADER = b"SQLite format 3\0"
# What each is set to, and what SQLite then reports.
PRAGMAS = {
    "busy_timeout": (5000, 5000),
    "journal_mode": ("WAL", "wal"),
    "foreign_keys": ("ON", 1),
    "synchronous": ("NORMAL", 1),
}


def explained(error: apsw.Error, path: Path) -> IcodeError:
    """SQLite calls a full disk an I/O error, unless it was writing a page."""
    if isinstance(error, apsw.FullError) or is_full(path.parent):
        return disk_full(f"The disk that holds {path.parent} is full, so the database cannot be written.")
    return _unusable(path, str(error))


@contextmanager
def in_transaction(db: apsw.Connection) -> Iterator[None]:
    try:
        with db:
            yield
    except apsw.SQLError as error:  # SQLite may have rolled back by itself, and apsw's failure to would hide why
        if isinstance(cause := error.__context__, apsw.FullError | apsw.IOError):
            raise cause from None
        raise


def open_for_writing(path: Path, migrations: Sequence[str] = MIGRATIONS) -> apsw.Connection:
    try:
        return _open_for_writing(path, migrations)
    except (apsw.FullError, apsw.IOError) as error:
        raise explained(error, path) from None


def _open_for_writing(path: Path, migrations: Sequence[str]) -> apsw.Connection:
    if not os.path.lexists(path):
        _create(path, migrations)
    open_for_reading(path, len(migrations)).close()
    db = apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READWRITE)
    try:
        db.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1)  # until it is known to be sound
        _check(db, path, len(migrations))
        db.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0)
        _configure(db, path)
        if db.pragma("user_version") < len(migrations):
            _back_up(db, path)
            _migrate(db, migrations)
    except BaseException:
        db.close()
        raise
    return db


def open_for_reading(path: Path, newest: int = len(MIGRATIONS)) -> apsw.Connection:
    try:
        with path.open("rb") as file:
            header = file.read(len(HEADER))
    except OSError as error:
        raise _unusable(path, str(error.strerror)) from None
    if header != HEADER:
        raise _corrupt(path, "it is not an SQLite file" if header else "the file is empty")
    db = apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY)
    try:
        db.set_busy_timeout(5000)
        _check(db, path, newest)
    except BaseException:
        db.close()
        raise
    return db


def _create(path: Path, migrations: Sequence[str]) -> None:
    """Under another name first, so that a crash leaves no empty file to be taken for a damaged one."""
    log = path.with_name(f"{path.name}-wal")
    if log.exists() and log.stat().st_size:
        raise _corrupt(path, f"the file is missing, but {log.name} is there")
    draft = path.with_name(f"{path.name}.new")
    for leftover in path.parent.glob(f"{draft.name}*"):
        leftover.unlink()
    draft.touch(0o600)
    with closing(apsw.Connection(str(draft))) as db:
        db.pragma("application_id", APPLICATION_ID)
        _migrate(db, migrations)
    draft.rename(path)


def _check(db: apsw.Connection, path: Path, newest: int) -> None:
    try:
        faults = [row[0] for row in db.execute("PRAGMA integrity_check(3)")]
        version, application = db.pragma("user_version"), db.pragma("application_id")
    except (apsw.CorruptError, apsw.NotADBError, apsw.SQLError, UnicodeDecodeError) as error:
        raise _corrupt(path, str(error)) from None
    except apsw.Error as error:
        raise explained(error, path) from None
    if faults != ["ok"]:
        raise _corrupt(path, f"its integrity check failed ({' '.join(str(faults[0]).split())[:200]})")
    if version > newest:
        raise IcodeError(
            "DB_TOO_NEW",
            f"The database {path} has schema {version}, from a newer iCode; this one knows up to {newest}.",
            "Upgrade iCode. The file was not changed.",
            path=str(path),
        )
    if application != APPLICATION_ID:
        raise _corrupt(path, "it is not a database of iCode")


def _configure(db: apsw.Connection, path: Path) -> None:
    for name, (value, expected) in PRAGMAS.items():
        db.execute(f"PRAGMA {name} = {value}").fetchall()
        if (found := db.pragma(name)) != expected:
            raise _unusable(path, f"its {name} stays {found} instead of {value}")


def _back_up(db: apsw.Connection, path: Path) -> None:
    backup = path.with_name(f"{path.name}.schema-{db.pragma('user_version')}.bak")
    backup.touch(0o600)
    with closing(apsw.Connection(str(backup))) as copy, copy.backup("main", db, "main") as copying:
        copying.step()


def _migrate(db: apsw.Connection, migrations: Sequence[str]) -> None:
    done = db.pragma("user_version")
    for version, script in enumerate(migrations[done:], start=done + 1):
        with in_transaction(db):
            db.execute(script).fetchall()
            db.execute(f"PRAGMA user_version = {version}")


def _corrupt(path: Path, why: str) -> IcodeError:
    return IcodeError(
        "DB_CORRUPT",
        f"The database {path} is damaged: {why}. It was not changed, and agents, worktrees and branches are unharmed.",
        "Move it aside together with its -wal and -shm files. Then put a backup in its place, or rebuild it with "
        "sqlite3's `.recover`, or start iCode with none and add your projects again.",
        path=str(path),
    )


def _unusable(path: Path, why: str) -> IcodeError:
    return IcodeError(
        "DB_UNUSABLE",
        f"The database {path} cannot be used: {why}.",
        "Check its permissions, and keep the profile on a local disk.",
        path=str(path),
    )
