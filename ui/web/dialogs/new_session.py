"""Starts a harness in a new worktree."""

from contextlib import suppress

from protocol.errors import IcodeError
from protocol.harnesses import HarnessInfo
from protocol.projects import ListBranches
from protocol.recipes import ShowRecipe, Unapproved
from protocol.sessions import NewSession
from ui.web import recipe_wording
from ui.web.components.basics import Box, Button, Region
from ui.web.components.forms import Field, Select, Values, labelled
from ui.web.components.modal import FormDialog
from ui.web.dialogs.add_project import AddProjectDialog
from ui.web.dialogs.approval import review
from ui.web.harness_list import HarnessList
from ui.web.window import Window

MOST_BRANCHES = 50
DRAFT = "prompt"


def new_session(window: Window, project: str | None = None) -> None:
    """By default in the project on show."""
    if not (projects := window.core.overview.projects):
        AddProjectDialog(window)
        return
    shown = window.core.session(window.session or "")
    NewSessionDialog(window, project or (shown.project if shown else projects[0].project.id))


class NewSessionDialog(FormDialog):
    def __init__(self, window: Window, project: str) -> None:
        super().__init__("New session", self._create)
        self._window = window
        self._project = project
        with self.body("Start session"):
            with labelled("Project"):
                names = {row.project.id: row.project.name for row in window.core.overview.projects}
                Select("project", self._choose_project).offer(names, project)
            self._bypass = Box("banner warning", "Agents in this project start without their permission prompts.")
            self._approval = Region("optional")
            HarnessList(window.core, "Harness", on_choice=self._choose_harness)
            with labelled("Prompt"):
                self._prompt = Field("prompt", lines=3, draft=DRAFT, autofocus=True)
            with Box(tag="details"):
                with Box("dim", "Base, branch and model", tag="summary"):
                    self._default_base = Box(tag="span")
                with Box("line fields"):
                    self._branches = Region(tag="datalist")
                    with labelled("Base"):
                        self._base = Field("base", placeholder="HEAD", list=self._branches.html_id)
                    with labelled("Branch"):
                        Field("branch", placeholder="icode/ses_…")
                    with labelled("Model"):
                        self._model = Field("model")
        self.button.block("No harness is ready.")
        self.start(lambda: self._choose_project(project))

    async def _choose_project(self, project_id: str) -> None:
        self._project = project_id
        project = self._window.core.project(project_id)
        self._bypass.set_visibility(bool(project and project.bypass_permissions))
        with suppress(IcodeError):  # only suggestions; starting will say what is wrong
            branches = await self._window.core.call(ListBranches(project_id))
            recipe = await self._window.core.call(ShowRecipe(project_id))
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
        await review(self._window.core, ShowRecipe(self._project), lambda: self._choose_project(self._project))

    def _choose_harness(self, harness: HarnessInfo | None) -> None:
        self.button.block(None if harness else "No harness is ready.")
        if harness:
            prompt = "What should it do? Optional" if harness.takes_prompt else f"{harness.title} takes no prompt"
            self._prompt.set(disabled=not harness.takes_prompt, placeholder=prompt)
            self._model.set(disabled=not harness.takes_model, placeholder="Default" if harness.takes_model else "None")

    async def _create(self, values: Values) -> None:
        given = {name: text.strip() for name, text in values.items() if text.strip()}
        session = await self._window.core.call(NewSession(**given))
        self._window.browser.spend_draft(DRAFT, values.get("prompt", ""))
        if not self.is_deleted:  # or the person has gone on to something else
            self._window.open_session(session.id)
