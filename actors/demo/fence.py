"""Keeps the person's own repositories, machines and editor out of a demo, whose worktrees are deleted at its end."""

from protocol.errors import IcodeError
from protocol.projects import AddBase, AddProject, SetProject
from protocol.settings import SetSetting
from protocol.targets import LOCAL
from protocol.workspace import OpenInEditor


async def keep_inside(request: object) -> object:
    match request:
        case OpenInEditor():  # it would start in the demo's home, and be ended with whatever else is open in it
            raise IcodeError("DEMO_ONLY", "The demo does not start your editor.", "Use the session's Files.")
        case AddProject() | AddBase() | SetProject(_, "path") | SetSetting("mira.target"):
            pass
        case _ if getattr(request, "target", LOCAL) in (LOCAL, None):
            return request
    message = "The demo keeps to its own repositories on this machine, since all its work is deleted at its end."
    raise IcodeError("DEMO_ONLY", message, "Run `icode ui` to work on yours.")
