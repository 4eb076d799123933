"""The one table that decides what the person may do with a task, and so which buttons are enabled."""

from typing import Literal, get_args

from attrs import frozen

from actors.tasks.record import TaskRecord
from protocol.errors import IcodeError
from protocol.tasks import Action, Group, Shelf

Situation = Literal[
    "proposed", "backlog", "queued", "starting", "under_way", "stopping", "failed", "review", "accepted", "dropped"
]


@frozen
class Row:
    group: Group
    told: str  # ends the sentence "The task …"
    actions: str


TABLE: dict[Situation, Row] = {
    "proposed": Row("proposed", "is a proposal", "approve decline edit"),
    "backlog": Row("backlog", "is in the backlog", "start edit cancel archive"),
    "queued": Row("queued", "is queued", "edit move send cancel"),
    "starting": Row("under_way", "is starting", "edit cancel"),
    "under_way": Row("under_way", "is under way", "edit send cancel"),
    "stopping": Row("under_way", "is being cancelled", "edit cancel"),
    "failed": Row("failed", "has failed", "edit send cancel retry continue accept reject archive"),
    "review": Row("review", "awaits review", "edit send cancel retry accept reject archive"),
    "accepted": Row("finished", "is accepted", "edit archive clean"),
    "dropped": Row("finished", "is finished", "edit retry continue archive clean"),
}
IN_THE_ARCHIVE = ("restore", "clean")
NEED_A_CHECKOUT = ("continue", "accept")

REMEDIES: dict[Situation, str] = {
    "proposed": "Approve or decline it.",
    "backlog": "Start it first.",
    "queued": "Wait for it, or cancel it.",
    "starting": "Try again in a moment.",
    "under_way": "Wait for it, or cancel it.",
}


def situation(task: TaskRecord) -> Situation:
    attempt = task.attempt
    if task.outcome:
        return "dropped" if task.outcome in ("rejected", "cancelled") else "accepted"
    if attempt is None:
        return "proposed" if task.proposed else "backlog"
    if attempt.stopping:
        return "stopping"
    match attempt.status:
        case "queued":
            return "queued"
        case "dispatching":
            return "starting"
        case "running" | "waiting":
            return "under_way"
    return "review" if task.stage == "review" else "failed"


def group(task: TaskRecord) -> Group:
    return TABLE[situation(task)].group


def shelf(task: TaskRecord) -> Shelf:
    return "archived" if task.archived else "history" if task.outcome else "open"


def refusal(task: TaskRecord, action: Action) -> str | None:
    """Why the action is not allowed now."""
    row = TABLE[situation(task)]
    if task.archived and action not in IN_THE_ARCHIVE:
        return "The task is archived."
    if action == "restore":
        return None if task.archived else "The task is not archived."
    if action in ("approve", "decline") and task.delete_request is not None:
        return None
    if action not in row.actions.split():
        return f"The task {row.told}."
    if action == "clean" and not task.checkouts:
        return "The task has no checkout left."
    in_checkout = action in NEED_A_CHECKOUT or (action == "send" and not task.open_attempt)
    return "The task has no checkout." if in_checkout and task.session not in task.checkouts else None


def refusals(task: TaskRecord) -> dict[str, str]:
    return {action: why for action in get_args(Action) if (why := refusal(task, action))}


def allowed(task: TaskRecord) -> list[Action]:
    return [action for action in get_args(Action) if not refusal(task, action)]


def require(task: TaskRecord, action: Action) -> None:
    if why := refusal(task, action):
        others = ", ".join(each for each in allowed(task) if each != "edit")
        remedy = "Restore it first." if task.archived else REMEDIES.get(situation(task), f"It allows: {others}.")
        raise IcodeError("BAD_STATE", f"Cannot {action} {task.id}. {why}", remedy, task=task.id, action=action)
