"""The Projects section of Settings: the base folders, and which repositories are managed."""

from functools import partial

from protocol.errors import IcodeError
from protocol.pages import project_address
from protocol.projects import (
    AddBase,
    BaseFolder,
    Project,
    Registry,
    RemoveBase,
    RemoveProject,
    SetProject,
    ShowRegistry,
)
from ui.web.commands import Command
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Button, Region, Toast, failure
from ui.web.components.forms import Field, Values
from ui.web.components.modal import FormDialog
from ui.web.components.rows import Row, Rows
from ui.web.dialogs.folder_picker import FolderPicker
from ui.web.spans import Span, dotted
from ui.web.window import Window
from ui.web.wording import general as wording
from ui.words.basics import count

FINDS = "iCode lists the repositories one level down. They stay unmanaged, and run nothing, until you opt them in."
TRUSTS = "Opting a repository in trusts it for agents: they load its instructions, hooks and settings without asking."
FIRST_ROWS = 20


class RegistrySection(Box):
    def __init__(self, window: Window) -> None:
        super().__init__("section")
        self._window = window
        self._core = window.core
        self._projects: list[Project] = []
        self._wanted = ""
        self._all = False
        self._read_at: object = None
        with self:
            with Box("line"):
                Box("caption grow", "Base folders")
                Button("Scan again", self._read, "quiet")
                Button("Add base folder", self._ask_for_base)
            self._failure = Region("failures")
            self._bases = Rows("Base folders", "leftovers")
            self._no_bases = Box("dim", f"Add the folder that holds your repositories. {FINDS}", tag="p")
            with Box("stack") as self._listing:
                with Box("line"):
                    Box("caption grow", "Repositories")
                    with Box():
                        field = Field("filter", aria_label="Filter repositories", placeholder="Filter")
                field.on("input", lambda event: self._filter(event.args), js_handler="(e) => emit(e.target.value)")
                Box("dim", TRUSTS, tag="p")
                self._rows = Rows("Repositories", "leftovers")
                self._no_match = Box("dim", "No repository matches.")
                with Box():
                    self._more = Button("Show more", self._toggle, "link")
        self._draw()

    def refresh(self) -> None:
        # A repository may have been cloned while the person was in another window.
        managed = {(row.project.id, row.project.name, row.project.available) for row in self._core.overview.projects}
        if (moment := (self._core.state, self._window.attended, managed)) != self._read_at:
            self._read_at = moment
            if self._core.state == "connected":
                self.start_instead(self._read)

    def commands(self) -> list[Command]:
        return [Command("Add base folder", self._ask_for_base), Command("Scan the base folders again", self._read)]

    def _ask_for_base(self) -> None:
        with FormDialog("Add base folder", self._add_base).body("Add base folder"):
            FolderPicker(self._core, "~/code")
            Box("dim", FINDS, tag="p")

    async def _add_base(self, values: Values) -> None:
        base = await self._core.call(AddBase(values["path"].strip()))
        Toast(f"Found {count(base.repositories, 'repository', 'repositories')} in {base.path}.")
        self.start_instead(self._read)

    async def _read(self) -> None:
        try:
            self._take(await self._core.call(ShowRegistry()))
        except IcodeError as error:
            self._failure.show(error, failure)
            self._no_bases.set_visibility(False)

    def _take(self, registry: Registry) -> None:
        self._failure.show(None, failure)
        self._bases.show([self._base_row(base) for base in registry.bases])
        self._no_bases.set_visibility(not registry.bases)
        self._projects = sorted(registry.projects, key=lambda each: (each.name.casefold(), each.path))
        self._draw()

    def _draw(self) -> None:
        found = [each for each in self._projects if self._wanted in f"{each.name}\n{each.location}".casefold()]
        self._listing.set_visibility(bool(self._projects))
        self._rows.show([self._row(each) for each in (found if self._all else found[:FIRST_ROWS])])
        self._no_match.set_visibility(not found)
        self._more.set_visibility(len(found) > FIRST_ROWS)
        self._more.set_text("Show fewer" if self._all else f"Show {len(found) - FIRST_ROWS} more")

    def _filter(self, text: str) -> None:
        self._wanted = text.strip().casefold()
        self._draw()

    def _toggle(self) -> None:
        self._all = not self._all
        self._draw()

    def _base_row(self, base: BaseFolder) -> Row:
        async def restore() -> None:
            await self._core.call(AddBase(base.path))
            await self._read()

        async def remove() -> None:
            await self._core.call(RemoveBase(base.path))
            Toast(f"Removed {base.path}. Its managed projects stay.", undo=restore if base.available else None)
            await self._read()

        found = count(base.repositories, "repository", "repositories")
        state = Span(found, "dim") if base.available else wording.UNAVAILABLE
        return Row(
            base.path,
            [[Span(base.path)], dotted([state, *(Span(warning, "dim") for warning in base.warnings)])],
            actions=[Action("Remove", f"Remove the base folder {base.path}", remove)],
            hint=base.path,
        )

    def _row(self, project: Project) -> Row:
        async def remove() -> None:
            await self._core.call(RemoveProject(project.id))
            await self._read()

        state = Span("Managed", "ok", "✓") if project.managed else Span("Unmanaged", "dim", "○")
        marks = [state] if project.available else [state, wording.UNAVAILABLE]
        stale = not (project.available or project.managed)
        settings = partial(self._window.go, project_address(project.id))
        others = [Action("Settings", f"Project settings of {project.name}", settings)] if project.managed else []
        return Row(
            project.id,
            [[Span(project.name, "strong")], dotted([*marks, Span(project.location, "dim")])],
            actions=[
                *([Action("Remove", f"Remove {project.name}", remove)] if stale else others),
                self._switch(project),
            ],
            hint=project.location,
        )

    def _switch(self, project: Project) -> Action:
        label, value = ("Opt out", "false") if project.managed else ("Opt in", "true")
        return Action(label, f"{label} {project.name}", partial(self._set_managed, project, value))

    async def _set_managed(self, project: Project, value: str) -> None:
        changed = await self._core.call(SetProject(project.id, "managed", value))
        self._projects = [changed if each.id == changed.id else each for each in self._projects]
        self._draw()
