"""How a task passes its gates, is merged, and is sent back. Pure rules."""

from collections.abc import Collection
from datetime import datetime

from attrs import evolve

from actors.tasks import moves, progress
from actors.tasks.record import TaskRecord
from actors.tasks.transitions import require
from actors.tasks.troubles import told_as
from actors.toolkit.ids import new_id
from protocol.errors import IcodeError
from protocol.evidence import Gate, GateStep, Pull, TroubleKind
from protocol.tasks import Stage

MAX_REJECTIONS = 3  # that a gate sends back by itself
ORDER: tuple[Stage, ...] = ("backlog", "planning", "implementing", "blocked", "review", "merge_queue", "done")


def to_stage(task: TaskRecord, now: datetime, *, stage: Stage) -> TaskRecord:
    here: Stage = "implementing" if task.stage == "blocked" else task.stage
    if task.gating and stage == here:  # which only cancels the gate
        return _back_to(task, task.resumes_in or stage, now)
    match here, stage:
        case "backlog", "planning" | "implementing" if stage == moves.working_stage(task):
            return moves.approve(task, now) if task.proposed else moves.start(task, now)
        case "planning", "implementing":
            return approve(task, now)
        case "implementing", "review":
            return to_review_gate(task, now)
        case "review", "merge_queue" if task.open_pulls:
            require(task, "merge")
            return evolve(untold(task, now), stage="merge_queue")
    require(task, "restage")
    is_back = ORDER.index(stage) < ORDER.index(here)
    if not is_back or stage == "blocked" or (stage in ("planning", "implementing") and not task.gated):
        remedy = "It goes on by one stage, or back. A quick task has no planning, and only a merge reaches done."
        raise IcodeError("BAD_STATE", f"{task.id} cannot go from {task.stage} to {stage}.", remedy)
    return _back_to(task, stage, now)


def _back_to(task: TaskRecord, stage: Stage, now: datetime) -> TaskRecord:
    if task.holder:
        return task.with_attempt(evolve(task.holder, stopping=True, back_to=stage))
    if task.open_attempt:
        task = task.with_attempt(evolve(task.open_attempt, status="cancelled", ended_at=now))
    return moves.moved_back(task, stage, now)


def approve(task: TaskRecord, now: datetime, *, backlog: bool = False) -> TaskRecord:
    """A plan, or whatever else waits for approval."""
    if task.stage != "planning" or task.delete_request is not None:
        return moves.approve(task, now, backlog=backlog)
    require(task, "approve")
    task = evolve(task, plan_state="saved")
    return progress.completed(task, now) if task.holder else moves.to_implementing(task, now)


def set_plan(task: TaskRecord, _: datetime, *, plan: str, replaces: str | None) -> TaskRecord:
    require(task, "plan")
    if replaces not in (None, task.plan or ""):
        raise IcodeError("PLAN_CHANGED", "The plan has changed while you edited it.", "Copy your text, and look again.")
    return evolve(task, plan=plan)


def to_review_gate(task: TaskRecord, now: datetime) -> TaskRecord:
    require(task, "gate")
    task = evolve(to_publish_anew(task), reworks={})
    return progress.completed(task, now) if task.holder else moves.gating(task, now)


def to_publish_anew(task: TaskRecord) -> TaskRecord:
    """Only the person's word replaces a pull request that somebody has closed."""
    return evolve(task, pulls=tuple(evolve(it, replaceable=it.request.state == "closed") for it in task.pulls))


def to_rebase_gate(task: TaskRecord, now: datetime) -> TaskRecord:
    require(task, "rebase")
    if task.outcome:  # the acceptance was of other files
        task = evolve(task, stage="review", outcome=None, judgment=None, unlanded=False)
    return evolve(task, gate=Gate(new_id("gat"), "rebase", now))


def advanced(task: TaskRecord, _: datetime, *, gate: str, step: GateStep | None, detail: str) -> TaskRecord:
    if not (task.gate and is_in(task, gate)):
        return task
    return evolve(task, gate=evolve(task.gate, step=step or task.gate.step, detail=detail))


