"""Shows exactly what a repository's .icode.toml wants to run, and approves that and nothing else."""

from collections.abc import Awaitable, Callable

from protocol.errors import IcodeError
from protocol.recipes import RECIPE_FILE, ApproveRecipe, ShowRecipe, Unapproved
from protocol.sessions import Session
from ui.web.components.basics import Box, Handler, Region, Toast, act
from ui.web.components.forms import Values
from ui.web.components.modal import FormDialog
from ui.web.components.phrase import Phrase
from ui.web.core_link import CoreLink
from ui.web.wording import recipes as recipe_wording

RIGHTS = (
    "They run with all of your rights, setup and teardown without asking again. You are asked anew when they change, "
    "but not when something that they go on to run does."
)


class ApprovalDialog(FormDialog):
    def __init__(
        self, core: CoreLink, asked: ShowRecipe, waiting: Unapproved, then: Handler | None, verb: str = "Approve"
    ) -> None:
        super().__init__(f"Approve the commands of {RECIPE_FILE}?", self._approve, above=True)
        self.classes("wide")
        self._core = core
        self._asked = asked
        self._then = then
        with self.body(verb, dismiss="Not now"):
            Box("dim", RIGHTS, tag="p")
            self._waiting = Region("stack")
        self._waiting.show(waiting, _quote)

    async def _approve(self, values: Values) -> None:
        try:
            await self._core.call(ApproveRecipe(self._asked.project, values["digest"], self._asked.worktree))
        except IcodeError as error:
            if error.code != "RECIPE_CHANGED":
                raise
            if waiting := (await self._core.call(self._asked)).unapproved:
                self._waiting.show(waiting, _quote)
                raise IcodeError(error.code, error.message, "Nothing was approved. Read the new ones above.") from None
        if self._then:
            act(self._then)


async def review(
    core: CoreLink, asked: ShowRecipe, then: Handler | None = None, verb: str = "Approve"
) -> ApprovalDialog | None:
    if waiting := (await core.call(asked)).unapproved:
        return ApprovalDialog(core, asked, waiting, then, verb)
    Toast("Nothing awaits approval.")
    return None


async def once_approved(core: CoreLink, session: Session, action: Callable[[], Awaitable[object]]) -> None:
    """Does it now, or after the person has approved its command as it stands in the session's worktree."""
    try:
        await action()
    except IcodeError as error:
        if error.code != "NOT_APPROVED":
            raise
        await review(core, ShowRecipe(session.project, session.worktree), action, "Approve and run")


def _quote(waiting: Unapproved) -> None:
    Box(tag="input", type="hidden", name="digest", value=waiting.digest)  # submitted with what the browser shows
    for key, command in waiting.commands.items():
        _excerpt(key.capitalize(), command)
    for script in waiting.scripts:
        _excerpt(f"{script.path}, in {script.folder}", script.text)
        if script.truncated:
            Box("banner warning", "This is only its start, and you approve all of it. Read the rest in the file.")


def _excerpt(caption: str, text: str) -> None:
    with Box("labelled"):
        Phrase("caption exact").show(recipe_wording.exactly(caption))
        with Box("excerpt", tag="pre", tabindex=0):
            Phrase("exact").show(recipe_wording.exactly(text))
