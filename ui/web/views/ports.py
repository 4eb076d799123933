"""A link to each port that a session's Run command listens on."""

from contextlib import suppress
from functools import partial

from protocol.errors import IcodeError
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
        self._ports: list[int] = []
        self._watched: object = None

    def refresh(self, session: Session) -> None:
        run = next((each for each in session.terminals if each.kind == "run" and each.state == "live"), None)
        if (moment := (run, self._core.state)) != self._watched:
            self._watched = moment
            self._take([])
            self.start_instead(partial(self._watch, run.id) if run else lambda: None)

    def commands(self, browser: Browser) -> list[Command]:
        return [Command(f"Open localhost:{port}", partial(browser.open, _url(port))) for port in self._ports]

    async def _watch(self, terminal: str) -> None:
        with suppress(IcodeError):  # Run has ended or the core is gone, and `refresh` hears of both
            await self._core.subscribe(WatchPorts(terminal), lambda listening: self._take(listening.ports))

    def _take(self, ports: list[int]) -> None:
        self._ports = ports
        self.show(ports, _links)


def _url(port: int) -> str:
    return f"http://localhost:{port}/"


def _links(ports: list[int]) -> None:
    for port in ports:
        name = f"Open localhost:{port}"
        Box("", f":{port}", tag="a", href=_url(port), target="_blank", rel="noreferrer", aria_label=name, title=name)
