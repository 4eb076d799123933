"""A link to each port that a session's Run command listens on."""

from contextlib import suppress
from functools import partial

from protocol.errors import IcodeError
from protocol.machine import Listening
from protocol.sessions import Session
from protocol.workspace import WatchPorts
from ui.web.commands import Command
from ui.web.components.basics import Box, Region
from ui.web.components.browser import Browser
from ui.web.core_link import CoreLink


class PortLinks(Region):
    def __init__(self, core: CoreLink) -> None:
        super().__init__("ports")
        self._core = core
        self._ports: dict[int, int] = {}  # where this machine reaches each
        self._watched: object = None

    def refresh(self, session: Session) -> None:
        run = next((each for each in session.terminals if each.kind == "run" and each.state == "live"), None)
        if (moment := (run, self._core.state)) != self._watched:
            self._watched = moment
            self._take(Listening([]))
            self.start_instead(partial(self._watch, run.id) if run else lambda: None)

    def commands(self, browser: Browser) -> list[Command]:
        return [Command(f"Open localhost:{port}", partial(browser.open, _url(at))) for port, at in self._ports.items()]

    async def _watch(self, terminal: str) -> None:
        with suppress(IcodeError):  # Run has ended or the core is gone, and `refresh` hears of both
            await self._core.subscribe(WatchPorts(terminal), self._take)

    def _take(self, listening: Listening) -> None:
        self._ports = dict(zip(listening.ports, listening.local, strict=True))
        self.show(self._ports, _links)


def _url(port: int) -> str:
    return f"http://localhost:{port}/"


def _links(ports: dict[int, int]) -> None:
    for port, at in ports.items():
        name = f"Open localhost:{port}"
        Box("", f":{port}", tag="a", href=_url(at), target="_blank", rel="noreferrer", aria_label=name, title=name)
