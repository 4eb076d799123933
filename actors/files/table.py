"""Desks and their texts in the database."""

import json
from itertools import chain

from actors.files.desk import Desk
from actors.store.columns import to_column
from actors.store.store import Db, rows, upsert
from protocol.messages import converter


def load(db: Db, session: str) -> Desk:
    found = [json.loads(row["record"]) for row in rows(db, "SELECT record FROM desks WHERE id = ?", session)]
    return converter.structure(found[0], Desk) if found else Desk()


def save(db: Db, session: str, desk: Desk, texts: dict[str, bytes]) -> None:
    """`texts` are the new ones, by their drafts' ids."""
    if not db.execute("SELECT 1 FROM sessions WHERE id = ?", (session,)).fetchall():
        return  # it was forgotten meanwhile
    upsert(db, "desks", {"id": session, "record": to_column(desk)})
    for id, text in texts.items():
        upsert(db, "draft_texts", {"id": id, "session": session, "text": text})
    wanted = json.dumps(
        [draft.id for draft in chain(desk.drafts.values(), *desk.rivals.values()) if draft.state != "saved"]
    )
    unwanted = "session = ? AND id NOT IN (SELECT value FROM json_each(?))"
    db.execute(f"DELETE FROM draft_texts WHERE {unwanted}", (session, wanted))


def text(db: Db, draft: str) -> bytes:
    [row] = rows(db, "SELECT text FROM draft_texts WHERE id = ?", draft)
    return bytes(row["text"])


def unsaved_paths(db: Db, session: str) -> list[str]:
    return load(db, session).at_stake
