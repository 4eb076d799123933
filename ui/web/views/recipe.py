"""A project's recipe: each value, where it comes from, and what could be there."""

import asyncio
from functools import partial

from protocol.errors import IcodeError
from protocol.projects import Project, SetProject, UnsetProject
from protocol.recipes import RECIPE_FILE, Recipe, ShowRecipe, Suggestion, SuggestRecipe
from ui.web.commands import Command
from ui.web.components.basics import Box, Button, Region, Sentence, failure
from ui.web.components.phrase import Phrase
from ui.web.components.setting import SettingRow
from ui.web.dialogs.approval import review
from ui.web.spans import Span
from ui.web.window import Window
from ui.web.wording import recipes as recipe_wording

ORDER = f"Your settings come before the repository's {RECIPE_FILE}. An empty one means none."


class RecipeForm(Box):
    def __init__(self, window: Window, project: Project) -> None:
        super().__init__("section")
        self._window = window
        self._core = window.core
        self._project = project.id
        self._recipe = Recipe()
        self._read_at: object = None
        self._one_read = asyncio.Lock()  # so that an older answer never comes last
        with self:
            Box("", "Worktrees", tag="h2")
            Box("dim", ORDER, tag="p")
            self._problems = Region("stack")
            with Box() as self._form:
                self._rows = {
                    name: SettingRow(
                        key.title,
                        key.meaning,
                        partial(self._set, name),
                        draft=f"setting.{project.id}.{name}",
                        choices=key.choices,
                        placeholder=key.placeholder,
                        lines=key.lines,
                    )
                    for name, key in recipe_wording.KEYS.items()
                }
        self._form.set_visibility(False)

    def refresh(self) -> None:
        # The repository's file may have been edited while the person was in another window.
        if (moment := (self._core.state, self._core.overview.cut_off, self._window.attended)) != self._read_at:
            self._read_at = moment
            self.start(self._read)

    def commands(self) -> list[Command]:
        return [Command("Review the commands that await approval", self._review)] if self._recipe.unapproved else []

    async def _read(self) -> None:
        async with self._one_read:
            try:
                recipe = await self._core.call(ShowRecipe(self._project))
                suggestions = {each.key: each for each in await self._core.call(SuggestRecipe(self._project))}
            except IcodeError as error:
                self._problems.show(error, failure)
                return
        self._recipe = recipe
        self._form.set_visibility(True)
        self._problems.show((recipe.unapproved, recipe.warnings), lambda _: self._warn(recipe))
        for key, row in self._rows.items():
            row.show(recipe_wording.value(recipe, key))
            about = (recipe_wording.source(recipe, key), recipe.sources[key] == "settings", suggestions.get(key))
            row.remarks.show(about, partial(self._remark, key))

    def _warn(self, recipe: Recipe) -> None:
        if recipe.unapproved:
            with Box("banner warning"):
                Box("grow", recipe_wording.awaiting(recipe.unapproved))
                Button("Review", self._review, "primary")
        for warning in recipe.warnings:
            with Box("banner warning"):
                Sentence("grow", warning)

    def _remark(self, key: str, about: tuple[Span, bool, Suggestion | None]) -> None:
        source, own, suggestion = about
        title = recipe_wording.KEYS[key].title
        Phrase().show([source])
        if own:
            Button("Reset", partial(self._unset, key), "link").set(aria_label=f"Reset {title}")
        if suggestion:
            Box("dim", f"· Suggested from {suggestion.reason}:", tag="span")
            Box("", suggestion.value, tag="code")
            accept = Button("Accept", partial(self._accept, key, suggestion.value), "link")
            accept.set(aria_label=f"Accept the suggestion for {title}")

    async def _review(self) -> None:
        await review(self._core, ShowRecipe(self._project), self._read)

    async def _set(self, key: str, value: str) -> None:
        await self._core.call(SetProject(self._project, key, value))
        await self._read()

    async def _accept(self, key: str, value: str) -> None:
        await self._set(key, value)
        self._rows[key].revert()

    async def _unset(self, key: str) -> None:
        await self._core.call(UnsetProject(self._project, key))
        await self._read()
        self._rows[key].revert()
