"""The programs that the person has made harnesses of."""

from collections.abc import Awaitable, Callable
from functools import partial

from protocol.errors import IcodeError
from protocol.settings import SetSetting, Setting, UnsetSetting
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Button, Toast
from ui.web.components.forms import Field, Values, labelled
from ui.web.components.modal import FormDialog
from ui.web.components.rows import Row, Rows
from ui.web.core_link import CoreLink
from ui.web.spans import Span
from ui.web.wording.recipes import as_typed

ABOUT = "Any program can be a harness. In its command, {prompt} stands for the prompt."


class OwnHarnesses(Box):
    def __init__(self, core: CoreLink, on_change: Callable[[], Awaitable[object]]) -> None:
        super().__init__("section")
        self._core = core
        self._on_change = on_change
        self._commands: dict[str, str] = {}  # by name
        with self:
            with Box("line"):
                Box("caption grow", "Your own")
                Button("Add harness", self._ask)
            Box("dim", ABOUT, tag="p")
            self._rows = Rows("Your own harnesses", "leftovers")

    def show(self, settings: list[Setting]) -> None:
        own = (each for each in settings if each.key.startswith("harness."))
        self._commands = {each.key.split(".")[1]: as_typed(each.value) for each in own}
        self._rows.show([self._row(name, command) for name, command in self._commands.items()])

    def _row(self, name: str, command: str) -> Row:
        actions = [
            Action("Edit", f"Edit the harness {name}", partial(self._ask, name, command)),
            Action("Remove", f"Remove the harness {name}", partial(self._remove, name, command)),
        ]
        return Row(name, [[Span(name, "strong")], [Span(command, "dim")]], actions=actions)

    def _ask(self, name: str = "", command: str = "") -> None:
        async def save(values: Values) -> None:
            if (new := values.get("name")) in self._commands:
                raise IcodeError("BAD_VALUE", f"You have a harness named {new}.", "Edit it, or choose another name.")
            await self._save(name or values["name"], values["command"])

        with FormDialog(f"Edit {name}" if name else "Add harness", save).body("Save"):
            if not name:
                with labelled("Name"):
                    field = Field("name", required=True, autofocus=True, placeholder="aider")
                    field.set(pattern=r"[A-Za-z0-9][A-Za-z0-9_\-]{0,39}", title="Up to 40 letters, digits, - and _")
            with labelled("Command"):
                field = Field("command", initial=command, required=True, autofocus=bool(name))
                field.set(placeholder="aider --message={prompt}").classes("code")
            Box("dim", ABOUT, tag="p")

    async def _save(self, name: str, command: str) -> None:
        await self._core.call(SetSetting(f"harness.{name}.command", command))
        await self._on_change()

    async def _remove(self, name: str, command: str) -> None:
        await self._core.call(UnsetSetting(f"harness.{name}.command"))
        Toast(f"Removed the harness {name}.", undo=partial(self._save, name, command))
        await self._on_change()
