"""Which changes of a task are events. Pure rules."""

from collections.abc import Iterator
from datetime import datetime

from actors.store.events import NewEvent
from actors.tasks.record import AttemptRecord, TaskRecord
from actors.toolkit.text import shorten

MAX_DETAIL = 2000

Found = Iterator[tuple[str, dict[str, object]]]


def events_between(before: TaskRecord | None, after: TaskRecord, at: datetime) -> list[NewEvent]:
    if before is None:
        found = [("task.proposed" if after.proposed else "task.created", dict[str, object](origin=after.origin))]
    else:
        found = list(_decisions(before, after))
    known = {attempt.id: attempt for attempt in before.attempts[-1:]} if before else {}
    for attempt in after.attempts[max(len(before.attempts) - 1, 0) if before else 0 :]:
        found += _steps(known.get(attempt.id), attempt)
    if before and after.outcome == "cancelled" != before.outcome:
        found.append(("task.declined" if before.proposed else "task.cancelled", {}))
    if before and after.stage == "review" and (before.stage != "review" or before.attempt != after.attempt):
        found.append(("task.review", {"summary": shorten(after.attempts[-1].summary, MAX_DETAIL)}))
    return [NewEvent(kind, after.project, None, details, at, after.id) for kind, details in found]


def _decisions(before: TaskRecord, after: TaskRecord) -> Found:
    if before.proposed and not (after.proposed or after.outcome):
        yield "task.approved", {}
    if edited := [
        name for name in ("title", "instruction", "harness", "model", "base") if _differs(before, after, name)
    ]:
        yield "task.edited", {"fields": edited}
    if after.plan != before.plan:
        yield "task.planned", {}
    if after.delete_request not in (None, before.delete_request):
        yield "task.delete_requested", {"reason": after.delete_request}
    if (judgment := after.judgment) and judgment != before.judgment:
        details: dict[str, object] = {"tree": judgment.tree, "reason": shorten(judgment.reason, MAX_DETAIL)}
        rework = judgment.verdict == "rejected" and not after.outcome
        yield f"task.{judgment.verdict}", details | ({"rework": True} if rework else {})
    if after.archived != before.archived:
        yield "task.archived" if after.archived else "task.restored", {}


def _steps(before: AttemptRecord | None, after: AttemptRecord) -> Found:
    if before is None or (before.status, before.waits_for) != (after.status, after.waits_for):
        kind = "interrupted" if after.waits_for == "interrupted" else after.status
        detail = after.summary or after.note or (after.prompt if before is None else "")
        about = {"attempt": after.id, "cause": after.cause, "waits_for": after.waits_for}
        yield f"attempt.{kind}", {**about, "detail": shorten(detail, MAX_DETAIL)}


def _differs(before: TaskRecord, after: TaskRecord, field: str) -> bool:
    return bool(getattr(before, field) != getattr(after, field))
