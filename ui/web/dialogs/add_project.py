"""Adds a repository, or makes a folder into one."""

from contextlib import suppress

from protocol.errors import IcodeError
from protocol.projects import AddProject
from protocol.targets import LOCAL, placed
from ui.web.components.basics import Box, Toast
from ui.web.components.forms import Values
from ui.web.components.modal import FormDialog
from ui.web.dialogs.folder_picker import FolderPicker
from ui.web.dialogs.suggestions import offer_recipe
from ui.web.dialogs.target_choice import TargetChoice
from ui.web.window import Window

TRUST = (
    "Adding a project trusts it for agents: they load its instructions, hooks and settings without asking whether to "
    "trust the folder. Their permission prompts stay on."
)
INITIALISE = "iCode can make it one, with a first commit of the files in it."


class AddProjectDialog(FormDialog):
    def __init__(self, window: Window) -> None:
        super().__init__("Add project", self._add)
        self._core = window.core
        self._plain_folder: str | None = None  # known not to be a repository, and so offered for initialising
        with self.body("Add project"):
            self._target = TargetChoice(self._core, self._browse)
            self._folder = FolderPicker(self._core, "~/code/my-repository", self._take_typed)
            Box("dim", TRUST, tag="p")

    def _take_typed(self, text: str) -> None:
        if self._plain_folder not in (None, text.strip()):
            self._offer_to_initialise(None)
            self.form.clear_failure()

    async def _browse(self, typed: str) -> None:
        self._offer_to_initialise(None)
        self.form.clear_failure()
        try:
            await self._folder.look_on(await self._target.connect(typed))
        except IcodeError as error:
            self.form.show_failure(error)

    async def _add(self, values: Values) -> None:
        path = values["path"].strip()
        target = await self._target.connect(placed(values["target"].strip() or LOCAL, path)[0])
        try:
            project = await self._core.call(AddProject(path, path == self._plain_folder, target))
        except IcodeError as error:
            if error.code != "NOT_A_REPOSITORY":
                raise
            self._offer_to_initialise(path)
            raise IcodeError(error.code, error.message, INITIALISE) from None
        Toast(f"Added {project.name}.")
        with suppress(IcodeError):  # it is added all the same, and its settings will say what is wrong
            self.afterwards = await offer_recipe(self._core, project)

    def _offer_to_initialise(self, path: str | None) -> None:
        self._plain_folder = path
        self.button.set_text("Initialise and add" if path else "Add project")
