"""What can be done to a project, from its row and from the palette alike."""

from functools import partial

from protocol.attention import ProjectSummary
from protocol.pages import project_address
from protocol.projects import AddProject, Project, RemoveProject, SetProject
from ui.web.components.actions import Action
from ui.web.components.basics import Toast
from ui.web.components.modal import confirm
from ui.web.dialogs.cleanup import clean_up_landed
from ui.web.dialogs.new_session import new_session
from ui.web.dialogs.rename import rename
from ui.web.dialogs.supervisor import supervise, supervisor_label
from ui.web.dialogs.task_forms import new_task
from ui.web.window import Window
from ui.web.wording import general as wording

LEFTOVERS = "Removed sessions and branches"
BYPASS_WARNING = (
    "Agents started in this project from now on will run any command and change any file without asking, with all "
    "of your rights. A worktree does not confine them. Those running now keep their prompts."
)


def project_actions(window: Window, project: Project) -> list[Action]:
    core, name = window.core, project.label

    async def change(key: str, value: str) -> None:
        await core.call(SetProject(project.id, key, value))

    async def remove() -> None:
        await core.call(RemoveProject(project.id))
        Toast(
            f"Removed {name}. Nothing was deleted.",
            undo=partial(core.call, AddProject(project.path, target=project.target)),
        )

    if project.pinned:
        pin = Action("Unpin", f"Unpin {name}", partial(change, "pinned", "false"), icon="pinned")
    else:
        pin = Action("Pin", f"Pin {name}", partial(change, "pinned", "true"), icon="pin")
    if project.bypass_permissions:
        label, toggle = "Restore permission prompts", partial(change, "bypass_permissions", "false")
        bypass = Action(label, f"{label} in {name}", toggle, "menu")
    else:
        label, toggle = "Bypass permission prompts", partial(change, "bypass_permissions", "true")
        warn = partial(confirm, f"{label} in {name}?", BYPASS_WARNING, "Bypass prompts", toggle)
        bypass = Action(label, f"{label} in {name}", warn, "menu")
    supervisor = supervisor_label(core, project.id)
    settings, cleanup = project_address(project.id), project_address(project.id, "cleanup")
    return [
        Action("New session", f"New session in {name}", partial(new_session, window, project.id), icon="plus"),
        pin,
        Action("New task", f"New task in {name}", partial(new_task, window, project.id), "menu"),
        Action(supervisor, f"{supervisor} of {name}", partial(supervise, window, project), "menu"),
        Action("Tasks", f"Tasks of {name}", partial(window.go, project_address(project.id, "tasks")), "menu"),
        Action("Sessions", f"Sessions of {name}", partial(open_sessions, window, project), "menu"),
        Action("Radar", f"Conflict radar of {name}", partial(window.go, project_address(project.id, "radar")), "menu"),
        Action("Project settings", f"Project settings of {name}", partial(window.go, settings), "menu"),
        Action("Clean up landed", f"Clean up landed in {name}", partial(clean_up_landed, core, project), "menu"),
        Action(LEFTOVERS, f"{LEFTOVERS} of {name}", partial(window.go, cleanup), "menu"),
        Action("Rename", f"Rename {name}", partial(rename, "project", project.name, partial(change, "name")), "menu"),
        bypass,
        Action("Remove", f"Remove {name}", remove, "menu"),
    ]


def open_project(window: Window, row: ProjectSummary) -> None:
    if row.tasks:
        window.go(project_address(row.project.id, "tasks"))
    else:
        open_sessions(window, row.project)


def open_sessions(window: Window, project: Project) -> None:
    overview = window.core.overview
    sessions = [session for session in overview.sessions if session.project == project.id]
    if session := wording.foremost(sessions, overview.needs):
        window.open_session(session.id)
    else:
        new_session(window, project.id)
