"""Tasks, their logs and the queue in words. Pure functions."""

from protocol.attention import Event
from protocol.queue import Queue
from protocol.supervisors import SCRIPTED
from protocol.tasks import Attempt, Task
from ui.web.spans import Span, dotted
from ui.web.wording.general import gist, span_of
from ui.words.basics import Look
from ui.words.sessions import NEEDS
from ui.words.tasks import CAUSES, ORIGINS, attempt_look, task_look, task_remark

HARNESS_TITLES = {"claude": "Claude Code", "codex": "Codex", "opencode": "OpenCode", SCRIPTED: "Scripted agent"}
ARCHIVED = Span(" · archived", "dim")
EVENTS = {
    "mira.action": "From Mira",
    "agent.note": "Note from its agent",
    "schedule.queued": "Made by its schedule",
    "task.planned": "Plan saved",
    "task.delete_requested": "Its agent asked to drop it",
    "task.messaged": "Message from you",
    "message.delivered": "Message delivered",
    "message.unconfirmed": "Message unconfirmed",
    "message.cancelled": "Message dropped",
    "task.picked": "Attempt picked",
    "task.returned": "Left out of a landing",
    "task.unmerged": "Landing undone",
    "task.backlogged": "Moved to the backlog",
    "task.watched": "In the merge queue",
    "gate.running": "Gate begun",
    "pull.open": "Pull request opened",
    "pull.closed": "Pull request closed",
    "pull.merged": "Pull request merged",
    "task.review": "Ready for review",
    "attempt.dispatching": "Attempt starting",
    "session.created": "Checkout made",
    "session.git": "Your step in git",
    "session.started": "Agent started",
    "session.asleep": "Agent put to sleep",
    "session.exited": "Agent exited",
}
TOLD_BY_THE_ATTEMPT = ("session.activity", "session.setup_failed", "session.usage", "message.sent")


def harness_title(name: str) -> str:
    return HARNESS_TITLES.get(name, name)


def runner_title(task: Task) -> str:
    return f"A race of {len(task.entrants)}" if task.entrants else harness_title(task.harness)


def waits(task: Task) -> bool:
    """Whether one that is under way stands still, or has a request, until the person acts."""
    return task.delete_request is not None or any(each.waits_for for each in task.attempts) or _cannot_merge(task)


def _cannot_merge(task: Task) -> bool:
    return task.situation == "merging" and bool(task.troubles or any(it.request.state == "closed" for it in task.pulls))


def is_urgent(task: Task) -> bool:
    return task.situation == "plan_ready" or (task.group == "under_way" and waits(task))


def task_state(task: Task, place: int | None = None) -> list[Span]:
    """`place` is in the queue."""
    look = task_look(task)
    word = f"{look.word} #{place}" if place else look.word
    return [Span(f"{word} · ", look.tone, look.shape, since=task.since)]


def task_line(task: Task) -> str:
    """What a row says beneath the title."""
    if task.proposed:
        what = " this." if task.instruction == task.title else f": {task.instruction}"
        return task_remark(task) or f"{ORIGINS[task.origin]} proposes{what}"
    if task.outcome == "rejected" and task.judgment and task.judgment.reason:
        return task.judgment.reason
    return gist(task.summary) if task.situation == "failed" else task_remark(task)


def attempt_state(attempt: Attempt) -> Span:
    look = attempt_look(attempt)
    since = attempt.ended_at or attempt.started_at or attempt.created_at
    return Span(f"{look.word} · ", look.tone, look.shape, since=since)


def attempt_title(number: int, attempt: Attempt) -> str:
    return f"{number}. {CAUSES[attempt.cause]} · {harness_title(attempt.harness)}" + (
        f" · {attempt.model}" if attempt.model else ""
    )


def previous_attempts(task: Task) -> list[list[Span]]:
    """The newest first."""
    return [
        [attempt_state(attempt), Span(attempt_title(number, attempt)), Span(gist(attempt.summary), "dim")]
        for number, attempt in reversed(list(enumerate(task.attempts[:-1], start=1)))
    ]


def queue_in_brief(queue: Queue) -> str:
    queued = queue.counts.get("queued")
    return f"{queue.held} of {queue.slots} slots in use" + (f" · {queued:,} queued" if queued else "")


def needs_tally(waiting: int, failed: int, review: int) -> list[Span]:
    tally: list[tuple[int, Look, str]] = [
        (waiting, NEEDS["blocked"], "waiting"),
        (failed, NEEDS["failed"], "failed"),
        (review, NEEDS["review"], "to review"),
    ]
    return dotted(span_of(look, f"{number:,} {word}") for number, look, word in tally if number)


def event_cells(event: Event) -> list[list[Span]]:
    subject, _, verb = event.kind.replace("_", " ").partition(".")
    title = EVENTS.get(event.kind) or (
        f"{subject.capitalize()} {verb}" if subject in ("attempt", "check", "gate") else verb.capitalize()
    )
    title = "Message from Mira" if event.details.get("sender") == "mira" else title
    detail = next(filter(None, map(event.details.get, ("detail", "reason", "subject", "branch"))), "")
    heading = [Span(title, "cut grow"), Span("", "dim", since=event.at, ago=True)]
    return [heading, *([[Span(str(detail), "whole" if event.kind == "agent.note" else "dim")]] if detail else [])]
