"""What is news, and when the desktop may be told. Pure rules."""

from collections.abc import Mapping
from datetime import datetime, time

from attrs import evolve, frozen

from actors.settings.rules import CLOCK
from actors.tasks.record import TaskRecord
from actors.toolkit.text import one_line
from protocol.attention import Event
from protocol.needs import MAX_NEEDS, Need
from protocol.pages import (
    need_address,
    session_address,
    task_address,
)
from protocol.sessions import Session

EVENTS = ("task.review", "attempt.failed", "session.activity", "schedule.failed")
MAX_TEXT = 300
BURST = 3  # more at once become one
FINISHED = {"mira": "A task of mine has finished.", "supervisor": "A task of the supervisor's has finished."}
HEADLINES = {
    "permission": "Needs permission",
    "question": "Has a question",
    "plan": "Has a plan",
    "auth": "Needs you to sign in",
    "stalled": "May need you",
    "blocked": "Blocked",
    "interrupted": "Interrupted",
    "limited": "Limited",
    "failed": "Failed",
    "setup_failed": "Setup failed",
    "gate": "Held up",
    "landing": "Cannot land yet",
    "half_rewound": "Half rewound",
    "worktree_missing": "Worktree missing",
    "review": "Ready for review",
    "proposal": "Proposed",
    "done": "Done",
    "schedule": "Did not run",
}

Cause = tuple[str | None, str]  # a task or else a session, and a kind


@frozen
class News:
    key: str  # the same news has the same key, whichever core finds it
    kind: str
    project: str
    session: str | None
    task: str | None
    title: str
    text: str
    address: str
    at: datetime


@frozen
class Banner:
    title: str
    text: str
    address: str
    keys: list[str]


@frozen
class Present:
    """What waits for the person now."""

    causes: set[Cause]
    complete: bool  # no need was left out
    unavailable: set[str]  # sessions, of which nothing is known

    def has_settled(self, kind: str, task: str | None, session: str | None) -> bool:
        known = self.complete and session not in self.unavailable and kind != "schedule"
        return known and _cause(kind, task, session) not in self.causes


def present(needs: list[Need], sessions: Mapping[str, Session]) -> Present:
    finished = {(id, "done") for id, each in sessions.items() if each.unread and each.activity == "done"}
    causes = {*finished, *(_cause(need.kind, None if need.harness else need.task, need.session) for need in needs)}
    return Present(causes, len(needs) < MAX_NEEDS, {id for id, each in sessions.items() if each.state == "unavailable"})


def of_need(need: Need) -> News | None:
    """The end of a turn or an attempt is an event, and is told as that."""
    if need.kind in ("review", "failed") or (need.task and need.kind == "setup_failed"):
        return None
    task = None if need.harness else need.task  # a limit outlasts the task that met it
    address = need_address(evolve(need, task=task))
    key, text = f"{need.kind} {need.harness or address} {_occasion(need)}", one_line(need.summary, MAX_TEXT)
    return News(key, need.kind, need.project, need.session, task, need.title, text, address, need.since)


def of_event(event: Event, session: Session | None, task: TaskRecord | None) -> News | None:
    """Of a task's session, only the task speaks."""
    text = one_line(event.details.get("detail") or event.details.get("summary") or "", MAX_TEXT)
    news = News(f"event {event.id}", "", event.project or "", event.session, event.task, "", text, "", event.at)
    activity = event.details.get("activity")
    if event.kind == "schedule.failed":
        address = f"/schedules/{event.details['schedule']}"
        return evolve(news, kind="schedule", title=event.details["title"], address=address)
    if task and event.kind in ("task.review", "attempt.failed"):
        whose = FINISHED.get(task.origin, "") if event.kind == "task.review" else ""
        news = evolve(news, text=one_line(f"{whose} {text}", MAX_TEXT), address=task_address(task.id))
        return evolve(news, kind=event.kind.partition(".")[2], title=task.title)
    if session and not session.task and activity in ("done", "failed"):
        if activity == "failed" and session.activity == "limited":  # a hook has since given the real cause
            return None
        text = text or one_line(session.detail if session.activity == activity else "", MAX_TEXT)
        return evolve(news, kind=activity, title=session.title, text=text, address=session_address(session.id))
    return None


def banners(news: list[News], projects: Mapping[str, str], allowed: int) -> list[Banner]:
    """`projects` has their names."""
    if allowed <= 0:
        return []
    if len(news) > min(BURST, allowed):
        text = one_line("; ".join(each.title for each in news), MAX_TEXT)
        return [Banner(f"{len(news)} things need you", text, "/", [])]
    return [
        Banner(
            f"{HEADLINES[each.kind]}: {each.title}",
            " · ".join(filter(None, [projects.get(each.project), each.text])),
            each.address,
            [each.key],
        )
        for each in news
    ]


def is_quiet(hours: str, now: time) -> bool:
    """`hours` is empty, or such as 22:00-07:00."""
    if not hours:
        return False
    start, end = (time(int(hour), int(minute)) for hour, minute in CLOCK.findall(hours))
    return start <= now < end if start < end else not end <= now < start


def _cause(kind: str, task: str | None, session: str | None) -> Cause:
    return task or session, "failed" if task and kind == "setup_failed" else kind


def _occasion(need: Need) -> str:
    """What tells it from an earlier need of its kind. `since` moves with an agent's activity, which some outlast."""
    outlasts = need.session and need.kind in ("half_rewound", "worktree_missing", "proposal")
    return need.summary if outlasts else need.since.isoformat()
