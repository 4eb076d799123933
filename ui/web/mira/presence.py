"""Mira in the rail."""

from functools import partial

from attrs import evolve

from protocol.mira import Presence, WatchPresence
from ui.web.components.basics import Badge, Box
from ui.web.feed import Feed
from ui.web.window import Window
from ui.words.mira import status


class Face(Box):
    """It keeps the window's `mira` current."""

    def __init__(self, window: Window) -> None:
        super().__init__("mira-link", tag="a", href="/mira")
        self._window = window
        with self:
            self._avatar = Box("face", tag="span", aria_hidden="true")
            self._name, self._status = Box("cut", tag="span"), Box("doing", tag="span")
            self._badge = Badge("unread answer")
            with Box().set_visibility(False):
                self._feed = Feed(window.core)

    def refresh(self) -> None:
        mira, core = self._window.mira, self._window.core
        self._feed.follow("presence", partial(core.subscribe, WatchPresence(), self._take))
        self._avatar.set(data_busy="" if mira.run else None).set_text(mira.name[:1].upper())
        self._name.set_text(mira.name)
        self._status.set_text(status(mira) if core.state == "connected" else "Unknown")
        self._badge.show(mira.unread)

    def _take(self, presence: Presence) -> None:
        before, self._window.mira = self._window.mira, presence
        if evolve(before, run=presence.run) == presence and bool(before.run) == bool(presence.run):
            self.refresh()
            self._window.on_mira()
        else:
            self._window.redraw()
