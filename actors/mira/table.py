"""Conversations, turns and preferences in the database."""

from datetime import UTC, datetime

from attrs import evolve, frozen

from actors.store.columns import from_column, to_column
from actors.store.store import Db, rows, upsert
from actors.tasks.table import stamp
from actors.toolkit.ids import matching, new_id
from actors.toolkit.text import one_line
from protocol.errors import IcodeError
from protocol.messages import to_json
from protocol.mira import MAX_PREFERENCE, MAX_PREFERENCES, Conversation, Preference, Transcript, Turn

MOST_CONVERSATIONS = 200
MOST_TURNS, MAX_PAGE = 20, 2**20  # on one page of a transcript; the second is characters of JSON
TO_MIND = "(running OR unread OR untold)"  # as the index has it


@frozen
class Thread:
    """The harness's own conversation."""

    harness: str
    target: str
    id: str


@frozen
class ConversationRecord:
    id: str
    title: str  # empty until its first turn
    active_at: datetime
    thread: Thread | None = None

    def view(self) -> Conversation:
        return Conversation(self.id, self.title, self.active_at)


def conversations(db: Db) -> list[Conversation]:
    found = rows(db, f"SELECT record FROM conversations ORDER BY active_at DESC LIMIT {MOST_CONVERSATIONS}")
    return [from_column(row["record"], ConversationRecord).view() for row in found]


def find(db: Db, text: str | None) -> ConversationRecord | None:
    """By a start of its id, or else the one that was last used, if there is any."""
    ids = [
        row["id"] for row in rows(db, f"SELECT id FROM conversations ORDER BY active_at DESC LIMIT {-bool(text) or 1}")
    ]
    if text and len(ids := matching(text, ids)) != 1:
        remedy = "See `icode mira --list`."
        raise IcodeError("CONVERSATION_NOT_FOUND", f"No one conversation is {text[:100]!r}.", remedy)
    return (
        from_column(db.execute("SELECT record FROM conversations WHERE id = ?", ids).get, ConversationRecord)
        if ids
        else None
    )


def begin(db: Db) -> ConversationRecord:
    """An empty one that is there already will do."""
    empty = db.execute("SELECT id FROM conversations WHERE record ->> 'title' = ''").get
    return save_conversation(db, ConversationRecord(empty or new_id("cnv"), "", datetime.now(UTC)))


def save_conversation(db: Db, record: ConversationRecord) -> ConversationRecord:
    upsert(db, "conversations", {"id": record.id, "active_at": stamp(record.active_at), "record": to_column(record)})
    return record


def open_turn(db: Db, text: str, conversation: str | None, new: bool) -> Turn:
    record, now = (None if new else find(db, conversation)) or begin(db), datetime.now(UTC)
    save_conversation(db, evolve(record, title=record.title or one_line(text, 80), active_at=now))
    save_turn(db, turn := Turn(new_id("trn"), record.id, text, now))
    return turn


def save_turn(db: Db, turn: Turn) -> None:
    running = turn.status == "running"
    marks = {"running": running, "unread": not running and turn.status != "stopped", "untold": not running}
    upsert(db, "mira_turns", {"id": turn.id, "conversation": turn.conversation, **marks, "record": to_column(turn)})


def keep_thread(db: Db, conversation: str, thread: Thread | None) -> None:
    if record := find(db, conversation):
        save_conversation(db, evolve(record, thread=thread))


def turn(db: Db, id: str) -> Turn:
    if found := _turns(db, "id = ?", id):
        return found[0]
    raise IcodeError("TURN_NOT_FOUND", f"There is no turn {id[:100]!r}.")


def running(db: Db) -> list[Turn]:
    return _turns(db, f"{TO_MIND} AND running")


def untold(db: Db) -> list[Turn]:
    return _turns(db, f"{TO_MIND} AND untold ORDER BY rowid DESC LIMIT {MOST_TURNS}")[::-1]


def watermark(db: Db) -> int:
    return int(db.execute("SELECT watermark FROM mira").get)


def mark_told(db: Db, last_notification: int) -> None:
    db.execute(f"UPDATE mira_turns SET untold = 0 WHERE {TO_MIND} AND untold")
    db.execute("UPDATE mira SET watermark = max(watermark, ?)", (last_notification,))


def standing(db: Db) -> tuple[int, str | None]:
    """How many replies are unread, and the code of the last turn's error."""
    unread = db.execute(f"SELECT count(*) FROM mira_turns WHERE {TO_MIND} AND unread").get
    return unread, db.execute("SELECT record ->> '$.error.code' FROM mira_turns ORDER BY rowid DESC LIMIT 1").get


def mark_read(db: Db) -> None:
    db.execute(f"UPDATE mira_turns SET unread = 0 WHERE {TO_MIND} AND unread")


def transcript(db: Db, conversation: str | None, before: str | None) -> Transcript:
    if (record := find(db, conversation)) is None:
        return Transcript(None, [], False, None, None)
    where = "conversation = ? AND rowid < ifnull((SELECT rowid FROM mira_turns WHERE id = ?), 1e18)"
    query = f"SELECT record FROM mira_turns WHERE {where} ORDER BY rowid DESC LIMIT {MOST_TURNS + 1}"
    found = [row["record"] for row in rows(db, query, record.id, before or "")]
    count = max(1, sum(sum(map(len, found[: at + 1])) <= MAX_PAGE for at in range(min(len(found), MOST_TURNS))))
    older, newer = (
        db.execute(f"SELECT id FROM conversations WHERE active_at {side} LIMIT 1", (stamp(record.active_at),)).get
        for side in ("< ? ORDER BY active_at DESC", "> ? ORDER BY active_at")
    )
    return Transcript(
        record.view(), [from_column(it, Turn) for it in found[:count]][::-1], len(found) > count, older, newer
    )


def preferences(db: Db) -> list[Preference]:
    return [Preference(**row) for row in rows(db, "SELECT id, text FROM preferences ORDER BY rowid")]


def remember(db: Db, text: str) -> Preference:
    known, text = preferences(db), one_line(text, MAX_PREFERENCE + 1)
    if not 0 < len(text) <= MAX_PREFERENCE:
        raise IcodeError("BAD_VALUE", f"A preference has from 1 to {MAX_PREFERENCE} characters.", "Reword it.")
    if same := next((each for each in known if each.text == text), None):
        return same
    if len(known) >= MAX_PREFERENCES:
        raise IcodeError("BAD_VALUE", f"There are {MAX_PREFERENCES} preferences already.", "Forget one first.")
    upsert(db, "preferences", to_json(preference := Preference(new_id("prf"), text)))
    return preference


def forget(db: Db, name: str) -> Preference:
    """By a start of its id, or by its text."""
    found = [each for each in preferences(db) if each.text == name or matching(name, [each.id])]
    if len(found) != 1:
        remedy = "See `icode mira --preferences`."
        raise IcodeError("PREFERENCE_NOT_FOUND", f"No one preference is {name[:100]!r}.", remedy)
    db.execute("DELETE FROM preferences WHERE id = ?", (found[0].id,))
    return found[0]


def _turns(db: Db, where: str, *values: str) -> list[Turn]:
    return [
        from_column(row["record"], Turn) for row in rows(db, f"SELECT record FROM mira_turns WHERE {where}", *values)
    ]
