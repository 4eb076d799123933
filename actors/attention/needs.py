"""What waits for the person. This one function feeds every list and badge; needs are never stored."""

from collections.abc import Iterable

from protocol.attention import Need
from protocol.sessions import Session

# An agent that is stuck comes before one that has already stopped. Within a rank, the longest wait comes first.
RANK = {
    "permission": 0,
    "question": 0,
    "plan": 0,
    "auth": 0,
    "stalled": 0,
    "failed": 1,
    "setup_failed": 1,
    "worktree_missing": 2,
}


def needs(sessions: Iterable[Session]) -> list[Need]:
    return sorted(filter(None, map(_need, sessions)), key=lambda need: (RANK[need.kind], need.since))


def _need(session: Session) -> Need | None:
    about = {"project": session.project, "session": session.id, "title": session.title}
    if session.waiting_for:
        summary = session.detail or f"{session.harness_title} shows a dialog."
        return Need(session.waiting_for, task=None, summary=summary, since=session.since, **about)
    if session.stalled:
        summary = f"{session.harness_title} has not reported since it started, and shows:\n{session.detail}"
        return Need("stalled", task=None, summary=summary, since=session.since, **about)
    if session.worktree_state == "missing" and session.state not in ("exited", "asleep") and not session.removing:
        summary = f"Its worktree {session.worktree} is gone."
        return Need("worktree_missing", task=None, summary=summary, since=session.since, **about)
    if session.state == "setup_failed":
        return Need("setup_failed", task=None, summary=session.detail, since=session.since, **about)
    if session.activity == "failed" and session.unread:
        summary = session.detail or f"{session.harness_title}'s turn failed."
        return Need("failed", task=None, summary=summary, since=session.since, **about)
    return None
