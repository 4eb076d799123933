import shutil
from contextlib import closing

import apsw
import pytest

from actors.store.opening import open_for_writing
from actors.store.schema import MIGRATIONS
from actors.store.store import open_store, rows
from protocol.errors import DiskFull, IcodeError

INSERT = "INSERT INTO events (at, kind, details) VALUES ('now', ?, '{}')"


@pytest.fixture
def path(tmp_path):
    with closing(open_for_writing(tmp_path / "icode.sqlite")) as db, db:
        db.executemany(INSERT, [(f"kind {number}" * 20,) for number in range(500)])
    return tmp_path / "icode.sqlite"


def run(path, sql):
    with closing(apsw.Connection(str(path))) as db:
        return db.execute(sql).fetchall()


def overwrite_a_page(path):
    with path.open("r+b") as file:
        file.seek(-8192, 2)
        file.write(b"\xff" * 4096)


DAMAGE = {
    "empty": (lambda path: path.write_bytes(b""), "DB_CORRUPT"),
    "text": (lambda path: path.write_text("not a database"), "DB_CORRUPT"),
    "cut short": (lambda path: path.write_bytes(path.read_bytes()[:-5000]), "DB_CORRUPT"),
    "only a header": (lambda path: path.write_bytes(path.read_bytes()[:16]), "DB_CORRUPT"),
    "a page overwritten": (overwrite_a_page, "DB_CORRUPT"),
    "another program's": (lambda path: run(path, "PRAGMA application_id = 7"), "DB_CORRUPT"),
    "newer": (lambda path: run(path, f"PRAGMA user_version = {len(MIGRATIONS) + 1}"), "DB_TOO_NEW"),
}


@pytest.mark.parametrize(("damage", "code"), DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_or_newer_file_is_refused_untouched(path, damage, code):
    damage(path)
    before = path.read_bytes(), path.stat().st_ino, path.stat().st_mtime_ns
    with pytest.raises(IcodeError) as caught:
        open_for_writing(path)
    assert caught.value.code == code
    assert str(path) in caught.value.message
    assert (path.read_bytes(), path.stat().st_ino, path.stat().st_mtime_ns) == before
    assert {each.name for each in path.parent.iterdir()} <= {path.name, f"{path.name}-wal", f"{path.name}-shm"}


def test_the_command_line_gives_the_recovery_steps(sandbox):
    sandbox.profile.home.mkdir(mode=0o700)
    sandbox.profile.database.write_text("not a database")
    error = sandbox.refusal("status")
    assert error["code"] == "DB_CORRUPT"
    assert "-wal" in error["remedy"]
    assert sandbox.profile.database.read_text() == "not a database"


def test_a_copy_of_a_running_database_needs_its_log_and_the_log_needs_the_file(path, tmp_path):
    copy = tmp_path / "copy"
    with closing(open_for_writing(path)) as db:
        db.execute(INSERT, ("latest",))
        shutil.copytree(tmp_path, copy, ignore=shutil.ignore_patterns("copy"))
    log = (copy / "icode.sqlite-wal").read_bytes()
    with closing(open_for_writing(copy / path.name)) as db:
        assert db.execute("SELECT kind FROM events ORDER BY id DESC").fetchone() == ("latest",)

    (copy / path.name).unlink()
    (copy / "icode.sqlite-wal").write_bytes(log)
    with pytest.raises(IcodeError, match="is missing"):
        open_for_writing(copy / path.name)
    assert (copy / "icode.sqlite-wal").read_bytes() == log


def test_it_opens_private_strict_and_with_its_pragmas(path):
    with closing(open_for_writing(path)) as db:
        pragmas = [db.pragma(name) for name in ("journal_mode", "foreign_keys", "busy_timeout", "synchronous")]
        lax = db.execute("SELECT name FROM pragma_table_list WHERE NOT strict AND name NOT LIKE 'sqlite%'").fetchall()
    assert pragmas == ["wal", 1, 5000, 1]
    assert lax == []
    assert path.stat().st_mode & 0o777 == 0o600


def test_migrations_follow_a_backup_and_each_is_whole_or_absent(path):
    good, bad = "CREATE TABLE a (x INT) STRICT", "CREATE TABLE b (x INT) STRICT; SELECT * FROM nowhere"
    with pytest.raises(apsw.SQLError):
        open_for_writing(path, [*MIGRATIONS, good, bad])
    backup = path.with_name(f"icode.sqlite.schema-{len(MIGRATIONS)}.bak")
    assert run(path, "SELECT name FROM sqlite_schema WHERE name IN ('a', 'b')") == [("a",)]
    assert run(path, "PRAGMA user_version") == [(len(MIGRATIONS) + 1,)]
    assert run(backup, "PRAGMA user_version") == [(len(MIGRATIONS),)]
    assert run(backup, "SELECT count(*) FROM events") == [(500,)]


async def test_a_failed_change_leaves_no_event_and_a_clean_stop_empties_the_log(path):
    def change(db, kind):
        db.execute(INSERT, (kind,))
        if kind == "refused":
            raise IcodeError("NO", "No.")

    async with open_store(path) as store:
        await store.write(change, "kept")
        with pytest.raises(IcodeError):
            await store.write(change, "refused")
        assert await store.read(lambda db: list(rows(db, "SELECT kind FROM events WHERE id > 500"))) == [
            {"kind": "kept"}
        ]
    assert [each.name for each in path.parent.iterdir()] == [path.name]


async def test_what_waited_for_room_is_written_in_order_and_one_that_is_faulty_holds_up_nothing(path):
    def note(db, kind):
        db.execute(INSERT, (kind,))

    large = "first" * 10_000
    async with open_store(path) as store:
        await store.read(lambda db: db.pragma("max_page_count", db.pragma("page_count")))
        for kind in (large, "not UTF-8: \udce9", "second"):
            await store.conclude(note, kind)
        with pytest.raises(DiskFull):
            await store.write(note, "refused")
        await store.read(lambda db: db.pragma("max_page_count", 10_000))
        await store.write(note, "third")
        written = await store.read(lambda db: list(rows(db, "SELECT kind FROM events ORDER BY rowid")))
    assert [row["kind"] for row in written[500:]] == [large, "second", "third"]
