"""A workload with a page open on it, and beside that the empty NiceGUI app with a page of its own."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page

from benchmarks.browser import Server, interface, serving
from benchmarks.load import pages
from benchmarks.load.workload import Workload
from protocol.address import at_port, listens
from protocol.endpoint import Endpoint


class Scene:
    def __init__(self, load: Workload, browser: Browser) -> None:
        self.load = load
        self.browser = browser

    def new_page(self) -> Page:
        """With nothing in its cache."""
        return self.browser.new_page(viewport={"width": 1280, "height": 800})

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Every view has been visited once, and the page is left on a session."""
        with (
            interface() as ours,
            empty_app() as empty,
            self.new_page() as self.page,
            self.new_page() as self.empty_page,
        ):
            self.interface, self.empty = psutil.Process(ours.pid), psutil.Process(empty.pid)
            open_empty(self.empty_page, empty)
            open_ours(self.page, ours)
            for address in pages.VIEWS:
                self.go(address)
            yield

    def go(self, address: str) -> float:
        return pages.seconds_after_click(self.page, f"nav a[href='{address}']", pages.VIEWS[address])

    def parts(self) -> dict[str, list[psutil.Process]]:
        """The host's children are its helpers, and theirs are the agents."""
        host, core = self.load.daemon(Endpoint.host), self.load.daemon(Endpoint.core)
        return {"host": [host, *host.children()], "interface": [self.interface], "core": [core]}

    def processes(self) -> list[psutil.Process]:
        return [process for part in self.parts().values() for process in part]


def empty_app() -> AbstractContextManager[Server]:
    apart = {**os.environ, "HOME": str(Path.home() / "empty")}
    return serving([sys.executable, "-P", str(Path(__file__).with_name("empty_app.py"))], apart)


def open_ours(page: Page, server: Server) -> None:
    page.goto(server.link, wait_until="commit")
    pages.wait_until(page, f"{pages.CONNECTED} && {pages.VIEWS['/']}")


def open_empty(page: Page, server: Server) -> None:
    while not listens(at_port(int(server.origin.rpartition(":")[2]))):  # it speaks a moment before it listens
        time.sleep(0.005)
    page.goto(server.link, wait_until="commit")
    pages.wait_until(page, f"{pages.CONNECTED} && {pages.shows('.counter')}")
