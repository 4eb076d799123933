"""Mira's states in words, the same in the control room and on the command line."""

from protocol.mira import Presence, Run, Stage
from ui.words.basics import Look

STAGES: dict[Stage, str] = {
    "preparing": "Looking",
    "thinking": "Thinking",
    "writing": "Writing",
    "reading": "Reading",
    "acting": "Acting",
    "stopping": "Stopping",
}
DEEDS = {
    "planned": Look("◌", "Next", "dim"),
    "running": Look("●", "Under way", "work"),
    "done": Look("✓", "Done", "ok"),
    "failed": Look("✕", "Failed", "bad"),
    "skipped": Look("■", "Not run", "dim"),
    "unknown": Look("△", "Unknown", "need"),
}
TROUBLES = {
    "HARNESS_MISSING": "No agent",
    "HARNESS_UNSAFE": "No agent",
    "HARNESS_LIMITED": "Limited",
    "HARNESS_SIGNED_OUT": "Signed out",
    "HARNESS_OFFLINE": "Offline",
}


def status(presence: Presence) -> str:
    return STAGES[presence.run.stage] if presence.run else TROUBLES.get(presence.trouble or "", "Idle")


def thinking(run: Run) -> str:
    return f" · {run.thinking_tokens:,} thinking tokens" if run.thinking_tokens else ""
