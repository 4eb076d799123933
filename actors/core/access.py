"""Who may make which request. What the table does not allow is refused."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any, Literal

from attrs import frozen

from actors.core.bounds import require_bounded
from protocol.errors import IcodeError
from protocol.server import Handler, Handlers

Role = Literal["person", "mira", "agent", "supervisor", "pr_reviewer", "gate"]
PERSON: frozenset[Role] = frozenset({"person"})
OWN: frozenset[Role] = frozenset({"person", "agent", "supervisor"})  # the last two only about what is their own
OWN_PROJECT: frozenset[Role] = frozenset({"person", "supervisor"})
MIRA: frozenset[Role] = frozenset({"mira"})

FOR_AGENTS = "From an agent's terminal, iCode only shows that agent's own work.", "Ask the person to do it."
REFUSALS = {"mira": ("Only the person may do that.", "Tell them."), "person": ("That is Mira's to do.", "Ask her.")}


@frozen
class Route:
    handler: Handler
    roles: frozenset[Role] = PERSON


Routes = Mapping[type, Route]
# Gives the request as the caller may make it, or None if it is about something that is not the caller's.
Confine = Callable[[Any], Awaitable[object | None]]


def handlers_for(routes: Routes, role: Role, confine: Confine | None = None) -> Handlers:
    async def checked(route: Route, request: Any, *emit: Any) -> Any:
        require_bounded(request)
        if role not in route.roles or (confine and (request := await confine(request)) is None):
            raise IcodeError("FORBIDDEN", *REFUSALS.get(role, FOR_AGENTS))
        return await route.handler(request, *emit)

    return {kind: partial(checked, route) for kind, route in routes.items()}
