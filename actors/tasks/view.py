"""A task as clients see it, and what in it needs the person."""

from attrs import evolve

from actors.tasks import transitions
from actors.tasks.record import AttemptRecord, TaskRecord
from actors.toolkit.text import shorten
from protocol.attention import Need
from protocol.tasks import Attempt, Task

BRIEF = 300  # characters of a long text in a list
TOLD_IN_FULL = 10  # the latest attempts; more would not always fit one answer
MAX_NEED = 1000


def task_view(task: TaskRecord) -> Task:
    earlier, latest = task.attempts[:-TOLD_IN_FULL], task.attempts[-TOLD_IN_FULL:]
    return _view(task, [*map(_brief_attempt, earlier), *(_attempt(each, each.prompt, each.summary) for each in latest)])


def brief_view(task: TaskRecord) -> Task:
    judgment = task.judgment and evolve(task.judgment, reason=shorten(task.judgment.reason, BRIEF))
    brief = evolve(
        task,
        instruction=shorten(task.instruction, BRIEF),
        plan=task.plan and shorten(task.plan, BRIEF),
        judgment=judgment,
    )
    return _view(brief, [_brief_attempt(attempt) for attempt in task.attempts])


def need_of(task: TaskRecord) -> Need | None:
    """A dialog is its session's need, and a limit the queue's."""
    attempt, situation = task.attempt, transitions.situation(task)
    session = task.session if task.session in task.checkouts else None
    need = Need("proposal", task.project, session, task.id, task.title, "", task.since)
    if task.archived or task.outcome or situation == "stopping":
        return None
    if task.delete_request is not None:
        return _saying(need, f"Its agent asks to drop the task: {task.delete_request}")
    if attempt is None:
        return _saying(need, task.dispatch.reason if task.dispatch else "", task.instruction) if task.proposed else None
    flag = task.dispatch.flag if task.dispatch else ""
    if situation == "review":
        return _saying(evolve(need, kind="review"), flag, attempt.summary or "Its agent has finished.")
    if situation == "failed":
        return _saying(evolve(need, kind="setup_failed" if attempt.failed_setup else "failed"), flag, attempt.summary)
    if attempt.waits_for in (None, "dialog", "limited"):
        return None
    return _saying(evolve(need, kind="interrupted" if attempt.waits_for == "interrupted" else "blocked"), attempt.note)


def _saying(need: Need, *summary: str) -> Need:
    return evolve(need, summary=shorten(" ".join(filter(None, summary)), MAX_NEED))


def _view(task: TaskRecord, attempts: list[Attempt]) -> Task:
    if task.attempt and task.attempt.unmade and task.session not in task.checkouts:
        attempts[-1] = evolve(attempts[-1], session=None)
    return Task(
        id=task.id,
        project=task.project,
        title=task.title,
        instruction=task.instruction,
        origin=task.origin,
        source=task.source,
        harness=task.harness,
        model=task.model,
        base=task.base,
        workflow=task.workflow,
        stage=task.stage,
        outcome=task.outcome,
        proposed=task.proposed,
        archived=task.archived,
        plan=task.plan,
        check="none",
        status=attempts[-1].status if attempts else None,
        attempts=attempts,
        session=next((attempt.session for attempt in reversed(attempts) if attempt.session), None),
        summary=attempts[-1].summary if attempts else "",
        doing=task.doing,
        delete_request=task.delete_request,
        judgment=task.judgment,
        unlanded=task.unlanded,
        dispatch=task.dispatch,
        recommendation=task.recommendation,
        group=transitions.group(task),
        actions=transitions.allowed(task),
        since=task.since,
        created_at=task.created_at,
    )


def _brief_attempt(attempt: AttemptRecord) -> Attempt:
    return _attempt(attempt, shorten(attempt.prompt, BRIEF), shorten(attempt.summary, BRIEF))


def _attempt(attempt: AttemptRecord, prompt: str, summary: str) -> Attempt:
    return Attempt(
        id=attempt.id,
        status=attempt.status,
        session=attempt.session,
        cause=attempt.cause,
        harness=attempt.harness,
        prompt=prompt,
        summary=summary,
        waits_for=attempt.waits_for,
        note=attempt.note,
        created_at=attempt.created_at,
        started_at=attempt.started_at,
        ended_at=attempt.ended_at,
    )
