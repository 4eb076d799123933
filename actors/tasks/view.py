"""A task as clients see it, and what in it needs the person."""

from attrs import evolve

from actors.tasks import evidence, transitions
from actors.tasks.record import AttemptRecord, TaskRecord
from actors.tasks.troubles import troubles
from actors.toolkit.text import shorten
from protocol.evidence import FROM_A_FORK, CheckResult
from protocol.needs import Need
from protocol.tasks import Attempt, Task

BRIEF = 300  # characters of a long text in a list
TOLD_IN_FULL = 10  # the latest attempts; more would not always fit one answer
MAX_NEED = 1000
IDLE = "Its agent is idle. Tell it what to do, or run the review gate."


def task_view(task: TaskRecord) -> Task:
    earlier, latest = task.attempts[:-TOLD_IN_FULL], task.attempts[-TOLD_IN_FULL:]
    return _view(task, [*map(_in_brief, earlier), *latest])


def brief_view(task: TaskRecord) -> Task:
    whole = _view(task, list(map(_in_brief, task.attempts)))
    return evolve(
        whole,
        instruction=shorten(task.instruction, BRIEF),
        plan=task.plan and shorten(task.plan, BRIEF),
        judgment=task.judgment and evolve(task.judgment, reason=shorten(task.judgment.reason, BRIEF)),
        checks=[],
        gate=task.gate and evolve(task.gate, detail=shorten(task.gate.detail, BRIEF)),
        verdict=task.verdict and evolve(task.verdict, summary=shorten(task.verdict.summary, BRIEF), findings=[]),
        pulls=[evolve(it, request=evolve(it.request, checks=[]), comments=[]) for it in whole.pulls],
        troubles=[evolve(it, summary=shorten(it.summary, BRIEF)) for it in whole.troubles],
        draft=task.draft and evolve(task.draft, body=shorten(task.draft.body, BRIEF)),
    )


def need_of(task: TaskRecord) -> Need | None:
    """A dialog is its session's need, and a limit the queue's."""
    attempt, situation = task.attempt, transitions.situation(task)
    session = task.session if task.session in task.checkouts else None
    need = Need("proposal", task.project, session, task.id, task.title, "", task.since)
    if task.returned and task.unlanded and not task.archived:  # accepted, so it would be lost from sight in History
        return _saying(evolve(need, kind="gate"), "A landing has returned it.", task.returned)
    if task.archived or task.outcome or situation == "stopping":
        return None
    if task.delete_request is not None:
        return _saying(need, f"Its agent asks to drop the task: {task.delete_request}")
    if task.proposed:
        warning = FROM_A_FORK if task.reviewing and task.reviewing.fork else ""
        reason = task.dispatch.reason if task.dispatch else ""
        return _saying(need, reason, warning, "" if reason and task.instruction == task.title else task.instruction)
    if attempt is None or situation in ("backlog", "gating", "landing"):
        return None
    if stuck := next((each for each in task.awaits if each.stuck), None):
        return _saying(evolve(need, kind="blocked"), f"It waits for “{stuck.title}”, which {stuck.stuck}.")
    if closed := next((it.request for it in task.pulls if it.request.state == "closed" and not attempt.open), None):
        return _saying(evolve(need, kind="gate"), f"Its pull request #{closed.number} was closed without merging.")
    wrong = [task.dispatch.flag if task.dispatch else "", *(each.summary for each in troubles(task))]
    wrong += [
        f"#{pull.request.number} was merged. Publish what its checkout has besides, or discard that and merge the task."
        for pull in task.pulls
        if pull.request.state == "merged" and pull.project not in task.merged
    ]
    wrong.append(_news_of_reviewed(task))
    wrong += [task.gate.detail] if task.gate and task.gate.status == "failed" else []
    review = evolve(need, kind="review", check=evidence.overall(task))
    match situation:
        case "plan_ready":
            return _saying(evolve(need, kind="plan"), task.plan or "")
        case "raced":
            return _saying(review, "All its attempts have ended. Compare them, and pick one.")
        case "review" | "drafted":
            return _saying(review, *wrong, attempt.summary or "Its agent has finished.")
        case "held":
            return _saying(evolve(need, kind="gate"), *(wrong if any(wrong) else [IDLE]))
        case "merging":
            return _saying(evolve(need, kind="gate"), *wrong) if troubles(task) else None
        case "failed":
            return _saying(
                evolve(need, kind="setup_failed" if attempt.failed_setup else "failed"), *wrong, attempt.summary
            )
    if attempt.waits_for in (None, "dialog", "limited"):
        return None
    return _saying(evolve(need, kind="interrupted" if attempt.waits_for == "interrupted" else "blocked"), attempt.note)


def _news_of_reviewed(task: TaskRecord) -> str:
    if task.reviewing and task.reviewing.state != "open":
        return f"#{task.reviewing.number} is {task.reviewing.state} by now."
    return "It has new commits, which a retry checks out and reads." if task.newer_head else ""


def _saying(need: Need, *summary: str) -> Need:
    return evolve(need, summary=shorten(" ".join(filter(None, summary)), MAX_NEED))


def _view(task: TaskRecord, records: list[AttemptRecord]) -> Task:
    attempts = [attempt_view(task, each) for each in records]
    leading = next((each for each in attempts if task.attempt and each.id == task.attempt.id), None)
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
        check=evidence.overall(task),
        status=leading.status if leading else None,
        attempts=attempts,
        session=next((each.session for each in (attempts if task.racing else attempts[::-1]) if each.session), None),
        summary=leading.summary if leading else "",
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
        situation=transitions.situation(task),
        checks=[
            CheckResult(each.session, evidence.state_of(each), each.detail, each.at)
            for each in filter(None, map(task.evidence_of, task.current))
        ],
        entrants=list(task.entrants),
        after=list(task.after),
        awaits=list(task.awaits),
        also=list(task.also),
        branch=task.branch,
        publish=task.publish,
        gate=task.gate,
        verdict=task.verdict,
        pulls=[evolve(pull, told=[]) for pull in task.pulls],
        troubles=troubles(task),
        issue=task.issue,
        reviewing=task.reviewing,
        draft=task.draft,
        landing=task.landing,
    )


def _in_brief(attempt: AttemptRecord) -> AttemptRecord:
    return evolve(attempt, prompt=shorten(attempt.prompt, BRIEF), summary=shorten(attempt.summary, BRIEF))


def attempt_view(task: TaskRecord, attempt: AttemptRecord) -> Attempt:
    return Attempt(
        id=attempt.id,
        status=attempt.status,
        session=None if attempt.unmade and attempt.session not in task.checkouts else attempt.session,
        cause=attempt.cause,
        harness=attempt.harness,
        prompt=attempt.prompt,
        summary=attempt.summary,
        waits_for=attempt.waits_for,
        note=attempt.note,
        created_at=attempt.created_at,
        started_at=attempt.started_at,
        ended_at=attempt.ended_at,
        model=attempt.model,
        lane=attempt.lane,
        check=evidence.state_of(task.evidence_of(attempt.session)),
        companions=[each for each in attempt.companions if each in task.checkouts],
    )
