"""One project: its settings, or what its removed sessions have left."""

from functools import partial

from protocol.projects import Project
from ui.web.commands import Command
from ui.web.components.basics import Box, Region, empty
from ui.web.components.tabs import Tabs
from ui.web.spans import Span
from ui.web.views.leftovers import Leftovers
from ui.web.views.recipe import RecipeForm
from ui.web.window import View, Window, project_address

PARTS = {"settings": "Settings", "cleanup": "Clean-up"}


class ProjectView(View):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._project = ""
        self._part: RecipeForm | Leftovers | None = None
        with self:
            with Box("bar project"):
                self._name = Box("cut", tag="h1")
                self._tabs = Tabs("Project", lambda part: window.go(project_address(self._project, part)))
            self._page = Region("page")

    def refresh(self) -> None:
        self._project, _, part = self.window.address.removeprefix("/projects/").partition("/")
        project, part = self.core.project(self._project), part if part in PARTS else "settings"
        self._name.set_text(project.name if project else "Project")
        self._tabs.set_visibility(bool(project)).show({key: [Span(title)] for key, title in PARTS.items()}, [part])
        self._page.show((project and project.id, part), partial(self._open, project, part))
        if self._part:
            self._part.refresh()

    def commands(self) -> list[Command]:
        return self._part.commands() if self._part else []

    def _open(self, project: Project | None, part: str, _: object) -> None:
        self._part = None
        if project:
            self._part = (RecipeForm if part == "settings" else Leftovers)(self.window, project)
            self._part.set(role="tabpanel", aria_label=PARTS[part])
        else:
            with empty("There is no such project", "It may have been removed. Adding it again brings it back."):
                Box("button", "Go to Projects", tag="a", href="/")
