"""Puts the control room before the person: in the browser, or in a window of its own."""

import signal
import threading
import webbrowser
from collections.abc import Callable
from typing import Literal

import click

from protocol.errors import IcodeError
from protocol.profile import Profile
from ui.native.extra import require_extra
from ui.native.handle import WindowHandle

Way = Literal["browser", "window", "as last time", "nowhere"]


class Opener:
    """An interface that opens the window belongs with it: when either is closed, so is the other."""

    def __init__(self, profile: Profile, way: Way) -> None:
        self._window = WindowHandle(profile)
        self._way = way
        self._owns_window = False

    def open(self, link: str, new_link: Callable[[], str], page: str | None, *, serving: bool) -> None:
        """On a thread, since some browsers return only when they are closed."""
        if self._way != "nowhere":
            threading.Thread(target=self._open, args=[link, new_link, page, serving], daemon=serving).start()

    def close(self) -> None:
        if self._owns_window:
            self._owns_window = False
            self._window.close()

    def _open(self, link: str, new_link: Callable[[], str], page: str | None, serving: bool) -> None:
        if self._way == "window" or (self._way == "as last time" and self._window.is_preferred()):
            try:
                require_extra()
                self._owns_window = serving
                started = self._window.show(link, page)
                link = ""  # the window has spent it
                if serving:
                    self._window.wait_closed(started)
                if self._owns_window:
                    signal.raise_signal(signal.SIGINT)  # as Ctrl-C does, on which the server ends in good order
                return
            except IcodeError as error:
                self._owns_window = False
                click.echo(f"warning: {error.message}\n{error.remedy}".strip(), err=True)
                click.echo("Opening the browser instead.", err=True)
        self._window.forget_preference()
        webbrowser.open(link or new_link())
