"""The queries behind lists, counts and needs. None reads more whole tasks than it shows."""

import json
from collections import Counter

from attrs import frozen

from actors.store.columns import from_column
from actors.store.store import Db, rows
from actors.tasks import limits, queue
from actors.tasks.table import GROUPS, PRESENT, parse
from actors.tasks.view import brief_view
from protocol.errors import IcodeError
from protocol.needs import MAX_NEEDS, Need
from protocol.queue import Limit
from protocol.tasks import MAX_PAGE, Selection, Task, TaskPage

MAX_WORDS = 20
MAX_ATTEMPTS = 600  # on a page, so that it fits one answer


@frozen
class Standing:
    """Of the tasks that are not archived, in projects that are not removed."""

    paused: bool
    held: int
    limits: list[Limit]
    limited: dict[str, tuple[str, str]]  # by harness, the project and id of a task that waits for its limit
    by_group: Counter[str]
    open_by_project: Counter[str]
    needs: list[Need]  # the first MAX_NEEDS
    needs_by_project: Counter[str]


def page(db: Db, selection: Selection) -> TaskPage:
    """`selection.project` is an id."""
    if not 0 <= selection.limit <= MAX_PAGE or not 0 <= selection.offset < 2**31:
        raise IcodeError("BAD_VALUE", f"A page has from 0 to {MAX_PAGE} tasks, and its offset is not negative.")
    where, values = _conditions(selection)
    order = "rank, position, since" if selection.shelf == "open" else "since DESC"
    sought: list[str] = []
    if selection.best_first:  # the title is the second line of the words, after the id
        words = selection.search.casefold().split()
        order = f"instr(words, ?) = 0, {' + '.join(['0.0', *['instr(words, ?)'] * len(words)])}, {order}"
        sought = [f"\n{' '.join(words)}\n", *words]
    # Each row that is fetched lets go of the GIL, and a busy core is slow to give it back.
    ordered = f"SELECT rowid FROM tasks WHERE {where} ORDER BY {order} LIMIT ? OFFSET ?"
    found = db.execute(ordered, [*values, *sought, selection.limit, selection.offset]).fetchall()
    whole = not selection.offset and len(found) < selection.limit
    total = len(found) if whole else db.execute(f"SELECT count(*) FROM tasks WHERE {where}", values).get
    tasks: list[Task] = []
    attempts = 0
    for rowid in found:
        tasks.append(brief_view(parse(db.execute("SELECT record FROM tasks WHERE rowid = ?", rowid).get)))
        if (attempts := attempts + len(tasks[-1].attempts)) > MAX_ATTEMPTS:
            break
    return TaskPage(tasks, total)


def standing(db: Db) -> Standing:
    by_group, open_by_project = Counter[str](), Counter[str]()
    counted = "SELECT shelf, rank, project, count(*) AS n FROM tasks INDEXED BY tasks_counted"
    for row in rows(db, f"{counted} WHERE shelf IN ('open', 'history') AND +{PRESENT} GROUP BY shelf, rank, project"):
        by_group[GROUPS[row["rank"]]] += row["n"]
        open_by_project[row["project"]] += row["n"] * (row["shelf"] == "open")
    needy = f"FROM tasks WHERE need_rank IS NOT NULL AND +{PRESENT}"
    found = db.execute(f"SELECT need {needy} ORDER BY need_rank, since LIMIT {MAX_NEEDS}")
    needs = [from_column(str(need), Need) for (need,) in found]
    trains = db.execute("SELECT need FROM landings WHERE under_way = 1 AND need IS NOT NULL")
    of_trains = [from_column(str(need), Need) for (need,) in trains]
    per_project = rows(db, f"SELECT project, count(*) AS n {needy} GROUP BY project")
    needs_by_project = Counter({row["project"]: row["n"] for row in per_project})
    needs, needs_by_project = needs + of_trains, needs_by_project + Counter(need.project for need in of_trains)
    waiting = rows(db, f"SELECT harness, project, id FROM tasks WHERE holds_slot AND limited AND {PRESENT}")
    limited = {row["harness"]: (row["project"], row["id"]) for row in waiting}
    paused, held = queue.is_paused(db), len(queue.holders(db))
    return Standing(paused, held, limits.load_all(db), limited, by_group, open_by_project, needs, needs_by_project)


def _conditions(selection: Selection) -> tuple[str, list[str]]:
    words = selection.search.casefold().split()
    if len(words) > MAX_WORDS:
        raise IcodeError("BAD_VALUE", f"A search has at most {MAX_WORDS} words.")
    named = {"shelf": selection.shelf, "project": selection.project, "source": selection.source}
    equal = {column: value for column, value in named.items() if value is not None}
    conditions = [*(f"{column} = ?" for column in equal), f"+{PRESENT}", *["instr(words, ?)"] * len(words)]
    if selection.groups:
        conditions.append(f"rank IN ({', '.join(str(GROUPS.index(group)) for group in set(selection.groups))})")
    if selection.stages:
        conditions.append("stage IN (SELECT value FROM json_each(?))")
    stages = [json.dumps(selection.stages)] if selection.stages else []
    return " AND ".join(conditions), [*equal.values(), *words, *stages]
