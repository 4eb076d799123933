"""What may be set on a project."""

from attrs import evolve

from actors.toolkit.text import one_line
from protocol.errors import IcodeError
from protocol.projects import Project

MAX_NAME = 100
TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def with_value(project: Project, key: str, value: str) -> Project:
    match key:
        case "name":
            name = one_line(value, MAX_NAME + 1)
            if not name or len(name) > MAX_NAME or "/" in name:
                raise IcodeError("BAD_VALUE", f"A project's name has 1 to {MAX_NAME} characters and no slash.")
            return evolve(project, name=name)
        case "pinned":
            return evolve(project, pinned=_truth(key, value))
        case "bypass_permissions":
            return evolve(project, bypass_permissions=_truth(key, value))
    raise IcodeError(
        "UNKNOWN_SETTING", f"A project has no setting {key[:100]!r}.", "It has name, pinned and bypass_permissions."
    )


def _truth(key: str, value: str) -> bool:
    if value.strip().lower() not in TRUTHS:
        raise IcodeError("BAD_VALUE", f"{key} must be true or false, not {value[:100]!r}.")
    return TRUTHS[value.strip().lower()]
