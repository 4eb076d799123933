"""A project's settings: its recipe, its share of the slots, and its MCP servers."""

from protocol.projects import Project, SetProject
from ui.web.commands import Command
from ui.web.components.basics import Box
from ui.web.components.setting import SettingRow
from ui.web.views.mcp_servers import McpServers
from ui.web.views.recipe import RecipeForm
from ui.web.window import Window
from ui.web.wording.recipes import as_typed


class ProjectSettings(Box):
    def __init__(self, window: Window, project: Project) -> None:
        super().__init__("settings")
        self._core = window.core
        self._project = project.id
        with self:
            self._recipe = RecipeForm(window, project)
            Box("", "Tasks", tag="h2")
            self._slots = SettingRow(
                "Slots",
                "The most that its tasks hold at once. Other projects' tasks then pass them",
                lambda value: self._core.call(SetProject(project.id, "slots", value.strip())),
                draft=f"setting.{project.id}.slots",
                placeholder="No limit of its own",
            )
            Box("", "MCP servers", tag="h2")
            self._servers = McpServers(window, project.id)

    def refresh(self) -> None:
        self._recipe.refresh()
        self._servers.refresh()
        if project := self._core.project(self._project):
            self._slots.show(as_typed(project.slots))

    def commands(self) -> list[Command]:
        return [*self._recipe.commands(), *self._servers.commands()]
