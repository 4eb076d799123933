"""Offers values for a project's recipe: all that can be suggested when it is added, and a command when it lacks one."""

from collections.abc import Awaitable, Callable
from functools import partial

from protocol.errors import IcodeError
from protocol.pages import project_address
from protocol.projects import Project, SetProject
from protocol.recipes import ShowRecipe, Suggestion, SuggestRecipe
from protocol.sessions import Session
from ui.web.components.basics import Box, act
from ui.web.components.forms import Field, Values, labelled
from ui.web.components.modal import FormDialog
from ui.web.core_link import CoreLink
from ui.web.dialogs.approval import ApprovalDialog, once_approved
from ui.web.window import Window
from ui.web.wording import recipes as recipe_wording


async def offer_recipe(core: CoreLink, project: Project) -> Callable[[], object] | None:
    """What opens the suggestions and then the commands to approve, if there are any of either."""
    asked = ShowRecipe(project.id)
    waiting = (await core.call(asked)).unapproved
    approve = partial(ApprovalDialog, core, asked, waiting, None) if waiting else None
    if suggestions := await core.call(SuggestRecipe(project.id)):
        return partial(_suggest, core, project, suggestions, approve)
    return approve


def _suggest(
    core: CoreLink, project: Project, suggestions: list[Suggestion], afterwards: Callable[[], object] | None
) -> None:
    async def accept(chosen: Values) -> None:
        for key, value in chosen.items():
            await core.call(SetProject(project.id, key, value))

    dialog = FormDialog(f"Make the worktrees of {project.name} ready to run?", accept)
    dialog.afterwards = afterwards
    with dialog.body("Accept", dismiss="Not now"):
        Box("dim", "A new worktree has no dependencies and no .env. Project settings can change these later.", tag="p")
        with Box("choices"):
            for each in suggestions:
                with Box(tag="label"):
                    Box(tag="input", type="checkbox", name=each.key, value=each.value, checked=True)
                    Box("caption", recipe_wording.KEYS[each.key].title, tag="span")
                    Box("", each.value, tag="code")
                    Box("dim small", f"from {each.reason}", tag="span")


async def with_command(window: Window, session: Session, key: str, action: Callable[[], Awaitable[object]]) -> None:
    """Does it once the recipe has that command, and the person has approved it."""
    try:
        await once_approved(window.core, session, action)
    except IcodeError as error:
        if error.code != "NO_COMMAND":
            raise
        await _ask_for_command(window, session.project, key, action)


async def _ask_for_command(window: Window, project: str, key: str, then: Callable[[], Awaitable[object]]) -> None:
    async def save(values: Values) -> None:
        await window.core.call(SetProject(project, key, values["command"]))
        act(then)

    suggested = next((each for each in await window.core.call(SuggestRecipe(project)) if each.key == key), None)
    dialog = FormDialog(f"This project has no {key} command", save)
    with dialog.body("Save and run"):
        with labelled(f"{key.capitalize()} command"):
            field = Field("command", initial=suggested.value if suggested else "", required=True, autofocus=True)
            field.classes("code")
        origin = f" This one is suggested from {suggested.reason}." if suggested else ""
        Box("dim", f"{recipe_wording.KEYS[key].meaning}.{origin}", tag="p")
    dialog.add_alternative("Project settings", partial(window.go, project_address(project)))
