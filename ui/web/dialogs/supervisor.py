"""Starts a project's supervisor, or goes to the one that it has."""

from protocol.projects import Project
from protocol.sessions import Session
from protocol.supervisors import SUPERVISING_HARNESSES, Supervise
from ui.web.components.basics import Box
from ui.web.components.forms import Field, Values, filled_in, labelled
from ui.web.core_link import CoreLink
from ui.web.dialogs.task_forms import AgentForm
from ui.web.window import Window

ABOUT = "It reads the code in a checkout of its own, and the tasks, and proposes new ones. You decide on each."


def supervisor_of(core: CoreLink, project: str) -> Session | None:
    return next((each for each in core.overview.sessions if each.supervisor and each.project == project), None)


def supervisor_label(core: CoreLink, project: str) -> str:
    return "Open supervisor" if supervisor_of(core, project) else "Start supervisor"


def supervise(window: Window, project: Project) -> None:
    if session := supervisor_of(window.core, project.id):
        window.open_session(session.id)
        return

    async def start(values: Values) -> None:
        harness, prompt, model = filled_in(values, "harness", "prompt", "model").values()
        session = await window.core.call(Supervise(project.id, harness, prompt, model))
        if not dialog.is_deleted:
            window.open_session(session.id)

    dialog = AgentForm(f"A supervisor for {project.name}", start, "")
    with dialog.body("Start supervisor"):
        Box("", ABOUT, tag="p")
        with labelled("Prompt"):
            Field("prompt", lines=3, autofocus=True, placeholder="What should it look into? Optional")
        dialog.harness_field(window.core, project.id, lambda harness: harness.name in SUPERVISING_HARNESSES)
        dialog.model_field()
