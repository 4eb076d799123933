"""What news of a pull request does to its task. Pure rules."""

from collections.abc import Collection
from datetime import datetime

from attrs import evolve

from actors.tasks import stages
from actors.tasks.record import TaskRecord
from actors.toolkit.text import printable, shorten
from protocol.evidence import Pull
from protocol.forge import Comment, PullRequest

MAX_COMMENTS = 20  # that wait for one task's agent; later ones follow when these are sent
MAX_COMMENT = 2000
MAX_CHECKS = 50


def linked(task: TaskRecord, now: datetime, *, pull: Pull) -> TaskRecord:
    """In place of an earlier one in that project."""
    known = task.pull_in(pull.project)
    kept = evolve(known, pushed=pull.pushed or known.pushed) if known and _same(known.request, pull.request) else pull
    merged = {project: branch for project, branch in task.merged.items() if project != pull.project}
    task = evolve(task, pulls=(*(each for each in task.pulls if each is not known), kept), merged=merged)
    return heard(task, now, request=pull.request)


def adopted(task: TaskRecord, now: datetime, *, session: str, pull: Pull) -> TaskRecord:
    """One that somebody has opened from that session's branch. A task that has had one keeps its number."""
    live = task.outcome in (None, "accepted") and not (task.reviewing or task.racing or task.pull_in(pull.project))
    return linked(task, now, pull=pull) if live and session in task.current else task


def heard(task: TaskRecord, now: datetime, *, request: PullRequest) -> TaskRecord:
    """Only by its number, and older news never replaces newer."""
    for pull in task.pulls:
        if _same(pull.request, request) and request.asked_at >= pull.request.asked_at:
            checks = sorted(request.checks, key=lambda check: check.state == "passed")[:MAX_CHECKS]
            since = pull.head_since if pull.head_since and request.head == pull.request.head else now
            task = _with(task, evolve(pull, request=evolve(request, checks=checks), head_since=since))
    return task


def settled(task: TaskRecord, now: datetime, *, whole: Collection[str]) -> TaskRecord:
    """A merged pull request counts only in the projects where it has the `whole` of the checkout's work."""
    pulls = {pull.project: pull for pull in task.pulls if pull.request.state == "merged"}
    if not pulls or task.outcome == "merged":
        return task
    kept = {project: branch for project, branch in task.merged.items() if project not in pulls}
    into = {project: f"{pull.remote}/{pull.request.base}" for project, pull in pulls.items() if project in whole}
    task = stages.merged(evolve(task, merged=kept), now, into={} if task.open_attempt else into)
    return evolve(task, stage="review") if task.stage == "merge_queue" and not task.open_pulls else task


def commented(task: TaskRecord, _: datetime, *, request: PullRequest, comments: list[Comment]) -> TaskRecord:
    """A stranger's flood cannot push out what collaborators have said."""
    for pull in task.pulls:
        if _same(pull.request, request):
            untold = sorted((each for each in comments if each.id not in pull.told), key=lambda it: not it.trusted)
            brief = [evolve(it, text=shorten(printable(it.text), MAX_COMMENT)) for it in untold[:MAX_COMMENTS]]
            read_at = None if untold[MAX_COMMENTS:] else request.updated_at
            task = _with(task, evolve(pull, comments=brief, comments_read_at=read_at))
    return task


def _with(task: TaskRecord, pull: Pull) -> TaskRecord:
    return evolve(task, pulls=tuple(pull if each.project == pull.project else each for each in task.pulls))


def _same(one: PullRequest, other: PullRequest) -> bool:
    return (one.repository, one.number) == (other.repository, other.number)
