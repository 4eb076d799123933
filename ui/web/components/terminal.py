"""A session's terminal. Its bytes go straight between the browser and the core; this side only fetches tickets."""

from collections.abc import Awaitable, Callable
from functools import partial

from protocol.errors import IcodeError
from protocol.images import MAX_IMAGE
from protocol.terminal import MAX_COLUMNS, MAX_ROWS
from ui.web.commands import Command
from ui.web.components.basics import Box


class Terminal(
    Box,
    component="terminal.js",
    dependencies=["bundle.js", "viewer.js", "terminal_*.js"],
    esm={"icode-static": "../static"},
):
    """Given a `terminal_id`, the page keeps the terminal running once this is gone, for the next with that id."""

    def __init__(
        self, open_viewer: Callable[[], Awaitable[str]], *, agent: bool, terminal_id: str | None = None
    ) -> None:
        super().__init__(
            "console", terminal_id=terminal_id, agent=agent, largest=[MAX_COLUMNS, MAX_ROWS], largest_image=MAX_IMAGE
        )
        self._open_viewer = open_viewer
        self.on("detached", lambda: self.start(self._attach))

    def follow(self, incarnation: int, *, reachable: bool, live: bool) -> None:
        self.set(incarnation=incarnation, reachable=reachable, live=live)

    def leave_focus_alone(self) -> None:
        """By default it takes the focus as it appears."""
        self.set(shy=True)

    def focus(self) -> None:
        self.tell("focus")

    def commands(self) -> list[Command]:
        return [
            Command("Find in the terminal", partial(self.tell, "find")),
            Command("Terminal font: larger", partial(self.tell, "changeFontSize", 1)),
            Command("Terminal font: smaller", partial(self.tell, "changeFontSize", -1)),
            Command("Terminal font: default size", partial(self.tell, "changeFontSize", 0)),
            Command("Option key on a Mac: Meta", partial(self.tell, "prefer", {"macOptionIsMeta": True})),
            Command("Option key on a Mac: characters", partial(self.tell, "prefer", {"macOptionIsMeta": False})),
        ]

    async def _attach(self) -> None:
        try:
            self.tell("attach", await self._open_viewer())
        except IcodeError as error:
            self.tell("lose", error.message)
