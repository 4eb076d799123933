"""The command's one connection to the core."""

from functools import cache
from importlib.util import find_spec
from typing import TypeVar

from protocol.client import Client, connect_core, inside_agent
from protocol.errors import IcodeError
from protocol.messages import Request
from ui.cli.output import progress

T = TypeVar("T")


@cache
def connection() -> Client:
    if not (inside_agent() or find_spec("actors")):
        raise IcodeError("FORBIDDEN", "This is a guest's iCode, which serves only agents.", "Use your own machine's.")
    with progress("Starting iCode"):
        return connect_core()


def ask(request: Request[T], doing: str = "Waiting for iCode") -> T:
    client = connection()
    with progress(doing):
        return client.call(request)


def require_person(command: str) -> None:
    """For the commands that do their work without the core, which would otherwise be the judge."""
    if inside_agent():
        raise IcodeError("FORBIDDEN", f"`icode {command}` is not for agents.", "Run it in your own shell.")
