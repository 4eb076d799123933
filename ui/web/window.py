"""What the views of one browser window share."""

from collections.abc import Callable

from attrs import Factory, define

from protocol.mira import Presence
from protocol.pages import (
    BOARD,
    INBOX,
    LANDINGS,
    SHELF_ADDRESSES,
    session_address,
)
from ui.web.commands import Command
from ui.web.components.basics import Box
from ui.web.components.browser import Browser
from ui.web.core_link import CoreLink

DIAGNOSTICS = "/diagnostics"


@define
class Window:
    core: CoreLink
    browser: Browser
    origin: str
    address: str
    redraw: Callable[[], None]
    open_palette: Callable[[], None]
    attended: bool = False  # it is visible and has the focus
    arrivals: int = 0  # it counts those at the address already on show too
    last_session: str | None = None
    project: str | None = None  # the one on show, in which new work begins by default
    search: str | None = None  # for the list of tasks to take up
    mira: Presence = Factory(lambda: Presence("Mira", None, 0, None))
    on_mira: Callable[[], object] = lambda: None  # of the conversation on show, for each step of her run
    open_path: Callable[[str], object] = lambda _: None  # such as src/app.py:12, in the session on show
    update_from_base: Callable[[], object] = lambda: None  # the branch of the session on show

    @property
    def session(self) -> str | None:
        """The id of the session on show."""
        return self.address.removeprefix("/sessions/") if self.address.startswith("/sessions/") else None

    @property
    def task(self) -> str | None:
        """The id of the task on show."""
        is_task = self.address.startswith("/tasks/") and self.address not in (
            *SHELF_ADDRESSES.values(),
            BOARD,
            INBOX,
            LANDINGS,
        )
        return self.address.removeprefix("/tasks/") if is_task else None

    def go(self, address: str, *, replace: bool = False) -> None:
        self.browser.set_address(address, replace=replace)
        self.arrive(address)

    def arrive(self, address: str) -> None:
        self.address = address
        self.arrivals += 1
        self.redraw()

    def open_session(self, session: str) -> None:
        self.go(session_address(session))


class View(Box):
    """Built when the person comes to it, and deleted when they leave."""

    def __init__(self, window: Window) -> None:
        super().__init__("view")
        self.window = window
        self.core = window.core
        self.subject: str | None = None  # for the window's title, where it shows one thing

    def refresh(self) -> None:
        """Called after any change to the window or the overview. It updates in place."""

    def commands(self) -> list[Command]:
        return []
