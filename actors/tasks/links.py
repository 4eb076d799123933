"""What a task is tied to, in a table of its own, so that nobody reads all tasks to find the few that concern them."""

import json
from collections.abc import Iterable, Iterator
from typing import Literal

from actors.store.store import Db, rows
from actors.tasks.evidence import vouched_for
from actors.tasks.record import TaskRecord

Kind = Literal["after", "check", "watch", "gate", "restore", "pull", "issue", "review"]


def of(task: TaskRecord) -> set[tuple[Kind, str]]:
    return set(_links(task))


def keep(db: Db, before: TaskRecord | None, task: TaskRecord) -> None:
    if (links := of(task)) != (of(before) if before else set()):
        db.execute("DELETE FROM task_links WHERE task = ?", (task.id,))
        db.executemany("INSERT INTO task_links VALUES (?, ?, ?)", [(kind, key, task.id) for kind, key in links])


def tasks_with(db: Db, kind: Kind, key: str) -> list[str]:
    return [row["task"] for row in rows(db, "SELECT task FROM task_links WHERE kind = ? AND key = ?", kind, key)]


def all_of(db: Db, kinds: Iterable[Kind]) -> list[tuple[Kind, str, str]]:
    """Each with its task and key, the oldest first."""
    query = "SELECT * FROM task_links WHERE kind IN (SELECT value FROM json_each(?)) ORDER BY rowid"
    return [(row["kind"], row["task"], row["key"]) for row in rows(db, query, json.dumps(list(kinds)))]


def _links(task: TaskRecord) -> Iterator[tuple[Kind, str]]:
    live = not task.archived and task.outcome in (None, "accepted")
    yield from (("after", id) for id in task.after if not task.sessions)
    yield from (("check", each.id) for each in task.evidence if each.pending)
    if task.unlanded or not task.outcome:
        yield from (("watch", session) for session in vouched_for(task))
    if task.gate and task.gating:
        yield "gate", task.gate.id
    elif task.before_rebase and not task.open_attempt:
        yield "restore", ""
    yield from (("pull", pull.request.repository) for pull in task.pulls if live and pull.request.state != "merged")
    if live and task.issue and not task.outcome:
        yield "issue", task.issue.repository
    if task.reviewing and (task.requested or (live and task.reviewing.state == "open")):
        yield "review", task.reviewing.repository
