"""How an attempt goes on without the person: its dispatch, its session's news, its end. Pure rules."""

from datetime import datetime

from attrs import evolve

from actors.sessions import handover
from actors.sessions.record import Record
from actors.tasks import evidence, moves
from actors.tasks.moves import enqueued, finished, working_stage
from actors.tasks.record import FRESH, AttemptRecord, TaskRecord
from actors.tasks.verdicts import Verdict, verdict
from actors.toolkit.ids import new_id
from protocol.tasks import Status


def dispatched(task: TaskRecord, now: datetime) -> TaskRecord:
    attempt = task.attempts[-1]
    fresh = [new_id("ses") for _ in (task.project, *task.also)]
    session, *companions = fresh if attempt.cause in FRESH else task.parts.values()
    attempt = evolve(attempt, session=session, companions=tuple(companions))
    return task.with_attempt(evolve(attempt, status="dispatching", started_at=now))


def observed(task: TaskRecord, now: datetime, *, session: Record) -> TaskRecord:
    """With the latest record of the task's session."""
    if session.id != task.session:
        return task
    if not task.holder:
        task = _after_typed_prompt(task, session, now)
    attempt = task.holder
    if attempt is None or attempt.stopping or awaits_handover(attempt, session):
        return task
    if attempt.block and session.turn.number > attempt.block.turn:
        attempt = evolve(attempt, block=None)
        task = evolve(task.with_attempt(attempt), stage=working_stage(task))
    found = _verdict(task, attempt, session, now)
    attempt = evolve(attempt, turn=session.turn.number)
    if found.status in ("completed", "failed"):
        attempt = evolve(attempt, failed_setup=session.state == "setup_failed")
        return _ended(task.with_attempt(attempt), found.status, found.text, now)
    attempt = evolve(attempt, status=found.status, waits_for=found.waits_for, note=found.text)
    met_limit = attempt.met_limit or found.waits_for == "limited"
    return task.with_attempt(evolve(attempt, resets_at=found.resets_at, met_limit=met_limit))


def next_look(task: TaskRecord, session: Record, now: datetime) -> datetime | None:
    """When time alone may change the task."""
    return _verdict(task, task.holder, session, now).stands_until if task.holder else None


def awaits_handover(attempt: AttemptRecord, session: Record) -> bool:
    return attempt.ticket is not None and handover.is_due(session, attempt.ticket)


def failed(task: TaskRecord, now: datetime, *, why: str, session: Record | None) -> TaskRecord:
    """It could not be started, or its session is gone."""
    holder = task.holder
    if holder is None or holder.stopping:
        return task
    return _ended(task.with_attempt(_left(holder, session)), "failed", why, now)


def completed(task: TaskRecord, now: datetime) -> TaskRecord:
    """On the person's word, where its agent stands still."""
    return _ended(task, "completed", task.attempts[-1].note, now)


def delayed(task: TaskRecord, _: datetime, *, why: str) -> TaskRecord:
    holder = task.holder
    return task.with_attempt(evolve(holder, note=why)) if holder and holder.status == "dispatching" else task


def stopped(task: TaskRecord, now: datetime, *, session: Record | None) -> TaskRecord:
    """The processes of a cancelled attempt have ended."""
    holder = task.holder
    if holder is None or not holder.stopping:
        return task
    return _ended(task.with_attempt(_left(holder, session)), "cancelled", "", now)


def resumed(task: TaskRecord, _: datetime) -> TaskRecord:
    """After a limit. The new ticket makes its runner tell the agent to go on."""
    attempt = evolve(task.attempts[-1], status="running", waits_for=None, note="", resets_at=None)
    return task.with_attempt(evolve(attempt, resumed=attempt.resumed + 1, met_limit=False))


def _verdict(task: TaskRecord, attempt: AttemptRecord, session: Record, now: datetime) -> Verdict:
    return verdict(attempt, session, now, lacks_plan=task.stage == "planning" and task.plan_state == "open")


def _after_typed_prompt(task: TaskRecord, session: Record, now: datetime) -> TaskRecord:
    """The agent is at work already, so this waits for no slot."""
    if session.turn.number <= max(each.turn for each in task.attempts if each.session == session.id):
        return task
    queued = task.open_attempt
    if queued and queued.cause not in FRESH:
        return dispatched(task, now)  # its prompt follows the typed one
    if queued:
        summary = "A prompt was typed into the earlier session instead."
        task = task.with_attempt(evolve(queued, status="cancelled", summary=summary, ended_at=now))
    task = dispatched(enqueued(task, "typed", "", now), now)
    return task.with_attempt(evolve(task.attempts[-1], status="running"))


def _left(attempt: AttemptRecord, session: Record | None) -> AttemptRecord:
    if session:
        return evolve(attempt, turn=session.turn.number)
    return evolve(attempt, session=None) if attempt.unmade else attempt


def _ended(task: TaskRecord, status: Status, summary: str, now: datetime) -> TaskRecord:
    attempt = evolve(task.attempts[-1], status=status, summary=summary, ended_at=now, stopping=False)
    attempt = evolve(attempt, waits_for=None, note="", block=None, resets_at=None)
    after = evolve(task.with_attempt(attempt), doing="")
    if status == "cancelled":
        return moves.moved_back(after, attempt.back_to, now) if attempt.back_to else finished(after, "cancelled", now)
    if attempt.cause == "rebase" and task.resumes_in:  # its gate judges the result
        return evolve(after, stage=task.resumes_in, resumes_in=None)
    if status == "failed":
        return evolve(after, stage=working_stage(after))
    if task.stage == "planning":
        return after if task.plan_state == "to_approve" else moves.to_implementing(after, now)
    if task.gated:
        return moves.gating(after, now)
    return evidence.due(evolve(after, stage="review"), now, sessions=[] if task.reviewing else after.current)
