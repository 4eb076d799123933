"""Starts a harness in a new worktree."""

from protocol.harnesses import HarnessInfo
from protocol.sessions import NewSession
from ui.web.components.forms import Field, Values, labelled
from ui.web.components.modal import FormDialog
from ui.web.dialogs.add_project import AddProjectDialog
from ui.web.dialogs.project_choice import ProjectChoice
from ui.web.harness_list import HarnessList
from ui.web.window import Window

DRAFT = "prompt"


def new_session(window: Window, project: str | None = None) -> None:
    """By default in the project on show."""
    if projects := window.core.overview.projects:
        NewSessionDialog(window, project or window.project or projects[0].project.id)
    else:
        AddProjectDialog(window)


class NewSessionDialog(FormDialog):
    def __init__(self, window: Window, project: str) -> None:
        super().__init__("New session", self._create)
        self._window = window
        with self.body("Start session"):
            where = ProjectChoice(window.core, project)
            harnesses = HarnessList(window.core, "Harness", target=where.target, on_choice=self._choose_harness)
            where.on_target = harnesses.look_on
            with labelled("Prompt"):
                self._prompt = Field("prompt", lines=3, draft=DRAFT, autofocus=True)
            with where.options("Base, branch and model"):
                with labelled("Branch"):
                    Field("branch", placeholder="icode/ses_…")
                with labelled("Model"):
                    self._model = Field("model")
        self.button.block("No harness is ready.")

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
