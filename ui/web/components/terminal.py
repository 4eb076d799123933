"""A session's terminal. Its bytes go straight between the browser and the core; this side only fetches tickets."""

from collections.abc import Awaitable, Callable

from protocol.errors import IcodeError
from protocol.terminal import MAX_COLUMNS, MAX_ROWS
from ui.web.components.basics import Box


class Terminal(
    Box, component="terminal.js", dependencies=["bundle.js", "viewer.js"], esm={"icode-static": "../static"}
):
    def __init__(self, open_viewer: Callable[[], Awaitable[str]], *, agent: bool) -> None:
        super().__init__("console", agent=agent, largest=[MAX_COLUMNS, MAX_ROWS])
        self._open_viewer = open_viewer
        self.on("detached", lambda: self.start(self._attach))

    def follow(self, incarnation: int, *, reachable: bool, live: bool) -> None:
        self.set(incarnation=incarnation, reachable=reachable, live=live)

    def focus(self) -> None:
        self.tell("focus")

    async def _attach(self) -> None:
        try:
            self.tell("attach", await self._open_viewer())
        except IcodeError as error:
            self.tell("lose", error.message)
