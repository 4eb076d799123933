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
    known = {attempt.id: attempt for attempt in before.attempts} if before else {}
    for attempt in after.attempts:
        found += _steps(known.get(attempt.id), attempt)
    if before:
        found += [*_evidence(before, after), *_milestones(before, after)]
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
    if (judgment := after.judgment) and judgment.at != (before.judgment and before.judgment.at):
        about: dict[str, object] = {"tree": judgment.tree, "reason": shorten(judgment.reason, MAX_DETAIL)}
        yield f"task.{judgment.verdict}", about if after.outcome else {**about, "rework": True}
    if before.racing and not after.racing and (picked := after.attempts[-1]) in before.attempts:
        yield "task.picked", {"attempt": picked.id, "detail": picked.harness}
    if after.archived != before.archived:
        yield "task.archived" if after.archived else "task.restored", {}


def _evidence(before: TaskRecord, after: TaskRecord) -> Found:
    known = {each.id: each.state for each in before.evidence}
    for each in after.evidence:
        if each.is_result and known.get(each.id) != each.state:
            yield f"check.{each.state}", {"tree": each.tree, "detail": shorten(each.detail, MAX_DETAIL)}
    was, gate = before.gate, after.gate
    if gate and (not was or (was.id, was.status) != (gate.id, gate.status)):
        yield f"gate.{gate.status}", {"gate": gate.kind, "detail": shorten(gate.detail, MAX_DETAIL)}
    elif was and before.gating and not gate:
        sent_back = after.reworks.get("gate", 0) > before.reworks.get("gate", 0)
        yield "gate.rejected" if sent_back else "gate.cancelled", {"gate": was.kind}
    states = {(it.project, it.request.number): it.request.state for it in before.pulls}
    for it in after.pulls:
        if states.get((it.project, it.request.number)) != it.request.state:
            yield f"pull.{it.request.state}", {"number": it.request.number, "detail": it.request.url}
    if after.returned not in ("", before.returned):
        yield "task.returned", {"detail": shorten(after.returned, MAX_DETAIL)}


def _milestones(before: TaskRecord, after: TaskRecord) -> Found:
    if before.outcome == "merged" and after.outcome != "merged" and not after.open_attempt:
        yield "task.unmerged", {}
    elif after.outcome == "cancelled" != before.outcome:
        yield "task.declined" if before.proposed else "task.cancelled", {}
    elif after.outcome in ("merged", "reviewed") and after.outcome != before.outcome:
        yield f"task.{after.outcome}", {"detail": ", ".join(after.merged.values())}
    elif after.stage in ("backlog", "merge_queue") and after.stage != before.stage and not after.proposed:
        yield "task.backlogged" if after.stage == "backlog" else "task.watched", {}
    elif after.attempt and _comes_to_review(before, after):
        yield "task.review", {"summary": shorten(after.attempt.summary, MAX_DETAIL)}


def _comes_to_review(before: TaskRecord, after: TaskRecord) -> bool:
    """A prompt typed into its terminal may have begun and ended between the two."""
    is_new = before.stage not in ("review", "merge_queue", "done") or len(before.attempts) != len(after.attempts)
    return after.stage == "review" and is_new and not after.gating


def _steps(before: AttemptRecord | None, after: AttemptRecord) -> Found:
    if before is None or (before.status, before.waits_for) != (after.status, after.waits_for):
        kind = "interrupted" if after.waits_for == "interrupted" else after.status
        detail = after.summary or after.note or (after.prompt if before is None else "")
        about = {"attempt": after.id, "cause": after.cause, "waits_for": after.waits_for}
        yield f"attempt.{kind}", {**about, "detail": shorten(detail, MAX_DETAIL)}


def _differs(before: TaskRecord, after: TaskRecord, field: str) -> bool:
    return bool(getattr(before, field) != getattr(after, field))
