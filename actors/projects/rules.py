"""What a project begins as, and what may be set on it."""

import shlex
from datetime import UTC, datetime

from attrs import evolve

from actors.projects.recipe import KEYS, find_rule
from actors.settings.rules import SLOTS, SWITCH
from actors.settings.toml import unknown_key
from actors.toolkit.ids import new_id
from actors.toolkit.text import one_line
from protocol.checkout import Repository
from protocol.errors import IcodeError
from protocol.projects import Project
from protocol.targets import LOCAL

MAX_NAME = 100
OWN_KEYS = ("name", "path", "managed", "pinned", "bypass_permissions")


def new_project(repository: Repository, target: str) -> Project:
    return Project(
        id=new_id("prj"),
        name=one_line(repository.name, MAX_NAME),
        path=repository.path,
        target=target,
        pinned=False,
        bypass_permissions=False,
        removed=False,
        created_at=datetime.now(UTC),
        last_active=None,
        managed=False,
    )


def not_found(text: str) -> IcodeError:
    return IcodeError("PROJECT_NOT_FOUND", f"There is no project {text[:200]!r}.", "See `icode project list`.")


def require_managed(project: Project) -> Project:
    if not project.managed:
        elsewhere = "" if project.target == LOCAL else f" --target {project.target}"
        raise IcodeError(
            "PROJECT_UNMANAGED",
            f"{project.name} is unmanaged, so iCode does not trust it and runs nothing in it.",
            f"Opt it in with `icode project add {shlex.quote(project.path)}{elsewhere}`, or in Settings.",
            project=project.id,
        )
    return project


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
