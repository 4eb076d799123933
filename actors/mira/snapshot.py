"""The workbench as Mira is shown it at each turn, within a fixed size."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from itertools import zip_longest
from typing import get_args

import trio

from actors.mira.means import Means
from actors.mira.prompts import size
from actors.toolkit.text import one_line
from protocol.attention import GetOverview, Overview
from protocol.changes import Changes, ListChanges
from protocol.errors import IcodeError
from protocol.sessions import Session
from protocol.tasks import Group, ListTasks, Selection, Task

MAX_SNAPSHOT = 32_000  # characters of its JSON
MOST_LISTED = 60  # of a group of tasks
MOST_COMPARED, COMPARING_SECONDS = 12, 4.0
AROUND_A_SECTION = 80  # its name, and the count of what it leaves out

Row = dict[str, object]


async def take(means: Means) -> dict[str, object]:
    overview, tasks = await means.call(GetOverview()), {}
    for group in get_args(Group):
        selection = (
            Selection("history", limit=10) if group == "finished" else Selection(groups=[group], limit=MOST_LISTED)
        )
        tasks[group] = (await means.call(ListTasks(selection))).tasks
    compared = [task.session for task in tasks["review"] if task.session]
    compared += [session.id for session in reversed(overview.sessions) if not session.task]
    return build(overview, tasks, await _changes(means, compared[:MOST_COMPARED]), datetime.now(UTC))


async def _changes(means: Means, sessions: list[str]) -> dict[str, Changes]:
    """Those that git gives in time."""
    found: dict[str, Changes] = {}

    async def compare(some: list[str]) -> None:
        for session in some:
            with suppress(IcodeError):
                found[session] = await means.call(ListChanges(session))

    with trio.move_on_after(COMPARING_SECONDS):
        async with trio.open_nursery() as nursery:
            for start in range(3):
                nursery.start_soon(compare, sessions[start::3])
    return found


def build(
    overview: Overview, tasks: Mapping[str, list[Task]], changes: Mapping[str, Changes], now: datetime
) -> dict[str, object]:
    queue = overview.queue
    names = {row.project.id: one_line(row.project.name, 60) for row in overview.projects}

    def placed(id: str | None, project: str, title: str, since: datetime) -> Row:
        minutes = int((now - since).total_seconds() // 60)
        return {"id": id, "project": names.get(project), "title": one_line(title, 100), "minutes": minutes}

    def of_task(task: Task) -> Row:
        remark = (task.attempts[-1].note if task.attempts else "") or task.doing or task.summary
        return placed(task.id, task.project, task.title, task.since) | {
            "state": task.outcome or task.status,
            "by": task.origin if task.origin != "person" else None,
            "says": one_line(remark, 160),
            "changes": _in_brief(changes.get(task.session or "")),
            "flag": task.dispatch and one_line(task.dispatch.flag, 160),
            "you_recommended": task.recommendation and task.recommendation.verdict,
        }

    def of_session(session: Session) -> Row:
        about = {"state": f"{session.state}, {session.activity}", "harness": session.harness}
        about |= {"says": one_line(session.detail, 160), "changes": _in_brief(changes.get(session.id))}
        return placed(session.id, session.project, session.title, session.since) | about

    projects: list[Row] = [
        {"id": it.project.id, "name": names[it.project.id], "tasks": it.tasks, "live": it.live, "needs": it.needs}
        for it in overview.projects
    ]
    needs = [
        placed(it.task or it.session, it.project, it.title, it.since)
        | {"kind": it.kind, "why": one_line(it.summary, 200)}
        for it in overview.needs
    ]
    sessions = [of_session(session) for session in reversed(overview.sessions) if not session.task]
    sections = {
        "needs": (needs, len(needs) + overview.more_needs),
        "sessions_without_a_task": (sessions, len(sessions)),
    }
    sections |= {f"tasks_{group}": (list(map(of_task, it)), queue.counts.get(group, 0)) for group, it in tasks.items()}
    limited = [one_line(limit.harness, 40) for limit in queue.limits[:10]]
    head: Row = {
        "now": now.astimezone().isoformat(timespec="minutes"),
        "queue": {"slots": queue.slots, "in_use": queue.held, "paused": queue.paused, "limited_harnesses": limited},
    }
    head |= fit({"projects": (projects, len(projects))}, MAX_SNAPSHOT // 3)
    return head | fit(sections, MAX_SNAPSHOT - size(head))


def fit(sections: Mapping[str, tuple[list[Row], int]], room: int) -> dict[str, object]:
    """Each has its rows and how many there are in all. They take a row in turn, so a long one crowds out no other."""
    room -= AROUND_A_SECTION * len(sections)
    kept: dict[str, list[Row]] = {name: [] for name in sections}
    for name, row in _in_turn({name: rows for name, (rows, _) in sections.items()}):
        if (room := room - size(row) - len(", ")) < 0:
            break
        kept[name].append(row)
    left_out = {name: total - len(kept[name]) for name, (_, total) in sections.items()}
    return {**kept, **{f"{name}_not_shown": count for name, count in left_out.items() if count > 0}}


def _in_turn(sections: Mapping[str, list[Row]]) -> Iterator[tuple[str, Row]]:
    for rows in zip_longest(*sections.values()):
        for name, row in zip(sections, rows, strict=True):
            if row:
                yield name, {key: value for key, value in row.items() if value}


def _in_brief(changes: Changes | None) -> str:
    if not changes or not changes.files:
        return "none" if changes else ""
    files = changes.files
    lines = f"+{sum(it.added or 0 for it in files)} -{sum(it.removed or 0 for it in files)}"
    return one_line(f"{len(files)} files {lines}: {', '.join(it.path for it in files[:5])}", 200)
