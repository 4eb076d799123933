"""Every action, session, project and task, by name."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

from protocol.errors import IcodeError
from ui.web.commands import Command, search
from ui.web.components.basics import act
from ui.web.components.forms import Picker
from ui.web.components.modal import Modal

MOST_SHOWN = 50


class Palette(Modal):
    def __init__(self, commands: Sequence[Command], look_up: Callable[[str], Awaitable[list[Command]]]) -> None:
        """`look_up` finds what is too numerous to list. That comes last, so its arrival moves nothing."""
        super().__init__("Command palette", "palette", casual=True)
        self._commands = commands
        self._look_up = look_up
        self._looked_up: tuple[str, list[Command]] | None = None
        with self:
            self._picker = Picker("Command", self._suggest, self._pick, placeholder="Search or run a command")
        self._suggest("")

    def _suggest(self, text: str) -> None:
        self._show(self._listed(text))
        self.start_instead(partial(self._suggest_more, text))

    async def _suggest_more(self, text: str) -> None:
        self._show(self._listed(text) + await self._more(text))

    def _listed(self, text: str) -> list[Command]:
        return search(self._commands, text)[:MOST_SHOWN]

    async def _more(self, text: str) -> list[Command]:
        with suppress(IcodeError):  # the commands still work, among them the one that starts the core
            if not self._looked_up or self._looked_up[0] != text:
                self._looked_up = text, await self._look_up(text)
            return self._looked_up[1]
        return []

    def _show(self, found: list[Command]) -> None:
        self._picker.show([(command.title, command.hint) for command in found])

    async def _pick(self, text: str, index: int) -> None:
        found = self._listed(text)
        if index >= len(found):
            found += await self._more(text)
        if index < len(found):
            act(found[index].run)
            self.close()
