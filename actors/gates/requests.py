"""What a request for the person's review does to its task. Pure rules."""

from datetime import datetime

from attrs import evolve

from actors.tasks import moves, transitions
from actors.tasks.record import TaskRecord
from protocol.evidence import ReviewDraft
from protocol.forge import PullRequest


def source_of(request: PullRequest) -> str:
    return f"{request.repository}#{request.number}"


def asked(task: TaskRecord, now: datetime, *, request: PullRequest, direct: bool, may_start: bool) -> TaskRecord:
    """GitHub's search lags, so one that was just reviewed may still be listed. It then names the person no more."""
    if task.proposed:
        return evolve(task, reviewing=request, newer_head=None, requested=True)
    renewed = not task.requested or (task.outcome == "reviewed" and direct)
    if not (task.outcome and renewed and request.asked_at > task.filed_at):
        return evolve(task, requested=True) if not task.outcome else task
    return reopened(task, now, request, may_start and direct)


def reopened(task: TaskRecord, now: datetime, request: PullRequest, may_start: bool) -> TaskRecord:
    return offered(evolve(task, outcome=None, archived=False, stage="backlog", draft=None), now, request, may_start)


def heard(task: TaskRecord, _: datetime, *, request: PullRequest) -> TaskRecord:
    """Its draft stays that of the commit which was read."""
    if not task.reviewing or task.outcome:
        return task
    newer = request.head if request.head != task.reviewing.head else None
    return evolve(task, reviewing=evolve(task.reviewing, state=request.state), newer_head=newer)


def offered(task: TaskRecord, now: datetime, request: PullRequest, may_start: bool) -> TaskRecord:
    """A fork's code runs only on the person's say."""
    task = evolve(task, proposed=True, reviewing=request, newer_head=None, requested=True)
    return moves.approve(task, now) if may_start and not request.fork else task


def no_longer_asked(task: TaskRecord, now: datetime) -> TaskRecord:
    """What its agent has begun is left for the person to judge."""
    withdrawn = task.requested or (task.reviewing and task.reviewing.state != "open")
    unbegun = withdrawn and transitions.situation(task) in ("proposed", "queued")
    task = evolve(task, requested=False)
    return task if not unbegun else moves.decline(task, now) if task.proposed else moves.cancel(task, now)


def submitted(task: TaskRecord, now: datetime, *, draft: ReviewDraft) -> TaskRecord:
    task = evolve(task, draft=draft)
    return task if task.open_attempt else moves.finished(task, "reviewed", now)
