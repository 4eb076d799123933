"""The browser's side of a page: its address, keys, focus, title and storage."""

from collections.abc import Iterable
from typing import NamedTuple

from nicegui import ui

from protocol.errors import IcodeError
from ui.web.components.basics import Box


class Control(NamedTuple):
    """Something on the page that can be clicked."""

    element: int
    name: str
    obstacle: str  # why it is disabled, if it is


class Browser(Box, component="browser.js", dependencies=["controls.js", "focus.js", "outbox.js", "type_ahead.js"]):
    """Emits `address` for links and history, `shortcut` for any of `shortcuts`, `attention` for the focus, and `gone`
    when the page is closed or reloaded.
    """

    def __init__(self, *, key: str, shortcuts: Iterable[str], before_typing: Iterable[str]) -> None:
        """After a shortcut of `before_typing` it keeps what is typed, until a field has the focus or `release_keys`."""
        super().__init__(sign_in_key=key, shortcuts=list(shortcuts), before_typing=list(before_typing))

    @staticmethod
    def of_page() -> "Browser":
        return next(child for child in ui.context.client.content if isinstance(child, Browser))

    def release_keys(self, hold: int) -> None:
        """`hold` came with the shortcut or the choice."""
        self.tell("releaseKeys", hold)

    def set_address(self, address: str, *, replace: bool) -> None:
        self.tell("setAddress", address, replace)

    def ask_attention(self) -> None:
        self.tell("reportAttention")

    def remember(self, name: str, value: str | None) -> None:
        self.tell("remember", name, value)

    async def recall(self, name: str) -> str | None:
        value: str | None = await self.run_method("recall", name, timeout=60)
        return value

    def spend_draft(self, draft: str, text: str) -> None:
        """Drops a Field's draft, on show or not, unless the person has typed on since submitting `text`."""
        self.tell("spendDraft", draft, text)

    async def flush(self) -> None:
        """Returns once the core has all that was typed into an editor."""
        if problem := await self.run_method("flush", timeout=60):
            raise IcodeError("NOT_KEPT", problem)

    async def find_controls(self, text: str, most: int) -> list[Control]:
        """Those whose names hold every word, from the top of the page down."""
        found = await self.run_method("findControls", text.lower().split(), most, timeout=60)
        return [Control(*each) for each in found]

    async def press(self, control: Control) -> bool:
        """False if it is no longer there."""
        return bool(await self.run_method("pressControl", control.element, control.name, timeout=60))

    async def focus_is_loose(self) -> bool:
        """Whether nothing has the focus, or only a terminal."""
        return bool(await self.run_method("focusIsLoose", timeout=60))

    def open(self, url: str) -> None:
        """In a new tab."""
        self.tell("open", url)

    def copy(self, text: str) -> None:
        self.tell("copy", text)
