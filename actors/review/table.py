"""Notes and viewed marks in the database."""

from datetime import datetime

from attrs import frozen

from actors.store.columns import from_column, to_column
from actors.store.store import Db, rows, upsert
from protocol.changes import MAX_FILES
from protocol.notes import Anchor

MAX_VIEWED = 2 * MAX_FILES  # of a session; the oldest marks go


@frozen
class Batch:
    """The message that took some notes to the agent."""

    text: str
    at: datetime
    handed_over: bool = False  # until then, only the message itself can show that it went


@frozen
class NoteRecord:
    id: str
    session: str
    anchor: Anchor
    text: str
    created_at: datetime
    batch: int | None = None
    removed: bool = False


def load(db: Db, session: str) -> list[NoteRecord]:
    """The removed ones too, oldest first."""
    found = rows(db, "SELECT record FROM notes WHERE session = ? ORDER BY rowid", session)
    return [from_column(row["record"], NoteRecord) for row in found]


def save(db: Db, notes: list[NoteRecord]) -> None:
    for note in notes:
        upsert(db, "notes", {"id": note.id, "session": note.session, "record": to_column(note)})


def delete(db: Db, notes: list[NoteRecord]) -> None:
    db.executemany("DELETE FROM notes WHERE id = ?", [(note.id,) for note in notes])


def add_batch(db: Db, session: str, batch: Batch) -> int:
    db.execute("INSERT INTO note_batches VALUES (NULL, ?, ?, ?, 0)", (session, batch.text, batch.at.isoformat()))
    return db.last_insert_rowid()


def mark_handed_over(db: Db, batch: int) -> None:
    db.execute("UPDATE note_batches SET handed_over = 1 WHERE id = ?", (batch,))


def load_batch(db: Db, batch: int) -> Batch:
    [row] = rows(db, "SELECT * FROM note_batches WHERE id = ?", batch)
    return Batch(row["text"], datetime.fromisoformat(row["at"]), bool(row["handed_over"]))


def messages_with(db: Db, session: str, batch: Batch) -> list[dict[str, str]]:
    """By its text, since a task makes the message only once it has a slot, and may add to it until then."""
    since = "SELECT id, status, reason FROM messages WHERE session = ? AND created_at >= ?"
    return list(rows(db, f"{since} AND instr(text, ?) ORDER BY rowid", session, batch.at.isoformat(), batch.text))


def viewed(db: Db, session: str) -> list[str]:
    return [row["version"] for row in rows(db, "SELECT version FROM viewed WHERE session = ?", session)]


def mark_viewed(db: Db, session: str, version: str, marked: bool) -> None:
    db.execute("DELETE FROM viewed WHERE session = ? AND version = ?", (session, version))
    if marked:
        db.execute("INSERT INTO viewed VALUES (?, ?)", (session, version))
        oldest = "SELECT rowid FROM viewed WHERE session = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?"
        db.execute(f"DELETE FROM viewed WHERE rowid IN ({oldest})", (session, MAX_VIEWED))
