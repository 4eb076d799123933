"""A task's state as a shape and a word, the same in the control room and on the command line."""

from protocol.checks import CheckState
from protocol.evidence import FROM_A_FORK, Finding, Gate, GateStep
from protocol.forge import Comment, PullRequest
from protocol.queue import Limit
from protocol.sessions import Usage
from protocol.tasks import Attempt, Cause, Origin, Situation, Stage, Task, Wait
from ui.words.basics import Look
from ui.words.sessions import NEEDS

WAITS: dict[Wait, Look] = {
    "dialog": Look("◆", "Needs you", "need"),
    "blocked": NEEDS["blocked"],
    "limited": NEEDS["limited"],
    "plan": Look("◆", "No plan yet", "need"),
    "message": Look("◆", "Message held", "need"),
    "asleep": Look("☾", "Asleep", "need"),
    "interrupted": NEEDS["interrupted"],
}
STATUSES = {
    "queued": Look("◌", "Queued", "dim"),
    "dispatching": Look("◌", "Starting", "work"),
    "running": Look("●", "Working", "work"),
    "waiting": WAITS["dialog"],
    "completed": Look("✓", "Completed", "ok"),
    "failed": NEEDS["failed"],
    "cancelled": Look("■", "Cancelled", "dim"),
}
OUTCOMES = {
    "accepted": Look("✓", "Accepted", "ok"),
    "merged": Look("✓", "Merged", "ok"),
    "reviewed": Look("✓", "Reviewed", "ok"),
    "rejected": Look("✕", "Rejected", "dim"),
    "cancelled": STATUSES["cancelled"],
}
CAUSES: dict[Cause, str] = {
    "start": "First attempt",
    "retry": "Retry in a fresh checkout",
    "continue": "Retry in the same checkout",
    "rework": "Rework",
    "reply": "Reply",
    "typed": "Typed in its terminal",
    "plan": "Implementation of the plan",
    "replan": "Planning again",
    "fix": "Sent back",
    "rebase": "Conflicts of a rebase",
}
ORIGINS: dict[Origin, str] = {
    "person": "You",
    "mira": "Mira",
    "supervisor": "The supervisor",
    "agent": "A task's agent",
    "schedule": "A schedule",
    "github": "GitHub",
}
SITUATIONS: dict[Situation, Look] = {
    "proposed": NEEDS["proposal"],
    "backlog": Look("○", "Backlog", "dim"),
    "plan_ready": Look("◆", "Plan to approve", "need"),
    "held": NEEDS["gate"],
    "raced": Look("◉", "To pick", "ok"),
    "review": NEEDS["review"],
    "drafted": Look("◉", "To submit", "ok"),
    "landing": Look("●", "Landing", "work"),
    "merging": Look("◌", "In the merge queue", "work"),
}
STAGES: dict[Stage, str] = {
    "backlog": "Backlog",
    "planning": "Planning",
    "implementing": "Implementing",
    "blocked": "Blocked",
    "review": "Review",
    "merge_queue": "Merge queue",
    "done": "Done",
}
STEPS: dict[GateStep, str] = {
    "commit": "Committing",
    "check": "Running the check",
    "publish": "Pushing",
    "ci": "Waiting for CI",
    "review": "Reviewing",
    "fetch": "Fetching",
    "rebase": "Rebasing",
    "resolve": "Resolving conflicts",
    "verify": "Verifying",
}
CHECKS: dict[CheckState, Look] = {
    "none": Look("○", "Not checked", "dim"),
    "running": Look("●", "Checking", "work"),
    "passed": Look("✓", "Check passed", "ok"),
    "failed": Look("✕", "Check failed", "bad"),
    "stale": Look("○", "Check stale", "dim"),
}
CI = {
    "pending": Look("●", "CI running", "work"),
    "passed": Look("✓", "CI", "ok"),
    "failed": Look("✕", "CI failed", "bad"),
}
REVIEWS = {"approved": Look("✓", "Approved", "ok"), "changes_requested": Look("✕", "Changes requested", "bad")}
GATES = {
    "passed": Look("✓", "Gate passed", "ok"),
    "rejected": Look("✕", "Gate rejected", "bad"),
    "failed": Look("✕", "Gate failed", "bad"),
}
CONFLICT = Look("⇄", "Conflict", "bad")


def attempt_look(attempt: Attempt) -> Look:
    return WAITS[attempt.waits_for] if attempt.waits_for else STATUSES[attempt.status]


def leading(task: Task) -> Attempt | None:
    """The latest attempt; in a race, the one that the task's status is of."""
    fitting = [each for each in reversed(task.attempts) if each.status == task.status]
    latest = next(iter(fitting), None)
    return next((each for each in fitting if each.waits_for), latest) if task.entrants else latest


