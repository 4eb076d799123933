"""The one table that decides what the person may do with a task, and so which buttons are enabled."""

from collections.abc import Iterator
from typing import get_args

from attrs import frozen

from actors.tasks.record import TaskRecord
from actors.tasks.troubles import troubles
from protocol.errors import IcodeError
from protocol.tasks import Action, Group, Outcome, Shelf, Situation, Status


@frozen
class Row:
    group: Group
    told: str  # ends the sentence "The task …"
    actions: str


_AT_REST = "edit send cancel retry accept reject archive check pick prune plan restage gate rebase publish send_back"
TABLE: dict[Situation, Row] = {
    "proposed": Row("proposed", "is a proposal", "approve decline edit"),
    "backlog": Row("backlog", "is in the backlog", "start edit cancel archive plan"),
    "queued": Row("queued", "is queued", "start edit move send cancel plan restage"),
    "starting": Row("under_way", "is starting", "edit cancel plan restage"),
    "under_way": Row("under_way", "is under way", "edit send cancel plan restage approve gate"),
    "stopping": Row("under_way", "is being stopped", "edit cancel"),
    "plan_ready": Row("review", "has a plan to approve", "approve edit send cancel archive plan restage"),
    "gating": Row("under_way", "is in a gate", "edit cancel restage"),
    "held": Row("failed", "is idle, and not in review", _AT_REST),
    "failed": Row("failed", "has failed", f"{_AT_REST} continue"),
    "raced": Row("review", "is a race in which none is picked", "edit send cancel retry reject archive check pick"),
    "review": Row("review", "awaits review", f"{_AT_REST} land merge"),
    "drafted": Row("review", "is a review of another's work", "edit send cancel retry archive submit"),
    "landing": Row("under_way", "is in a landing train", "edit"),
    "merging": Row("under_way", "is in the merge queue", "edit cancel restage merge send_back"),
    "accepted": Row("finished", "is accepted", "edit archive clean accept check land merge publish rebase send_back"),
    "closed": Row("finished", "is done", "edit archive clean"),
    "dropped": Row("finished", "is finished", "edit retry continue archive clean"),
}
IN_THE_ARCHIVE = ("restore", "clean")
ON_ITS_OWN_WORK = ("accept", "check", "land", "merge", "publish", "rebase", "gate", "send_back")
NEED_A_CHECKOUT = ("continue", *ON_ITS_OWN_WORK)
IDLE_WAITS = ("blocked", "interrupted", "asleep", "plan")
VERBS: dict[Action, str] = {
    "pick": "pick an attempt of",
    "prune": "clean the other attempts of",
    "plan": "change the plan of",
    "restage": "change the stage of",
    "gate": "run the review gate of",
    "send_back": "send back",
}

REMEDIES: dict[Situation, str] = {
    "proposed": "Approve or decline it.",
    "backlog": "Start it first.",
    "queued": "Wait for it, or cancel it.",
    "starting": "Try again in a moment.",
    "under_way": "Wait for it, or cancel it.",
    "gating": "Wait for it, or move it back.",
    "raced": "Pick one with `icode task pick`.",
}
_OPEN: dict[Status, Situation] = {"queued": "queued", "dispatching": "starting"}
_FINISHED: dict[Outcome, Situation] = {"accepted": "accepted", "merged": "closed", "reviewed": "closed"}


def situation(task: TaskRecord) -> Situation:
    attempt = task.attempt
    if attempt and attempt.open:
        if attempt.stopping:
            return "stopping"
        return _OPEN.get(attempt.status, "under_way")
    if task.landing or task.gating or task.before_rebase:
        return "landing" if task.landing else "gating"
    if task.outcome:
        return _FINISHED.get(task.outcome, "dropped")
    if task.proposed or attempt is None or task.stage == "backlog":
        return "proposed" if task.proposed else "backlog"
    if task.stage == "merge_queue":
        return "merging"
    if task.stage == "review":
        return "raced" if task.racing else "drafted" if task.reviewing else "review"
    if attempt.status == "failed" and not (task.gate and task.gate.kind == "review"):
        return "failed"
    return "plan_ready" if task.stage == "planning" else "held"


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
    return next(_objections(task, action), None)


def _objections(task: TaskRecord, action: Action) -> Iterator[str]:
    """Beyond those of its row."""
    attempt, waits = task.open_attempt, bool(task.holder and task.holder.waits_for in IDLE_WAITS)
    if task.racing and (action in ("continue", "restage", *ON_ITS_OWN_WORK) and action != "check"):
        yield "The task is a race in which none is picked."
    if task.reviewing and action in ("restage", *ON_ITS_OWN_WORK):
        yield "The task is a review of another's work."
    in_checkout = action in NEED_A_CHECKOUT or (action == "send" and not attempt)
    if in_checkout and task.session not in task.checkouts:
        yield "The task has no checkout."
    match action:
        case "clean" if not task.checkouts:
            yield "The task has no checkout left."
        case "prune" if not set(task.checkouts) - set(task.current):
            yield "The task has no other checkouts."
        case "start" if attempt and not task.awaits:
            yield "The task is queued."
        case "pick" if not any(each.lane for each in task.attempts):
            yield "The task is no race."
        case "plan" | "gate" if not task.gated:
            yield "The task is a quick one."
        case "approve" if attempt and not (task.stage == "planning" and task.plan and waits):
            yield "The task is under way."
        case "gate" if attempt and not waits:
            yield "Its agent is at work."
        case "gate" | "publish" | "rebase" if task.stage == "planning":
            yield "The task is still being planned."
        case "accept" if task.outcome and not (task.judgment and task.judgment.stale):
            yield "The task is accepted."
        case "send_back" if not troubles(task):
            yield "Nothing is wrong with it."
        case "land" if task.open_pulls:
            yield "The task has an open pull request."
        case "land" | "merge" if task.gated and not (task.verdict and task.verdict.approved):
            yield "The task has not passed its review gate."


def refusals(task: TaskRecord) -> dict[str, str]:
    return {action: why for action in get_args(Action) if (why := refusal(task, action))}


def allowed(task: TaskRecord) -> list[Action]:
    return [action for action in get_args(Action) if not refusal(task, action)]


def require(task: TaskRecord, action: Action) -> None:
    if why := refusal(task, action):
        others = ", ".join(each for each in allowed(task) if each != "edit")
        remedy = "Restore it first." if task.archived else REMEDIES.get(situation(task), f"It allows: {others}.")
        raise IcodeError(
            "BAD_STATE", f"Cannot {VERBS.get(action, action)} {task.id}. {why}", remedy, task=task.id, action=action
        )
