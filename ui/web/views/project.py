"""One project: its open tasks, its settings, or what its removed sessions have left."""

from functools import partial

from protocol.pages import project_address
from protocol.projects import Project
from ui.web.commands import Command
from ui.web.components.basics import Box, Button, Region, empty
from ui.web.components.tabs import Tabs
from ui.web.dialogs.supervisor import supervise, supervisor_label
from ui.web.dialogs.task_forms import new_task
from ui.web.radar.tab import RadarTab
from ui.web.spans import Span
from ui.web.views.leftovers import Leftovers
from ui.web.views.open_tasks import ProjectTasks
from ui.web.views.project_settings import ProjectSettings
from ui.web.window import View, Window

Part = ProjectTasks | RadarTab | ProjectSettings | Leftovers
PARTS: dict[str, tuple[str, type[Part]]] = {
    "tasks": ("Tasks", ProjectTasks),
    "radar": ("Radar", RadarTab),
    "settings": ("Settings", ProjectSettings),
    "cleanup": ("Clean-up", Leftovers),
}


class ProjectView(View):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._project = ""
        self._part: Part | None = None
        with self:
            with Box("bar project wraps"):
                self._name = Box("cut", tag="h1")
                self._tabs = Tabs("Project", lambda part: window.go(project_address(self._project, part)))
                Box("grow")
                with Box("line tools") as self._tools:
                    self._supervisor = Button("Start supervisor", self._supervise)
                    Button("New task", partial(new_task, window), "primary")
            self._page = Region("page")

    def refresh(self) -> None:
        self._project, _, part = self.window.address.removeprefix("/projects/").partition("/")
        project, part = self.core.project(self._project), part if part in PARTS else "tasks"
        self.window.project = project.id if project else None
        self._name.set_text(project.label if project else "Project")
        self._tabs.set_visibility(bool(project)).show({key: [Span(title)] for key, (title, _) in PARTS.items()}, [part])
        self._tools.set_visibility(bool(project))
        self._supervisor.set_text(supervisor_label(self.core, self._project))
        self._page.show((project and project.id, part), partial(self._open, project, part))
        if self._part:
            self._part.refresh()

    def commands(self) -> list[Command]:
        return self._part.commands() if self._part else []

    def _supervise(self) -> None:
        if project := self.core.project(self._project):
            supervise(self.window, project)

    def _open(self, project: Project | None, part: str, _: object) -> None:
        self._part = None
        if project:
            title, build = PARTS[part]
            self._part = build(self.window, project)
            self._part.set(role="tabpanel", aria_label=title)
        else:
            with empty("There is no such project", "It may have been removed. Adding it again brings it back."):
                Box("button", "Go to Projects", tag="a", href="/")
