"""Tasks that wait until others are merged. Pure rules."""

from attrs import evolve

from actors.tasks.record import TaskRecord
from protocol.evidence import Predecessor

STUCK = {
    "accepted": "is accepted, but has not landed",
    "rejected": "was rejected",
    "cancelled": "was cancelled",
    "reviewed": "is a review, which lands nothing",
}


def as_predecessor(task: TaskRecord) -> Predecessor | None:
    """None once its work is in its base, whoever has put it there."""
    if task.outcome == "merged" or (task.outcome == "accepted" and not task.unlanded):
        return None
    stuck = "" if task.landing else STUCK.get(task.outcome or "", "is archived" * task.archived)
    return Predecessor(task.id, task.title, stuck)


def informed(task: TaskRecord, predecessor: TaskRecord) -> TaskRecord:
    """Unless told otherwise, it starts from the branch that has the predecessor's work."""
    awaited = {each.id: each for each in task.awaits} | {predecessor.id: as_predecessor(predecessor)}
    awaits = tuple(filter(None, map(awaited.get, task.after)))
    into = predecessor.bases if predecessor.outcome == "accepted" and not predecessor.unlanded else predecessor.merged
    return evolve(task, awaits=awaits, follows=into.get(task.project) or task.follows)
