"""What is kept about targets."""

import hashlib

from actors.store.store import Db, rows
from protocol.targets import LOCAL, TargetInfo


def load_all(db: Db) -> dict[str, TargetInfo]:
    """Those that have been connected, or given a project or a limit."""
    query = """
        SELECT name, home, slots, (SELECT count(*) FROM projects WHERE target = known.name AND NOT removed) AS projects
        FROM (SELECT ? AS name UNION SELECT id FROM targets UNION SELECT target FROM projects) AS known
        LEFT JOIN targets ON id = name ORDER BY name
    """
    return {
        row["name"]: TargetInfo(row["name"], "idle", "", row["projects"], row["slots"], row["home"])
        for row in rows(db, query, LOCAL)
    }


def holds_projects(db: Db, name: str) -> bool:
    return bool(db.execute("SELECT count(*) FROM projects WHERE target = ? AND NOT removed", (name,)).get)


def guest_profile(db: Db, name: str) -> str:
    """Names its folder there. Two profiles, or two names for one machine, must never share a host."""
    return hashlib.sha256(f"{db.execute('SELECT token FROM profile').get} {name}".encode()).hexdigest()[:12]


def set_home(db: Db, name: str, home: str) -> None:
    db.execute("INSERT INTO targets (id, home) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET home = ?2", (name, home))


def set_slots(db: Db, name: str, slots: int | None) -> None:
    db.execute("INSERT INTO targets (id, slots) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET slots = ?2", (name, slots))


def slots(db: Db) -> dict[str, int]:
    return {row["id"]: row["slots"] for row in rows(db, "SELECT id, slots FROM targets WHERE slots IS NOT NULL")}
