"""A state as a shape, a word and an age."""

from datetime import UTC, datetime

from protocol.harnesses import HarnessInfo
from protocol.sessions import Session
from ui.cli.output import DIM, Coloured

WORKTREE_MISSING = Coloured("✕ Worktree missing", "red")
ACTIVITIES = {
    "unknown": Coloured("○ Activity unknown"),
    "idle": Coloured("○ Idle"),
    "working": Coloured("● Working", "blue"),
    "waiting": Coloured("◆ Needs you", "bright_yellow"),
    "done": Coloured("✓ Done", "green"),
    "failed": Coloured("✕ Done · failed", "red"),
}


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def age(since: datetime) -> str:
    seconds = max(0, int((datetime.now(UTC) - since).total_seconds()))
    for unit, length in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= length:
            return f"{seconds // length}{unit}"
    return f"{seconds}s"


def clock(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S}"


def session_state(session: Session) -> Coloured:
    words, colour = _look(session)
    return Coloured(f"{words} · {age(session.since)}{' · unread' if session.unread else ''}", colour)


def _look(session: Session) -> Coloured:
    if session.worktree_state == "missing":
        return WORKTREE_MISSING
    match session.state:
        case "live" if session.activity == "working" and session.tool:
            return ACTIVITIES["working"]._replace(text=f"● Working · {session.tool}")
        case "live" if session.activity == "unknown" and session.harness == "shell":
            return Coloured("○ Live")
        case "live":
            return ACTIVITIES[session.activity]
        case "exited" if session.stopped:
            return Coloured("■ Stopped", DIM)
        case "exited" if session.exit_code:
            return Coloured(f"✕ Exited · code {session.exit_code}", "red")
        case "exited":
            return Coloured("■ Exited", DIM)
        case "unavailable":
            return Coloured("? Unavailable", DIM)
        case "preparing" | "starting":
            return Coloured(f"◌ {session.state.capitalize()}", DIM)


def harness_state(harness: HarnessInfo) -> Coloured:
    match harness.status:
        case "available":
            return Coloured(f"✓ {harness.version or 'Available'}", "green")
        case "missing":
            return Coloured("○ Not installed", DIM)
        case "failed":
            return Coloured("✕ Probe failed", "red")
