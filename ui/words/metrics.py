"""The dashboard's figures in words, the same in the control room and on the command line."""

import os
from zoneinfo import ZoneInfo

from protocol.metrics import STUCK_HOURS, Metrics, Spend, StuckTask

NOTHING = "–"
STUCK_RULE = f"open, neither in the backlog nor proposed, and in the same state for {STUCK_HOURS} hours or more"
NO_USAGE = "No harness has reported tokens in these days."
UNPRICED = "Not every harness reports a cost, and iCode guesses none. “≥” marks a sum that leaves such tokens out."
UNITS = ((86400, "d"), (3600, "h"), (60, "m"), (1, "s"))


def own_zone() -> str | None:
    """The core may have been started with another TZ than this process."""
    try:
        return ZoneInfo(os.environ.get("TZ", "").removeprefix(":")).key
    except (KeyError, ValueError, OSError):
        return None


def duration(seconds: float | None) -> str:
    """In its two largest units, such as 2h 5m."""
    if seconds is None:
        return NOTHING
    rest = round(seconds)
    parts: list[str] = []
    for length, unit in UNITS:
        number, rest = divmod(rest, length)
        if number or parts:
            parts.append(f"{number}{unit}" if number else "")
    return " ".join(parts[:2]).strip() or "0s"


def brief(number: float) -> str:
    """Three digits at most, such as 1.25M."""
    rounded = float(f"{number:.3g}")
    size, suffix = next((each for each in ((1e9, "B"), (1e6, "M"), (1e3, "k")) if rounded >= each[0]), (1, ""))
    return f"{rounded / size:g}{suffix}"


def cost(spend: Spend) -> str:
    if spend.cost is None or (spend.unpriced_tokens and not spend.cost):
        return "unknown" if spend.tokens else NOTHING
    sign = "≥ " if spend.unpriced_tokens else ""
    if 0 < spend.cost < 0.01:  # it must not read as nothing
        return f"{sign}${spend.cost:.6f}".rstrip("0")
    return f"{sign}${spend.cost:,.2f}"


def outcomes(metrics: Metrics) -> str:
    return ", ".join(f"{number} {outcome}" for outcome, number in metrics.outcomes.items() if number)


def standing(task: StuckTask) -> str:
    if task.stage in ("blocked", "merge_queue"):
        return task.stage.replace("_", " ").capitalize()
    return "To review" if task.group == "review" else task.group.replace("_", " ").capitalize()
