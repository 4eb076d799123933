"""Which queued attempts may take a slot, and what a usage limit does to the queue. Pure rules."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

from attrs import evolve, frozen

from actors.tasks.record import TaskRecord
from protocol.queue import Limit

ARCHIVE_AFTER = timedelta(days=7)
AHEAD = ("rework", "reply", "plan", "replan", "fix", "rebase")  # the causes that go to the front of the queue


@frozen
class Holder:
    task: str
    project: str
    schedule: str | None
    target: str


@frozen
class Barred:
    """The first queued attempt that none of these names is dispatched."""

    projects: list[str]
    harnesses: list[str]
    schedules: list[str]  # two runs of one schedule never overlap


def barred(
    holders: list[Holder], slots: int, project_slots: Mapping[str, int], limits: Iterable[Limit], *, paused: bool
) -> Barred | None:
    """None if nothing may be dispatched."""
    if paused or len(holders) >= slots:
        return None
    held = Counter(holder.project for holder in holders)
    return Barred(
        [project for project, most in project_slots.items() if held[project] >= most],
        [limit.harness for limit in limits],
        [holder.schedule for holder in holders if holder.schedule],
    )


def barred_targets(holders: list[Holder], target_slots: Mapping[str, int], cut_off: Iterable[str]) -> list[str]:
    """A task for a target that is cut off would only keep a slot from the others."""
    held = Counter(holder.target for holder in holders)
    return [*cut_off, *(target for target, most in target_slots.items() if held[target] >= most)]


def limit_after(limit: Limit | None, before: TaskRecord, after: TaskRecord, now: datetime) -> Limit | None:
    """The limit of the task's harness. An attempt that met it, is prompted and completes proves that it is over."""
    was, holder = before.holder, after.holder
    waited = was and (was.id, was.waits_for, was.resets_at)
    if holder and holder.waits_for == "limited" and waited != (holder.id, "limited", holder.resets_at):
        standing = limit if limit and not limit.resuming_at else None
        since, resets_at = (standing.since, standing.resets_at) if standing else (now, None)
        return Limit(holder.harness, after.project, after.id, holder.note, since, holder.resets_at or resets_at)
    if limit and was and was.met_limit and after.attempts[len(before.attempts) - 1].status == "completed":
        return evolve(limit, resuming_at=limit.resuming_at or now)
    return limit


def resumes_at(limit: Limit, *, by_itself: bool) -> datetime | None:
    """When the next of its tasks goes on. None if that is for the person to say."""
    return limit.resuming_at or (limit.resets_at if by_itself else None)
