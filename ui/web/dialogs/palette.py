"""Every action, session and project, by name."""

from collections.abc import Sequence

from ui.web.commands import Command, search
from ui.web.components.forms import Picker
from ui.web.components.modal import Modal

MOST_SHOWN = 50


class Palette(Modal):
    def __init__(self, commands: Sequence[Command]) -> None:
        super().__init__("Command palette", "palette", casual=True)
        self._commands = commands
        with self:
            self._picker = Picker("Command", self._suggest, self._pick, placeholder="Search or run a command")
        self._suggest("")

    def _suggest(self, text: str) -> None:
        self._picker.show([(command.title, command.hint) for command in search(self._commands, text)[:MOST_SHOWN]])

    def _pick(self, text: str, index: int) -> object:
        found = search(self._commands, text)
        if index >= len(found):
            return None
        self.close()
        return found[index].run()
