"""How a turn ends when it has no answer. Pure rules."""

import re
from typing import Any

from attrs import evolve

from actors.toolkit.text import one_line, printable, shorten
from protocol.errors import IcodeError
from protocol.mira import Deed, Turn
from protocol.needs import Need
from protocol.removal import Refusal

NO_MODEL = "HARNESS_MISSING", "HARNESS_LIMITED"
MOST_NEEDS = 20
UNKNOWN = "iCode stopped while this ran, so it may or may not have happened. It is not repeated."


def refusal_of(error: IcodeError) -> Refusal:
    return Refusal(error.code, shorten(printable(error.message), 2000), error.remedy)


def ended(turn: Turn, status: Any, error: IcodeError | None = None) -> Turn:
    return evolve(
        turn, status=status, error=refusal_of(error) if error else None, actions=list(map(_settled, turn.actions))
    )


def cut_short(turn: Turn) -> Turn:
    error = IcodeError(
        "INTERRUPTED", "iCode stopped, or failed, before this turn had ended.", "Send the message again."
    )
    return ended(turn, "failed", error)


def without_model(turn: Turn, error: IcodeError, needs: list[Need], more: int) -> Turn:
    """`more` is how many needs there are beyond those."""
    shown = [evolve(need, summary=one_line(need.summary, 200)) for need in needs[:MOST_NEEDS]]
    more += len(needs) - len(shown)
    lines = [f"- {need.kind.replace('_', ' ')}: {_as_text(need.title)} · {_as_text(need.summary)}" for need in shown]
    lines += [f"- and {more:,} more"] if more else []
    reply = "Made without a model. " + ("This needs you:\n\n" + "\n".join(lines) if lines else "Nothing needs you.")
    return evolve(ended(turn, "without_model", error), reply=reply, needs=shown)


def _settled(deed: Deed) -> Deed:
    if deed.status == "running" and deed.writes:
        return evolve(deed, status="unknown", result=UNKNOWN)
    if deed.status in ("planned", "running"):
        return evolve(deed, status="skipped", result="The turn ended first.")
    return deed


def _as_text(text: str) -> str:
    return re.sub(r"[\\`*\[\]<]", r"\\\g<0>", one_line(text, 200))
