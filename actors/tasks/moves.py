"""What the person's decisions do to a task. Pure rules, each of which asks the transition table first."""

from datetime import datetime

from attrs import evolve

from actors.sessions.delivery import checked_text
from actors.tasks import evidence
from actors.tasks.races import in_lanes
from actors.tasks.record import FRESH, AttemptRecord, TaskRecord
from actors.tasks.transitions import require
from actors.toolkit.ids import new_id
from protocol.errors import IcodeError
from protocol.evidence import Gate
from protocol.tasks import Cause, Judgment, Outcome, Stage


def enqueued(task: TaskRecord, cause: Cause, prompt: str, now: datetime) -> TaskRecord:
    """One that goes on in a session has that session's harness, whatever a cancelled retry has asked for since."""
    earlier = task.last_in_session if cause not in FRESH else None
    harness, model = (earlier.harness, earlier.model) if earlier else (task.harness, task.model)
    attempt = AttemptRecord(
        new_id("att"), cause, harness, model, prompt, now, lane=task.attempt.lane if task.attempt else 0
    )
    attempts = [
        evolve(attempt, id=new_id("att"), harness=each.harness, model=each.model, lane=lane)
        for lane, each in enumerate(task.entrants)
    ]
    if task.outcome == "merged":  # what follows is new work
        task = evolve(task, merged={}, pulls=(), verdict=None)
    task = evolve(task, merged={project: branch for project, branch in task.merged.items() if branch})
    task = evolve(task, harness=harness, model=model, outcome=None, judgment=None, unlanded=False, archived=False)
    if cause != "plan":  # whoever asks for more work has answered a request to drop the task
        task = evolve(task, delete_request=None)
    if cause != "rebase":  # which is a step of its gate
        task = evolve(task, gate=None, resumes_in=None, before_rebase={}, reworks={}, returned="", landing=None)
    if task.plan_state != "settled":  # each planning attempt ends with a plan of its own
        task = evolve(task, plan_state="open")
    task = evolve(evidence.overtaken(task), stage=working_stage(task), proposed=False, doing="", recommendation=None)
    return evolve(task, attempts=(*task.attempts, *(attempts or [attempt])))


def working_stage(task: TaskRecord) -> Stage:
    return "planning" if task.gated and task.plan_state != "settled" else "implementing"


def finished(task: TaskRecord, outcome: Outcome, now: datetime) -> TaskRecord:
    task = evolve(task, gate=None if task.gating else task.gate, landing=None)
    if outcome != "accepted":
        task = evidence.called_off(task)
    return evolve(task, stage="done", outcome=outcome, proposed=False, delete_request=None, doing="", filed_at=now)


def to_implementing(task: TaskRecord, now: datetime) -> TaskRecord:
    return enqueued(evolve(task, plan_state="settled"), "plan", "", now)


def gating(task: TaskRecord, now: datetime) -> TaskRecord:
    return evolve(task, stage="implementing", gate=Gate(new_id("gat"), "review", now), returned="")


def moved_back(task: TaskRecord, stage: Stage, now: datetime) -> TaskRecord:
    """For one that has no open attempt."""
    gate = None if task.gating or stage != "review" else task.gate
    task = evolve(evidence.called_off(task), stage=stage, gate=gate, resumes_in=None, doing="")
    if stage in ("backlog", "planning"):
        task = evolve(task, plan_state="open", verdict=None)
    return _begun(task, now) if stage == "planning" else task


def start(task: TaskRecord, now: datetime) -> TaskRecord:
    require(task, "start")
    return evolve(task, after=(), awaits=()) if task.open_attempt else _begun(task, now)


def _begun(task: TaskRecord, now: datetime) -> TaskRecord:
    """In the checkout that it has, if it was moved back."""
    return enqueued(
        task, "start" if task.session not in task.checkouts else "replan" if task.gated else "continue", "", now
    )


def approve(task: TaskRecord, now: datetime, *, backlog: bool = False) -> TaskRecord:
    require(task, "approve")
    if task.delete_request is not None:
        return cancel(task, now)
    return evolve(task, proposed=False) if backlog else enqueued(task, "start", "", now)


