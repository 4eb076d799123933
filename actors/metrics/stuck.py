"""The open tasks that have stood still for long. It asks the tasks' table, which knows since when."""

from datetime import datetime, timedelta

from actors.store.store import Db, rows
from actors.tasks.table import GROUPS, PRESENT, stamp
from protocol.metrics import STUCK_HOURS, Stuck, StuckTask

MAX_LISTED = 20
STUCK = f"FROM tasks WHERE shelf = 'open' AND rank NOT IN (?, ?) AND since <= ? AND {PRESENT}"


def find_stuck(db: Db, now: datetime) -> Stuck:
    terms = GROUPS.index("proposed"), GROUPS.index("backlog"), stamp(now - timedelta(hours=STUCK_HOURS))
    columns = "id, project, record ->> 'title' AS title, record ->> 'stage' AS stage, rank, since"
    longest = [
        StuckTask(
            row["id"],
            row["project"],
            row["title"],
            row["stage"],
            GROUPS[row["rank"]],
            datetime.fromisoformat(row["since"]),
        )
        for row in rows(db, f"SELECT {columns} {STUCK} ORDER BY since LIMIT {MAX_LISTED}", *terms)
    ]
    return Stuck(STUCK_HOURS, db.execute(f"SELECT count(*) {STUCK}", terms).get, longest)
