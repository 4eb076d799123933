"""Who may make which request. What the table does not allow is refused."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Literal

from attrs import frozen

from protocol.errors import IcodeError
from protocol.server import Handler, Handlers

Role = Literal["person", "agent"]

PERSON: frozenset[Role] = frozenset({"person"})
OWN_SESSION: frozenset[Role] = frozenset({"person", "agent"})  # an agent only about its own session


@frozen
class Route:
    handler: Handler
    roles: frozenset[Role] = PERSON


Routes = Mapping[type, Route]


def handlers_for(routes: Routes, role: Role, is_own: Callable[[str], bool] = lambda _: True) -> Handlers:
    """`is_own` says whether the caller may ask about the session that a request names."""

    async def checked(route: Route, request: Any, *emit: Any) -> Any:
        if role not in route.roles or not is_own(getattr(request, "session", "")):
            raise IcodeError(
                "FORBIDDEN",
                "From an agent's terminal, iCode only shows that agent's own session.",
                "Ask the person to do it.",
            )
        return await route.handler(request, *emit)

    return {kind: partial(checked, route) for kind, route in routes.items()}
