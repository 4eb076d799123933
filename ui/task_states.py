"""A task's state as a shape and a word, the same in the control room and on the command line."""

from protocol.queue import Limit
from protocol.tasks import Attempt, Cause, Origin, Task, Wait
from ui.states import NEEDS, Look

WAITS: dict[Wait, Look] = {
    "dialog": Look("◆", "Needs you", "need"),
    "blocked": NEEDS["blocked"],
    "limited": NEEDS["limited"],
    "plan": Look("◆", "No plan yet", "need"),
    "message": Look("◆", "Message held", "need"),
    "asleep": Look("☾", "Asleep", "need"),
    "interrupted": NEEDS["interrupted"],
}
STATUSES = {
    "queued": Look("◌", "Queued", "dim"),
    "dispatching": Look("◌", "Starting", "work"),
    "running": Look("●", "Working", "work"),
    "waiting": WAITS["dialog"],
    "completed": Look("✓", "Completed", "ok"),
    "failed": NEEDS["failed"],
    "cancelled": Look("■", "Cancelled", "dim"),
}
OUTCOMES = {
    "accepted": Look("✓", "Accepted", "ok"),
    "merged": Look("✓", "Merged", "ok"),
    "reviewed": Look("✓", "Reviewed", "ok"),
    "rejected": Look("✕", "Rejected", "dim"),
    "cancelled": STATUSES["cancelled"],
}
CAUSES: dict[Cause, str] = {
    "start": "First attempt",
    "retry": "Retry in a fresh checkout",
    "continue": "Retry in the same checkout",
    "rework": "Rework",
    "reply": "Reply",
    "typed": "Typed in its terminal",
    "plan": "Implementation of the plan",
}
ORIGINS: dict[Origin, str] = {
    "person": "You",
    "mira": "Mira",
    "supervisor": "The supervisor",
    "agent": "A task's agent",
    "schedule": "A schedule",
}


def attempt_look(attempt: Attempt) -> Look:
    return WAITS[attempt.waits_for] if attempt.waits_for else STATUSES[attempt.status]


def task_look(task: Task) -> Look:
    if task.unlanded:
        return Look("✓", "Accepted · not in its base", "need")
    if task.outcome:
        return OUTCOMES[task.outcome]
    if task.group == "review":
        return NEEDS["review"]
    if not task.attempts:
        return NEEDS["proposal"] if task.proposed else Look("○", "Backlog", "dim")
    look = attempt_look(task.attempts[-1])
    return look._replace(word="Planning") if task.stage == "planning" and look == STATUSES["running"] else look


def task_remark(task: Task) -> str:
    """The one thing most worth knowing about it now."""
    if task.delete_request is not None:
        return f"Its agent asks to drop it: {task.delete_request}"
    return (task.attempts[-1].note if task.attempts else "") or task.doing or task.summary


def limit_outlook(limit: Limit) -> str:
    if limit.resuming_at:
        return "Its tasks are going on, one by one."
    return (
        f"It resets {limit.resets_at.astimezone():%a %d %b at %H:%M}."
        if limit.resets_at
        else "Its reset time is unknown."
    )


def advice(task: Task) -> str | None:
    """Mira's recommendation, after her name."""
    if task.recommendation is None or task.group != "review":
        return None
    verb = {"accept": "accepting it", "rework": "rework", "reject": "rejecting it"}[task.recommendation.verdict]
    return f"recommends {verb}: {task.recommendation.reason}"


def flag(task: Task) -> str | None:
    return (task.dispatch.flag or None) if task.dispatch and "accept" in task.actions else None
