"""What the person's decisions do to a task. Pure rules, each of which asks the transition table first."""

from datetime import datetime

from attrs import evolve

from actors.sessions.delivery import checked_text
from actors.tasks.record import FRESH, AttemptRecord, TaskRecord
from actors.tasks.transitions import require
from actors.toolkit.ids import new_id
from protocol.errors import IcodeError
from protocol.tasks import Cause, Judgment, Outcome, Stage


def enqueued(task: TaskRecord, cause: Cause, prompt: str, now: datetime) -> TaskRecord:
    """One that goes on in a session has that session's harness, whatever a cancelled retry has asked for since."""
    earlier = task.last_in_session if cause not in FRESH else None
    harness, model = (earlier.harness, earlier.model) if earlier else (task.harness, task.model)
    attempt = AttemptRecord(new_id("att"), cause, harness, model, prompt, now)
    task = evolve(task, harness=harness, model=model, outcome=None, judgment=None, unlanded=False, archived=False)
    if cause != "plan":  # whoever asks for more work has answered a request to drop the task
        task = evolve(task, delete_request=None)
    task = evolve(task, stage=working_stage(task), proposed=False, doing="", recommendation=None)
    return evolve(task, attempts=(*task.attempts, attempt))


def working_stage(task: TaskRecord) -> Stage:
    """A planned task leaves Planning with its first completed attempt."""
    planned = task.workflow == "quick" or any(attempt.status == "completed" for attempt in task.attempts)
    return "implementing" if planned else "planning"


def finished(task: TaskRecord, outcome: Outcome, now: datetime) -> TaskRecord:
    return evolve(task, stage="done", outcome=outcome, proposed=False, delete_request=None, doing="", filed_at=now)


def start(task: TaskRecord, now: datetime) -> TaskRecord:
    require(task, "start")
    return enqueued(task, "start", "", now)


def approve(task: TaskRecord, now: datetime, *, backlog: bool = False) -> TaskRecord:
    require(task, "approve")
    if task.delete_request is not None:
        return cancel(task, now)
    return evolve(task, proposed=False) if backlog else enqueued(task, "start", "", now)


def decline(task: TaskRecord, now: datetime) -> TaskRecord:
    require(task, "decline")
    return finished(task, "cancelled", now) if task.proposed else evolve(task, delete_request=None)


def edit(task: TaskRecord, _: datetime, *, to: dict[str, str | None]) -> TaskRecord:
    """`to` has the new values by field."""
    require(task, "edit")
    after = evolve(task, **to)  # type: ignore[arg-type]
    if evolve(after, title=task.title) == task:
        return after
    if task.sessions:
        remedy = "Send its agent a message instead, or retry it with another harness."
        raise IcodeError("BAD_STATE", f"{task.id} has started, so only its title can change.", remedy)
    queued = after.open_attempt
    return after.with_attempt(evolve(queued, harness=after.harness, model=after.model)) if queued else after


def send(task: TaskRecord, now: datetime, *, text: str, sender: str = "person") -> TaskRecord:
    """An attempt under way gets the text through its session, and does not change."""
    require(task, "send")
    attempt = task.open_attempt
    if attempt is None:
        task = enqueued(task, "reply", text, now)
        return task.with_attempt(evolve(task.attempts[-1], sender=sender))
    if attempt.holds_slot:
        return task
    prompt = "\n\n".join(filter(None, [attempt.prompt, text]))
    checked_text(f"{task.instruction}\n\n{prompt}" if attempt.cause in FRESH else prompt)
    return task.with_attempt(evolve(attempt, prompt=prompt))


def cancel(task: TaskRecord, now: datetime) -> TaskRecord:
    require(task, "cancel")
    attempt = task.open_attempt
    if attempt and attempt.holds_slot:
        return evolve(task.with_attempt(evolve(attempt, stopping=True)), delete_request=None)
    if attempt:
        task = task.with_attempt(evolve(attempt, status="cancelled", ended_at=now))
    return finished(task, "cancelled", now)


def retry(task: TaskRecord, now: datetime, *, harness: str, model: str | None, base: str | None) -> TaskRecord:
    """What the person added to the instruction before it started is part of that."""
    require(task, "retry")
    added = next((attempt.prompt for attempt in reversed(task.attempts) if attempt.cause in FRESH), "")
    return enqueued(evolve(task, harness=harness, model=model, base=base), "retry", added, now)


def go_on(task: TaskRecord, now: datetime) -> TaskRecord:
    """A retry in the same checkout. What the last attempt was told is told again, since it may never have arrived."""
    require(task, "continue")
    return enqueued(task, "continue", task.attempts[-1].prompt, now)


def accept(task: TaskRecord, now: datetime, *, tree: str, unlanded: bool) -> TaskRecord:
    require(task, "accept")
    return evolve(finished(task, "accepted", now), judgment=Judgment("accepted", tree, "", now), unlanded=unlanded)


def reject(task: TaskRecord, now: datetime, *, tree: str | None, reason: str, rework: bool) -> TaskRecord:
    require(task, "reject")
    if rework:
        require(task, "send")
    after = enqueued(task, "rework", reason, now) if rework else finished(task, "rejected", now)
    return evolve(after, judgment=Judgment("rejected", tree, reason, now))


def archive(task: TaskRecord, _: datetime) -> TaskRecord:
    require(task, "archive")
    return evolve(task, archived=True)


def restore(task: TaskRecord, now: datetime) -> TaskRecord:
    require(task, "restore")
    return evolve(task, archived=False, filed_at=now)
