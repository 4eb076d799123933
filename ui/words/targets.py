"""A target in words, for the command line and the control room."""

from protocol.targets import TargetInfo
from ui.words.basics import Look

LOOKS = {
    "idle": Look("○", "Not connected", "dim"),
    "connecting": Look("●", "Connecting", "work"),
    "connected": Look("✓", "Connected", "ok"),
    "unreachable": Look("?", "Unreachable", "bad"),
    "failed": Look("✕", "Failed", "bad"),
}


def cut_off(target: TargetInfo) -> str:
    """For one that holds projects."""
    if target.state == "connecting":
        return f"{target.name}: {target.detail}…"
    trying = " iCode keeps trying." if target.state == "unreachable" else ""
    return f"{target.detail.rstrip('.')}. Its agents may still be running, and its queued tasks wait.{trying}"
