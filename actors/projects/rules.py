"""What may be set on a project."""

from attrs import evolve

from actors.projects.recipe import KEYS, find_rule
from actors.settings.rules import SLOTS, SWITCH
from actors.settings.toml import unknown_key
from actors.toolkit.text import one_line
from protocol.errors import IcodeError
from protocol.projects import Project

MAX_NAME = 100
OWN_KEYS = ("name", "path", "pinned", "bypass_permissions")


def with_value(project: Project, key: str, value: str) -> Project:
    match key:
        case "name":
            name = one_line(value, MAX_NAME + 1)
            if not name or len(name) > MAX_NAME or "/" in name:
                raise IcodeError("BAD_VALUE", f"A project's name has 1 to {MAX_NAME} characters and no slash.")
            return evolve(project, name=name)
        case "path":
            return evolve(project, path=value)
        case "pinned" | "bypass_permissions":
            return evolve(project, **{key: SWITCH.typed(key, value)})
        case "slots":
            return evolve(project, slots=SLOTS.typed(key, value) if value else None)
    raise unknown_key(key, [*OWN_KEYS, "slots", *KEYS])


def require_unsettable(key: str) -> None:
    if key in OWN_KEYS:
        raise IcodeError("BAD_VALUE", f"{key} always has a value.", "Change it with `icode project set`.")
    find_rule(key)