def parts_of(task: Task) -> list[str]:
    """The sessions that hold its work, in the order of its projects."""
    latest = next((each for each in reversed(task.attempts) if each.session == task.session), None)
    return [task.session, *latest.companions] if task.session and latest else []


def open_pulls(task: Task) -> list[PullRequest]:
    return [pull.request for pull in task.pulls if pull.request.state == "open"]


def task_look(task: Task) -> Look:
    if task.situation == "gating":
        return Look("●", "Review gate" if task.gate and task.gate.kind == "review" else "Rebasing", "work")
    if task.outcome and not task.landing:
        if task.judgment and task.judgment.stale and task.outcome == "accepted":
            return Look("○", "Accepted · changed since", "need")
        return Look("✓", "Accepted · not in its base", "need") if task.unlanded else OUTCOMES[task.outcome]
    if task.awaits and task.situation == "queued":
        return NEEDS["blocked"] if any(each.stuck for each in task.awaits) else Look("◌", "Waits its turn", "dim")
    if task.situation in SITUATIONS or not (attempt := leading(task)):
        return SITUATIONS[task.situation]
    look = attempt_look(attempt)
    doing = "Planning" if task.stage == "planning" else "Racing" if task.entrants else look.word
    return look._replace(word=doing) if look == STATUSES["running"] else look


def task_remark(task: Task) -> str:
    """The one thing most worth knowing about it now."""
    if task.delete_request is not None:
        return f"Its agent asks to drop it: {task.delete_request}"
    if task.proposed and task.reviewing and task.reviewing.fork:
        return FROM_A_FORK
    if task.awaits and not task.outcome:
        return awaited(task)
    if task.gate and task.situation in ("gating", "held"):
        return gate_in_words(task.gate)
    attempt = leading(task)
    return (attempt.note if attempt else "") or task.doing or task.summary


def awaited(task: Task) -> str:
    told = (f"“{each.title}”" + (f", which {each.stuck}" if each.stuck else "") for each in task.awaits)
    return f"It waits for the merge of {'; '.join(told)}."


def gate_in_words(gate: Gate) -> str:
    return ": ".join(filter(None, [STEPS[gate.step], gate.detail])) if gate.status == "running" else gate.detail


def pull_badges(request: PullRequest) -> list[Look]:
    state = "draft" if request.draft and request.state == "open" else request.state
    own = Look("↗", f"#{request.number} {state}", {"merged": "ok", "closed": "bad"}.get(state, "dim"))
    others = [CI.get(request.ci), REVIEWS.get(request.review), CONFLICT if request.mergeable == "conflicts" else None]
    return [own, *filter(None, others if request.state == "open" else [])]


def badges(task: Task) -> list[Look]:
    """What is known about its work."""
    live = task.outcome in (None, "accepted")
    found = [CHECKS[task.check]] if live and task.check != "none" else []
    if live and task.gate and task.gate.kind == "review" and task.gate.status in GATES:
        found.append(GATES[task.gate.status])
    if any(each.kind == "landing" for each in task.troubles):
        found.append(Look("✕", "Not landed", "bad"))
    return found + [badge for pull in task.pulls for badge in pull_badges(pull.request)]


def usage_in_words(usage: Usage | None) -> str:
    if usage is None:
        return "Not reported"
    tokens = f"{usage.input_tokens + usage.output_tokens:,} tokens"
    return tokens if usage.cost is None else f"${usage.cost:,.2f} · {tokens}"


def entrant(attempt: Attempt) -> str:
    return " · ".join(filter(None, [attempt.harness, attempt.model]))


def limit_outlook(limit: Limit) -> str:
    if limit.resuming_at:
        return "Its tasks are going on, one by one."
    return (
        f"It resets {limit.resets_at.astimezone():%a %d %b at %H:%M}."
        if limit.resets_at
        else "Its reset time is unknown."
    )


def advice(task: Task) -> str | None:
    """Mira's recommendation, after her name."""
    if task.recommendation is None or task.situation != "review":
        return None
    verb = {"accept": "accepting it", "rework": "rework", "reject": "rejecting it"}[task.recommendation.verdict]
    return f"recommends {verb}: {task.recommendation.reason}"


def flag(task: Task) -> str | None:
    return (task.dispatch.flag or None) if task.dispatch and "accept" in task.actions else None


def finding_in_words(finding: Finding) -> str:
    return f"{finding.severity.capitalize()}{_at(finding.path, finding.line)}: {finding.text}"


def comment_in_words(comment: Comment) -> str:
    who = comment.author if comment.trusted else f"{comment.author} (no collaborator)"
    return f"{who}{_at(comment.path, comment.line)}: {comment.text}"


def _at(path: str, line: int | None) -> str:
    return f", {path}{f':{line}' if line else ''}" if path else ""
