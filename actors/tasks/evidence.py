"""A task's checks, and which results still hold. Pure rules."""

import hashlib
from collections.abc import Collection, Mapping
from datetime import datetime

from attrs import evolve

from actors.tasks.record import Evidence, TaskRecord
from actors.toolkit.ids import new_id
from protocol.checks import CheckState

_WORST_FIRST: tuple[CheckState, ...] = ("failed", "running", "stale", "passed", "none")


def due(task: TaskRecord, now: datetime, *, sessions: Collection[str]) -> TaskRecord:
    return evolve(
        task, evidence=(*without(task, sessions).evidence, *(Evidence(new_id("evd"), id, now) for id in sessions))
    )


def without(task: TaskRecord, sessions: Collection[str]) -> TaskRecord:
    return evolve(task, evidence=tuple(each for each in task.evidence if each.session not in sessions))


def called_off(task: TaskRecord) -> TaskRecord:
    return evolve(task, evidence=tuple(each for each in task.evidence if not each.pending))


def updated(task: TaskRecord, _: datetime, *, to: Evidence) -> TaskRecord:
    """Unless that check was called off or begun anew."""
    return evolve(task, evidence=tuple(to if each.id == to.id else each for each in task.evidence))


def overtaken(task: TaskRecord) -> TaskRecord:
    """An agent is about to work in its checkouts."""
    theirs = task.current
    kept = (each for each in task.evidence if each.session not in theirs or each.is_result)
    return evolve(task, evidence=tuple(evolve(each, stale=True) if each.session in theirs else each for each in kept))


def compared(task: TaskRecord, _: datetime, *, trees: Mapping[str, str], seen: TaskRecord) -> TaskRecord:
    """`trees` are by session, and were read after `seen`. A result that has come since may be newer than they are."""
    watched = {each.id for each in seen.evidence if each.is_result} if len(task.attempts) == len(seen.attempts) else ()
    evidence = tuple(
        evolve(each, stale=trees[each.session] != each.tree) if each.id in watched and each.session in trees else each
        for each in task.evidence
    )
    judgment, parts = task.judgment, task.parts.values()
    if judgment and judgment == seen.judgment and task.outcome == "accepted" and set(parts) <= set(trees):
        judgment = evolve(judgment, stale=whole_tree([trees[each] for each in parts]) != judgment.tree)
    return evolve(task, evidence=evidence, judgment=judgment)


def vouched_for(task: TaskRecord) -> list[str]:
    """The sessions in which an edit would outdate something."""
    if task.archived or task.outcome not in (None, "accepted"):
        return []
    idle = [session for lane in task.lanes if not lane.open_attempt for session in lane.parts.values()]
    results = {each.session for each in task.evidence if each.is_result}
    return [each for each in idle if each in task.checkouts and (task.outcome or each in results)]


def whole_tree(trees: list[str]) -> str:
    return trees[0] if len(trees) == 1 else hashlib.sha256(" ".join(trees).encode()).hexdigest()


def state_of(evidence: Evidence | None) -> CheckState:
    if evidence is None or evidence.state == "unrun":
        return "none"
    if evidence.state == "due" or evidence.state == "running":
        return "running"
    return "stale" if evidence.stale else evidence.state


def overall(task: TaskRecord) -> CheckState:
    """That of its worst part. Of a race that of its best entrant, once all are known."""
    states = {state_of(task.evidence_of(session)) for session in task.current}
    order = ("running", "passed", *_WORST_FIRST) if task.racing else _WORST_FIRST
    return next((state for state in order if state in states), "none")