def is_in(task: TaskRecord, gate: str) -> bool:
    return bool(task.gate and task.gate.id == gate and task.gating)


def passed(task: TaskRecord, now: datetime, *, gate: str, detail: str) -> TaskRecord:
    if not (task.gate and is_in(task, gate)):
        return task
    after = evolve(task, gate=evolve(task.gate, status="passed", detail=detail, at=now), before_rebase={})
    return (
        evolve(after, stage="review", reworks=task.reworks | {"gate": 0})
        if task.gate.kind == "review"
        else evolve(after, returned="")
    )


def failed(task: TaskRecord, now: datetime, *, gate: str, why: str) -> TaskRecord:
    """An error, which is for the person to look into."""
    if not (task.gate and is_in(task, gate)):
        return task
    return evolve(task, gate=evolve(task.gate, status="failed", detail=why, at=now))


def rejected(task: TaskRecord, now: datetime, *, gate: str, why: str) -> TaskRecord:
    """`why` is written for the agent."""
    if not (task.gate and is_in(task, gate)):
        return task
    task = evolve(task, gate=evolve(task.gate, status="rejected", detail=why, at=now))
    again = may_rework(task, "gate", MAX_REJECTIONS)
    return sent_back(task, now, text=why, kinds=["gate"], counted_as="gate") if again else task


def may_rework(task: TaskRecord, counted_as: str, cap: int) -> bool:
    """Without the person."""
    return task.reworks.get(counted_as, 0) < cap and not (task.outcome or task.archived or task.delete_request)


def sent_back(
    task: TaskRecord,
    now: datetime,
    *,
    text: str,
    kinds: Collection[TroubleKind],
    comments: Collection[str] = (),
    counted_as: str | None = None,
) -> TaskRecord:
    """`counted_as` is for one that the person has not asked for."""

    def told(pull: Pull) -> Pull:
        due: dict[TroubleKind, bool] = {
            "ci": pull.request.ci == "failed",
            "conflict": pull.request.mergeable == "conflicts",
        }
        sent = [each.id for each in pull.comments if each.id in comments]
        names = [told_as(pull, kind) for kind in kinds if due.get(kind)]
        return evolve(
            pull, comments=[it for it in pull.comments if it.id not in sent], told=[*pull.told, *names, *sent]
        )

    require(task, "send_back")
    reworks = {**task.reworks, counted_as: task.reworks.get(counted_as, 0) + 1} if counted_as else {}
    return evolve(moves.enqueued(task, "fix", text, now), reworks=reworks, pulls=tuple(map(told, task.pulls)))


def untold(task: TaskRecord, _: datetime) -> TaskRecord:
    """So that its conflicts go back again, though its agent has been told of them."""
    pulls = (evolve(pull, told=[it for it in pull.told if it != told_as(pull, "conflict")]) for pull in task.pulls)
    return evolve(task, pulls=tuple(pulls))


def without_work(task: TaskRecord, now: datetime, *, projects: Collection[str]) -> TaskRecord:
    """Nothing has to be merged in these. The others may be merged already."""
    known = {project: branch for project, branch in task.merged.items() if branch}
    return merged(evolve(task, merged=dict.fromkeys(projects, "") | known), now, into={})


def merged(task: TaskRecord, now: datetime, *, into: dict[str, str]) -> TaskRecord:
    """`into` has a branch for each project whose part is merged by now. It is done once all are, and no agent works."""
    task = evolve(task, merged=task.merged | into)
    if task.open_attempt or task.outcome == "merged" or not {task.project, *task.also} <= task.merged.keys():
        return task
    return evolve(moves.finished(task, "merged", now), unlanded=False, returned="")


def unmerged(task: TaskRecord, _: datetime, *, projects: Collection[str]) -> TaskRecord:
    """Its landing was undone."""
    task = evolve(task, merged={project: it for project, it in task.merged.items() if project not in projects})
    if task.outcome != "merged":
        return task
    if task.judgment and task.judgment.verdict == "accepted":
        return evolve(task, outcome="accepted", unlanded=True)
    return evolve(task, outcome=None, stage="review", archived=False)
