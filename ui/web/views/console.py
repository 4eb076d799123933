"""A session's terminals with their tabs, its state, and the banners that the state calls for."""

from functools import partial

from protocol.sessions import Session
from ui.web import notices
from ui.web.commands import Command
from ui.web.components.actions import Action, Menu
from ui.web.components.basics import Box, Button, Region, Sentence
from ui.web.components.phrase import Phrase
from ui.web.radar.banner import ConflictBanners
from ui.web.views.ports import PortLinks
from ui.web.views.session_actions import SessionActions
from ui.web.views.terminals import Terminals
from ui.web.window import Window
from ui.web.wording import general as wording

OPEN_TERMINALS = ("New shell", "Run", "Check", "Run setup")
IN_BANNERS = ("Retry", "Start anyway", "Skip setup")


class Console(Box):
    def __init__(self, window: Window, session: Session) -> None:
        super().__init__("fill")
        self._window = window
        self._session = session
        with self:
            self.bar = Box("bar low")
            self._notices = Region("banners", role="status")
            self._conflicts = ConflictBanners(window)
            self.terminals = Terminals(window, session, self.bar, lambda: self.actions.open_terminal("shell"))
            with self.bar:
                self._new_terminal = Menu("New terminal", "plus").move(target_index=1)
                self._ports = PortLinks(window.core)
                self._state = Phrase("state", role="status", aria_live="off")

    @property
    def actions(self) -> SessionActions:
        return SessionActions(self._window, self._session, self.terminals.choose)

    def other_actions(self, *, without: tuple[str, ...]) -> list[Action]:
        """Those that have no control here."""
        placed = OPEN_TERMINALS + IN_BANNERS + without
        return [action for label, action in self.actions.on_offer().items() if label not in placed]

    def refresh(self, session: Session) -> None:
        self._session = session
        offered = self.actions.on_offer()
        self._new_terminal.show([action for label, action in offered.items() if label in OPEN_TERMINALS])
        self._new_terminal.set_visibility("New shell" in offered)
        self._state.show(wording.session_state(session))
        self._notices.show(notices.session_notices(session), self._show_notices)
        self._conflicts.refresh(session)
        self._ports.refresh(session)
        self.terminals.refresh(session)

    def commands(self) -> list[Command]:
        own = [Command(action.name, action.run, "This session") for action in self.actions.on_offer().values()]
        return [
            *own,
            *self._conflicts.commands(),
            *self.terminals.commands(),
            *self._ports.commands(self._window.browser),
        ]

    def _show_notices(self, shown: list[notices.Notice]) -> None:
        offered = self.actions.on_offer()
        for notice in shown:
            with Box(f"banner {notice.tone}"):
                Sentence("grow", notice.text)
                for place, label in enumerate(notice.offers):
                    button = Button(label, partial(self._do, label), "primary" if notice.urges and not place else "")
                    button.set(aria_label=offered[label].name)

    def _do(self, label: str) -> object:
        """With the session as it is now, which a banner may outlast."""
        action = self.actions.on_offer().get(label)
        return action and action.run()
