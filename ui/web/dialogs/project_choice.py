"""The project in which something starts, what is worth knowing about it first, and its base."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from protocol.errors import IcodeError
from protocol.projects import ListBranches
from protocol.recipes import ShowRecipe, Unapproved
from ui.web.components.basics import Box, Button, Region
from ui.web.components.forms import Field, Select, labelled
from ui.web.core_link import CoreLink
from ui.web.dialogs.approval import review
from ui.web.wording import recipes as recipe_wording

MOST_BRANCHES = 50


class ProjectChoice(Box):
    """A form's `project`. The form also calls `options` for its `base`."""

    def __init__(self, core: CoreLink, project: str) -> None:
        super().__init__("section")
        self._core = core
        self._project = project
        self.on_target: Callable[[str], object] = lambda _: None  # told that of each project that is chosen
        with self:
            with labelled("Project"):
                names = {row.project.id: row.project.label for row in core.overview.projects}
                Select("project", self._choose).offer(names, project)
            self._bypass = Box("banner warning", "Agents in this project start without their permission prompts.")
            self._approval = Region("optional")
        self.start(partial(self._choose, project))

    @property
    def target(self) -> str:
        return self._core.target_of(self._project)

    def options(self, summary: str) -> Box:
        """A folded line of fields, of which the base is the first."""
        with Box(tag="details"):
            with Box("dim", summary, tag="summary"):
                self._default_base = Box(tag="span")
            with Box("line fields") as line:
                self._branches = Region(tag="datalist")
                with labelled("Base"):
                    self._base = Field("base", placeholder="HEAD", list=self._branches.html_id)
        return line

    async def _choose(self, project_id: str) -> None:
        self._project = project_id
        self.on_target(self.target)
        project = self._core.project(project_id)
        self._bypass.set_visibility(bool(project and project.bypass_permissions))
        with suppress(IcodeError):  # only suggestions; starting will say what is wrong
            branches = await self._core.call(ListBranches(project_id))
            recipe = await self._core.call(ShowRecipe(project_id))
            if project_id == self._project:
                base = recipe.base or branches.current or "HEAD"
                self._base.set(placeholder=base)
                self._default_base.set_text(f" · by default from {base}")
                self._approval.show(recipe.unapproved, self._offer_approval)
                self._branches.show(
                    branches.names[:MOST_BRANCHES], lambda all: [Box(tag="option", value=n) for n in all]
                )

    def _offer_approval(self, waiting: Unapproved | None) -> None:
        if waiting:
            with Box("banner warning"):
                Box("grow", recipe_wording.awaiting(waiting))
                Button("Review", self._review)

    async def _review(self) -> None:
        await review(self._core, ShowRecipe(self._project), lambda: self._choose(self._project))
