"""Some weeks of finished tasks, for History and the dashboard. No agent ran them, and their figures are made up."""

from datetime import datetime, timedelta
from random import Random

from attrs import evolve

from actors.store import events
from actors.store.events import NewEvent
from actors.store.store import Db
from actors.tasks import moves, table
from actors.tasks.record import TaskRecord
from actors.toolkit.ids import new_id
from protocol.supervisors import SCRIPTED
from protocol.tasks import Judgment, Outcome

DAYS = 28
SUMMARY = "Part of the demo's scripted history. No agent ran it, so it has no terminal and no diff."
OUTCOMES: dict[Outcome, int] = {"merged": 12, "rejected": 1, "cancelled": 1}  # with their odds


def invent(db: Db, project: str, titles: list[str], now: datetime, chance: Random) -> None:
    for title in titles:
        ended = now - timedelta(chance.triangular(0, DAYS - 4, 2))
        started = ended - timedelta(minutes=chance.triangular(5, 150, 20))
        created = started - timedelta(chance.choice([0, 0, 1, 2, 4]))
        [outcome] = chance.choices(list(OUTCOMES), list(OUTCOMES.values()))
        task = _finished(db, _created(db, project, title, created), started, ended, outcome)
        read, written = chance.randint(80_000, 900_000), chance.randint(4_000, 40_000)
        usage = {"input_tokens": read, "output_tokens": written, "cost": round((read + 15 * written) / 1e6, 2)}
        events.append(db, NewEvent("session.usage", project, None, {"harness": SCRIPTED, **usage}, ended, task.id))


def _created(db: Db, project: str, title: str, at: datetime) -> TaskRecord:
    task = TaskRecord(new_id("tsk"), project, title, title, "person", None, SCRIPTED, None, None, "quick", at, at, at)
    return table.insert(db, task)


def _finished(db: Db, task: TaskRecord, started: datetime, ended: datetime, outcome: Outcome) -> TaskRecord:
    task = table.save(db, task, moves.start(task, started), started)
    attempt = evolve(task.attempts[-1], status="completed", summary=SUMMARY, started_at=started, ended_at=ended)
    judgment = Judgment("rejected", None, "", ended) if outcome == "rejected" else None
    done = moves.finished(task.with_attempt(attempt), outcome, ended)
    return table.save(db, task, evolve(done, judgment=judgment), ended)
