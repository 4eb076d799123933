"""Notifications in the database. They and the watermark change together, so a crash repeats none and drops none."""

import json
from collections.abc import Mapping
from datetime import datetime, timedelta

from attrs import frozen

from actors.notifications import rules
from actors.notifications.rules import Banner, News
from actors.store import events
from actors.store.columns import to_column
from actors.store.store import Db, rows
from actors.tasks import table as tasks
from protocol.messages import converter, to_json
from protocol.needs import Need
from protocol.notifications import MAX_NOTIFICATIONS, Notification
from protocol.sessions import Session

KEPT = 2000
SHOWN = f"{tasks.PRESENT} AND NOT EXISTS (SELECT 1 FROM tasks WHERE id = task AND shelf = 'archived')"


@frozen
class Sighting:
    begun: datetime  # what has come since is left for the next one
    last_event: int  # as of then. The rest is newer
    needs: list[Need]
    sessions: Mapping[str, Session]
    projects: Mapping[str, str]  # their names
    per_hour: int  # banners; 0 if the desktop is not to be told now


def take_in(db: Db, seen: Sighting, now: datetime) -> list[Banner]:
    """The banners count as shown from here on: one that a crash swallows is better than one shown twice."""
    present, standing = rules.present(seen.needs, seen.sessions), list(filter(None, map(rules.of_need, seen.needs)))
    ripe = [news for news in standing if not seen.begun < news.at <= now]
    found = sorted([*_since_watermark(db, seen), *ripe], key=lambda news: news.at)
    added = [news for news in found if _add(db, news)]
    unread = list(rows(db, f"SELECT * FROM notifications WHERE NOT read AND {SHOWN} ORDER BY id"))
    latest = {(row["address"], row["kind"]): row for row in unread}.values()  # it speaks for the earlier ones
    waiting = {row["key"] for row in latest if not present.has_settled(row["kind"], row["task"], row["session"])}
    mark_read(db, [row["id"] for row in unread if row["key"] not in waiting])
    if added:
        _prune(db, [news.key for news in standing])
    return _within_budget(db, [news for news in added if news.key in waiting], seen, now)


def newest(db: Db) -> list[Notification]:
    found = rows(db, f"SELECT * FROM notifications WHERE {SHOWN} ORDER BY id DESC LIMIT {MAX_NOTIFICATIONS}")
    return [converter.structure(row | {"read": bool(row["read"])}, Notification) for row in found]


def mark_read(db: Db, ids: list[int]) -> None:
    db.execute("UPDATE notifications SET read = 1 WHERE id IN (SELECT value FROM json_each(?))", (json.dumps(ids),))


def mark_clicked(db: Db, banner: Banner) -> None:
    db.executemany("UPDATE notifications SET read = 1 WHERE key = ?", [(key,) for key in banner.keys])


def _since_watermark(db: Db, seen: Sighting) -> list[News]:
    watermark, found = db.execute("SELECT watermark FROM notifier").get, []
    for event in events.between(db, watermark, seen.last_event, rules.EVENTS):
        task = tasks.load(db, event.task) if event.task and not event.session else None
        found.append(rules.of_event(event, seen.sessions.get(event.session or ""), task))
    db.execute("UPDATE notifier SET watermark = ?1 WHERE watermark < ?1", (seen.last_event,))
    return list(filter(None, found))


def _add(db: Db, news: News) -> bool:
    """False if it is known."""
    if db.execute("SELECT 1 FROM notifications WHERE key = ?", (news.key,)).get:
        return False
    row = to_json(news)
    db.execute(f"INSERT INTO notifications ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", [*row.values()])
    return True


def _prune(db: Db, standing: list[str]) -> None:
    """The key of a need that still stands must stay, or it would be news again."""
    old = f"id <= (SELECT max(id) FROM notifications) - {KEPT}"
    query = f"DELETE FROM notifications WHERE {old} AND key NOT IN (SELECT value FROM json_each(?))"
    db.execute(query, (json.dumps(standing),))


def _within_budget(db: Db, news: list[News], seen: Sighting, now: datetime) -> list[Banner]:
    if not news:
        return []
    earlier = map(datetime.fromisoformat, json.loads(db.execute("SELECT banners FROM notifier").get))
    recent = [at for at in earlier if now - timedelta(hours=1) < at <= now]
    banners = rules.banners(news, seen.projects, seen.per_hour - len(recent))
    db.execute("UPDATE notifier SET banners = ?", (to_column(recent + [now] * len(banners)),))
    return banners
