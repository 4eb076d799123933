"""A race is one task with a lane of attempts for each entrant. Rules apply to a lane as to a task. Pure rules."""

from collections.abc import Callable
from datetime import datetime

from attrs import evolve

from actors.tasks.record import AttemptRecord, TaskRecord
from actors.tasks.transitions import require
from actors.toolkit.ids import matching
from protocol.errors import IcodeError
from protocol.tasks import Stage

Move = Callable[[TaskRecord, datetime], TaskRecord]


def in_lanes(move: Move, where: Callable[[TaskRecord], object] = lambda _: True, *, most: int | None = None) -> Move:
    """A task that is no race is its own only lane."""

    def apply(task: TaskRecord, now: datetime) -> TaskRecord:
        if not task.racing:
            return move(task, now) if where(task) else task
        for number in [number for number, lane in enumerate(task.lanes) if where(lane)][:most]:
            if (after := move(lane := task.lane(number), now)) != lane:
                task = _joined(task, after)
        return task

    return apply


def in_session(session: str, move: Move) -> Move:
    """In the lane that has that session."""
    return in_lanes(move, lambda lane: session in lane.sessions)


def finalists(task: TaskRecord) -> list[AttemptRecord]:
    """The latest attempt of each lane, also once one is picked."""
    return [attempt for _, attempt in sorted({each.lane: each for each in task.attempts}.items())]


def named(task: TaskRecord, text: str) -> AttemptRecord:
    numbered = {str(each.lane + 1): each for each in finalists(task)}
    ids = matching(text, (each.id for each in task.attempts))
    if text not in numbered and len(ids) != 1:
        remedy = f"Give an id or a number from `icode task compare {task.id}`."
        raise IcodeError("ATTEMPT_NOT_FOUND", f"{text[:100]!r} names no one attempt of {task.id}.", remedy)
    return numbered.get(text) or next(each for each in task.attempts if each.id == ids[0])


def pick(task: TaskRecord, _: datetime, *, attempt: str) -> TaskRecord:
    """Its lane comes last, and so is the task from now on."""
    require(task, "pick")
    lane = task.lane(named(task, attempt).lane)
    if lane.session not in task.checkouts:
        raise IcodeError("NO_CHECKOUT", "That attempt has no checkout.", "Pick another, or retry the task.")
    if task.pulls and lane.session != task.session:
        raise IcodeError("BAD_STATE", f"{task.id} is published, so its attempt cannot change.")
    others = (each for each in task.attempts if each not in lane.attempts)
    return evolve(lane, attempts=(*others, *lane.attempts), returned="")


def _joined(task: TaskRecord, lane: TaskRecord) -> TaskRecord:
    attempts = tuple({each.id: each for each in (*task.attempts, *lane.attempts)}.values())
    whole = evolve(lane, entrants=task.entrants, attempts=attempts, harness=task.harness, model=task.model)
    if whole.outcome and not whole.open_attempt:
        return whole
    stage: Stage = "review" if whole.attempt and whole.attempt.status == "completed" else "implementing"
    return evolve(whole, stage=stage, outcome=None)
