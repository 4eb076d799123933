"""The event log, folded into memory. It is read once, a page at a time, and from then on only what is new."""

import json
from collections import defaultdict
from datetime import datetime

from attrs import define

from actors.metrics.lives import KINDS, Life
from actors.store import events
from actors.store.store import Db
from protocol.metrics import Spend

PAGE = 2000  # events in one transaction, during which nothing else can read or write
QUARTER = 900  # seconds. Every zone's midnight is at a quarter of an hour of UTC.

# Each gives its page as one value. A query lets go of the GIL at every row, and a busy core is slow to give it back.
OF_TASKS = """
    SELECT json_group_array(json_array(id, task, project, kind, at, kind = 'task.rejected' AND details ->> 'rework'))
    FROM events NOT INDEXED WHERE id > ? AND id <= ? AND task IS NOT NULL AND kind IN (SELECT value FROM json_each(?))
"""
OF_USAGE = f"""
    WITH reports AS (
        SELECT unixepoch(at) / {QUARTER} AS quarter, project, coalesce(details ->> 'harness', 'unknown') AS harness,
            details ->> 'input_tokens' AS input, details ->> 'output_tokens' AS output, details ->> 'cost' AS cost
        FROM events WHERE id > ? AND id <= ? AND kind = 'session.usage' AND project IS NOT NULL
    ), sums (quarter, project, harness, input, output, cost, unpriced) AS (
        SELECT quarter, project, harness, total(input), total(output), sum(cost),
            total(input) FILTER (WHERE cost IS NULL) + total(output) FILTER (WHERE cost IS NULL)
        FROM reports GROUP BY quarter, project, harness
    )
    SELECT json_group_array(json_array(quarter, project, harness, input, output, cost, unpriced)) FROM sums
"""

Spender = tuple[str, str]  # a project and a harness


@define
class Tally:
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    unpriced_tokens: int = 0

    def add(self, other: "Tally") -> None:
        self.input_tokens += other.input_tokens
        self.output_tokens += other.output_tokens
        self.unpriced_tokens += other.unpriced_tokens
        if other.cost is not None:
            self.cost = (self.cost or 0) + other.cost

    def spend(self) -> Spend:
        cost = None if self.cost is None else round(self.cost, 6)
        return Spend(self.input_tokens, self.output_tokens, cost, self.unpriced_tokens)


class Ledger:
    def __init__(self) -> None:
        self.lives: dict[str, Life] = {}
        self.usage: defaultdict[Spender, defaultdict[int, Tally]] = defaultdict(lambda: defaultdict(Tally))
        self._read_to = 0

    def read_page(self, db: Db) -> bool:
        """Whether there is more."""
        newest = events.last_id(db)
        page = self._read_to, min(self._read_to + PAGE, newest)
        # Both are fetched first, so that a failure of the database leaves nothing half counted.
        of_tasks = json.loads(db.execute(OF_TASKS, (*page, json.dumps(KINDS))).get)
        of_usage = json.loads(db.execute(OF_USAGE, page).get)
        for _, task, project, kind, at, rework in sorted(of_tasks):
            life = self.lives.get(task) or self.lives.setdefault(task, Life(project))
            life.take(kind, datetime.fromisoformat(at).timestamp(), rework=bool(rework))
        for quarter, project, harness, input, output, cost, unpriced in of_usage:
            self.usage[project, harness][quarter * QUARTER].add(Tally(int(input), int(output), cost, int(unpriced)))
        self._read_to = page[1]
        return self._read_to < newest
