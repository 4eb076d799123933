"""Every action, session, project and task, by name."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

from protocol.errors import IcodeError
from ui.web.commands import Command, search
from ui.web.components.basics import Toast, finish
from ui.web.components.browser import Browser, Control
from ui.web.components.forms import Option, Picker
from ui.web.components.modal import Modal

MOST_SHOWN = 50
PAUSE = 0.08  # in the typing, in seconds, before a look-up: the core finishes even one that is out of date


class Palette(Modal):
    def __init__(
        self, browser: Browser, commands: Sequence[Command], look_up: Callable[[str], Awaitable[list[Command]]]
    ) -> None:
        """`look_up` finds what is too numerous to list. That comes after `commands`, so its arrival moves nothing.

        The page's controls are last: a task's title must open it, not press a button of its row.
        """
        super().__init__("Command palette", "palette", casual=True)
        self._browser = browser
        self._commands = commands
        self._look_up = look_up
        self._looked_up: tuple[str, list[Command]] | None = None
        with self:
            self._picker = Picker("Command", self._suggest, self._enter, placeholder="Search or run a command")
        self._suggest("")

    def _suggest(self, text: str) -> None:
        if listed := self._listed(text):  # or it would say "No match" at each key
            self._show(listed)
        self.start_instead(partial(self._suggest_more, text))

    async def _suggest_more(self, text: str) -> None:
        await asyncio.sleep(PAUSE)
        self._show(self._listed(text) + await self._more(text))

    def _listed(self, text: str) -> list[Command]:
        return search(self._commands, text)[:MOST_SHOWN]

    async def _more(self, text: str) -> list[Command]:
        if not self._looked_up or self._looked_up[0] != text:
            found = []
            with suppress(IcodeError):  # the commands still work, among them the one that starts the core
                found = await self._look_up(text)
            self._looked_up = text, found + await self._on_page(text)
        return self._looked_up[1]

    async def _on_page(self, text: str) -> list[Command]:
        listed = {command.title for command in self._commands}
        controls = [each for each in await self._browser.find_controls(text, MOST_SHOWN) if each.name not in listed]
        found = []
        for control in controls:
            alike = [each for each in controls if each.name == control.name]
            place = f", {alike.index(control) + 1} of {len(alike)}" if len(alike) > 1 else ""
            found.append(
                Command(control.name, partial(self._press, control), control.obstacle or f"On this page{place}")
            )
        return search(found, text)

    async def _press(self, control: Control) -> None:
        if control.obstacle:
            Toast(control.obstacle)
        elif not await self._browser.press(control):
            Toast(f"“{control.name}” is no longer on this page, so nothing was done.")

    def _show(self, found: list[Command]) -> None:
        self._picker.show([Option(each.title, each.hint, partial(self._run, each)) for each in found])

    async def _enter(self, text: str, index: int) -> None:
        found = self._listed(text)
        if index >= len(found):
            found += await self._more(text)
        if index < len(found):
            await self._run(found[index])

    async def _run(self, command: Command) -> None:
        if not self.is_deleted:  # by an Escape or an earlier choice
            self.close()
            await finish(command.run)
