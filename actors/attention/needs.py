"""What waits for the person. This one function feeds every list and badge; needs are never stored."""

from collections import Counter
from collections.abc import Iterable

from attrs import frozen

from actors.harnesses.catalog import built_in_or_command
from actors.tasks.board import Outlook
from protocol.needs import MAX_NEEDS, NEED_RANK, Need, NeedKind
from protocol.queue import Limit
from protocol.sessions import CUT_OFF, Session


@frozen
class Needs:
    first: list[Need]  # the most urgent, at most MAX_NEEDS
    by_project: Counter[str]  # of all


def needs(sessions: Iterable[Session], tasks: Outlook) -> Needs:
    """A task has one need at most. Its session's comes first, since nothing moves until that is met."""
    of_sessions = list(filter(None, map(_need, sessions)))
    spoken_for = {need.task for need in of_sessions if need.task}
    others = [*of_sessions, *(_limit_need(limit, tasks) for limit in tasks.stuck)]
    hidden = Counter(need.project for need in tasks.standing.needs if need.task in spoken_for)
    found = [*others, *(need for need in tasks.standing.needs if need.task not in spoken_for)]
    found.sort(key=lambda need: (NEED_RANK[need.kind], need.since))
    return Needs(found[:MAX_NEEDS], tasks.standing.needs_by_project + Counter(need.project for need in others) - hidden)


def _limit_need(limit: Limit, tasks: Outlook) -> Need:
    project, task = tasks.standing.limited.get(limit.harness, (limit.project, None))
    title = f"{built_in_or_command(limit.harness).title} has reached a limit"
    return Need("limited", project, None, task, title, limit.message, limit.since, limit.harness)


def _need(session: Session) -> Need | None:
    def need(kind: NeedKind, summary: str) -> Need:
        return Need(kind, session.project, session.id, session.task, session.title, summary, session.since)

    if session.waiting_for:
        return need(session.waiting_for, session.detail or f"{session.harness_title} shows a dialog.")
    if session.stalled:
        summary = f"{session.harness_title} has not reported since it started, and shows:\n{session.detail}"
        return need("stalled", summary)
    if session.worktree_state == "missing" and session.state not in ("exited", "asleep") and not session.removing:
        return need("worktree_missing", f"Its worktree {session.worktree} is gone.")
    if session.half_rewound:
        return need("half_rewound", session.notice or "")
    if session.task:  # a failure is its task's need, and a limit the queue's
        return None
    if session.state == "setup_failed":
        return need("setup_failed", session.detail)
    if session.cut_off and session.state == "live":
        return need("interrupted", CUT_OFF)
    if session.activity == "failed" and session.unread:
        return need("failed", session.detail or f"{session.harness_title}'s turn failed.")
    if session.activity == "limited" and session.unread:
        return need("limited", session.detail or f"{session.harness_title} has reached a usage limit.")
    return None
