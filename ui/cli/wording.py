"""A state as a shape, a word and an age."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from ui.cli.output import DIM, Coloured
from ui.words.basics import Look
from ui.words.sessions import session_look

if TYPE_CHECKING:  # a command loads only its own subject
    from protocol.sessions import Session

COLOURS = {"dim": DIM, "work": "blue", "need": "bright_yellow", "ok": "green", "bad": "red"}


def age(since: datetime) -> str:
    seconds = max(0, int((datetime.now(UTC) - since).total_seconds()))
    for unit, length in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= length:
            return f"{seconds // length}{unit}"
    return f"{seconds}s"


def clock(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S}"


def looked(look: Look) -> Coloured:
    return Coloured(f"{look.shape} {look.word}", COLOURS[look.tone])


def aged(look: Look, since: datetime, remark: str = "") -> Coloured:
    return Coloured(f"{look.shape} {look.word} · {age(since)}{remark}", COLOURS[look.tone])


def session_state(session: "Session") -> Coloured:
    return aged(session_look(session), session.since, " · unread" if session.unread else "")
