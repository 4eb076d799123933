"""Where a conversation shows: on Mira's page, or in a drawer over any view."""

from ui.web.commands import Command
from ui.web.components.basics import Button
from ui.web.components.modal import Modal
from ui.web.mira.talk import Talk
from ui.web.window import View, Window


class MiraView(View):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        with self:
            self.talk = Talk(window, lambda conversation: window.go(f"/mira/{conversation or ''}".rstrip("/")))

    def refresh(self) -> None:
        self.subject = self.window.mira.name
        self.talk.refresh(self.window.address.removeprefix("/mira").strip("/") or None)

    def commands(self) -> list[Command]:
        return self.talk.commands()


class MiraDrawer(Modal):
    """It closes when one of its links is followed."""

    def __init__(self, window: Window) -> None:
        super().__init__(window.mira.name, "drawer mira-drawer", casual=True)
        self._window, self._opened_at = window, window.address
        self._conversation: str | None = None
        with self:
            self._talk = Talk(window, self._turn_to)
        with self._talk.bar:
            Button("Close", self.close, icon="close")
        self.refresh()

    def refresh(self) -> None:
        if self._window.address == self._opened_at:
            self._talk.refresh(self._conversation)
        else:
            self.close()

    def _turn_to(self, conversation: str | None) -> None:
        self._conversation = conversation
        self.refresh()