def decline(task: TaskRecord, now: datetime) -> TaskRecord:
    require(task, "decline")
    return finished(task, "cancelled", now) if task.proposed else evolve(task, delete_request=None)


def edit(task: TaskRecord, _: datetime, *, to: dict[str, object]) -> TaskRecord:
    """`to` has the new values by field."""
    require(task, "edit")
    after = evolve(task, **to)  # type: ignore[arg-type]
    if evolve(after, title=task.title, publish=task.publish) == task:
        return after
    if task.entrants and (after.harness, after.model) != (task.harness, task.model):
        raise IcodeError("BAD_STATE", f"{task.id} is a race, so its harnesses cannot change.", "Make a new task.")
    if task.sessions:
        remedy = "Send its agent a message instead, or retry it with another harness."
        raise IcodeError("BAD_STATE", f"{task.id} has started, so only its title can change.", remedy)
    queued = None if task.entrants else after.open_attempt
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
    if not task.open_attempt:
        return finished(task, "cancelled", now)
    return in_lanes(_called_off, lambda lane: lane.open_attempt)(task, now)


def _called_off(task: TaskRecord, now: datetime) -> TaskRecord:
    attempt = task.attempts[-1]
    if attempt.holds_slot:
        return evolve(task.with_attempt(evolve(attempt, stopping=True, back_to=None)), delete_request=None)
    return finished(task.with_attempt(evolve(attempt, status="cancelled", ended_at=now)), "cancelled", now)


def retry(task: TaskRecord, now: datetime, *, harness: str, model: str | None, base: str | None) -> TaskRecord:
    """What the person added to the instruction before it started is part of that. Another harness ends a race."""
    require(task, "retry")
    if (harness, model) != (task.harness, task.model):
        task = evolve(task, entrants=())
    if any(pull.pushed for pull in task.open_pulls):
        remedy = "Send its agent a message instead, or close the pull request first."
        raise IcodeError("PULL_REQUEST_OPEN", f"The pull request of {task.id} belongs to its present checkout.", remedy)
    task = evolve(task, pulls=tuple(pull for pull in task.pulls if not pull.pushed), verdict=None, draft=None)
    if task.reviewing and task.newer_head:
        task = evolve(task, reviewing=evolve(task.reviewing, head=task.newer_head), newer_head=None)
    added = next((attempt.prompt for attempt in reversed(task.attempts) if attempt.cause in FRESH), "")
    return enqueued(evolve(task, harness=harness, model=model, base=base), "retry", added, now)


def go_on(task: TaskRecord, now: datetime) -> TaskRecord:
    """A retry in the same checkout. What the last attempt was told is told again, since it may never have arrived."""
    require(task, "continue")
    return enqueued(task, "continue", task.attempts[-1].prompt, now)


def accept(task: TaskRecord, now: datetime, *, tree: str, unlanded: bool) -> TaskRecord:
    require(task, "accept")
    if task.outcome:  # again, so the files that a landing may have returned are no more
        task = evolve(task, returned="")
    return evolve(finished(task, "accepted", now), judgment=Judgment("accepted", tree, "", now), unlanded=unlanded)


def reject(task: TaskRecord, now: datetime, *, tree: str | None, reason: str, rework: bool) -> TaskRecord:
    require(task, "reject")
    if rework:
        require(task, "send")
        if task.racing:
            raise IcodeError("BAD_STATE", f"{task.id} is a race in which none is picked.", "Pick one first.")
    after = enqueued(task, "rework", reason, now) if rework else finished(task, "rejected", now)
    return evolve(after, judgment=Judgment("rejected", tree, reason, now))


def archive(task: TaskRecord, _: datetime) -> TaskRecord:
    require(task, "archive")
    return evolve(evidence.called_off(task), archived=True)


def restore(task: TaskRecord, now: datetime) -> TaskRecord:
    require(task, "restore")
    return evolve(task, archived=False, filed_at=now)
