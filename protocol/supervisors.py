"""A project's supervisor: a session (see `Session.supervisor`) whose agent reads the code and proposes tasks."""

from typing import Literal

from attrs import frozen

from protocol.messages import Request
from protocol.sessions import Session


@frozen
class Supervise(Request[Session]):
    """Gives the project's one supervisor: a new one, or the one that it has, woken if need be and sent the prompt.

    Gives SUPERVISOR_EXISTS, with the detail `session`, if that one has another harness or model than is asked for,
    and BAD_VALUE for a harness that cannot be given iCode's tools (see `SUPERVISING_HARNESSES`).
    """

    project: str
    harness: str | None = None  # by default that of a new session
    prompt: str | None = None
    model: str | None = None
    sender: Literal["person", "mira"] = "person"  # of the prompt


SCRIPTED = "scripted"  # the harness of `icode demo`, which no other profile has
SUPERVISING_HARNESSES = ("claude", "codex", "opencode", SCRIPTED)
