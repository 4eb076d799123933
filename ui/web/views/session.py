"""The middle of the workspace: a session's name, state, actions and terminals."""

from functools import partial

from protocol.sessions import Session
from ui.web import notices, wording
from ui.web.commands import Command
from ui.web.components.actions import Menu
from ui.web.components.basics import Box, Button, Region
from ui.web.components.phrase import Phrase
from ui.web.views.messages import Messages
from ui.web.views.ports import PortLinks
from ui.web.views.session_actions import SessionActions
from ui.web.views.terminals import Terminals
from ui.web.window import Window

OPEN_TERMINALS = ("New shell", "Run", "Check", "Run setup")
HAVE_BUTTONS = ("Rename", "Stop", "Retry", "Start anyway", "Skip setup")


class SessionPane(Box):
    def __init__(self, window: Window, session: Session) -> None:
        super().__init__("fill")
        self._window = window
        self._session = session
        with self:
            with Box("bar"):
                self._title = Box("cut", tag="h1")
                Button("Rename session", lambda: self._actions.rename(), icon="rename")
                self._branch = Box("dim cut grow branch")
                self._run = Button("Run", lambda: self._actions.open_terminal("run"))
                self._stop = Button("Stop", lambda: self._actions.stop())
                self._more = Menu("More for this session")
            bar = Box("bar low")
            self._notices = Region("banners", role="status")
            self.terminals = Terminals(window, session, bar, lambda: self._actions.open_terminal("shell"))
            with bar:
                self._new_terminal = Menu("New terminal", "plus").move(target_index=1)
                self._ports = PortLinks(window.core)
                self._state = Phrase("state", role="status", aria_live="off")
            self.messages = Messages(window, session)

    @property
    def _actions(self) -> SessionActions:
        return SessionActions(self._window, self._session, self.terminals.choose)

    def refresh(self, session: Session) -> None:
        self._session = session
        offered = self._actions.on_offer()
        self._title.set(title=session.title).set_text(session.title)
        self._branch.set(title=session.worktree).set_text(session.branch)
        self._run.block(None if "Run" in offered else "Its worktree is gone, or is being removed.")
        self._stop.block(None if "Stop" in offered else "It is not running.")
        self._more.show([action for label, action in offered.items() if label not in OPEN_TERMINALS + HAVE_BUTTONS])
        self._new_terminal.show([action for label, action in offered.items() if label in OPEN_TERMINALS])
        self._new_terminal.set_visibility("New shell" in offered)
        self._state.show(wording.session_state(session))
        self._notices.show(notices.session_notices(session), self._show_notices)
        self._ports.refresh(session)
        self.terminals.refresh(session)
        self.messages.refresh(session)

    def commands(self) -> list[Command]:
        own = [Command(action.name, action.run, "This session") for action in self._actions.on_offer().values()]
        return [*own, *self.terminals.commands(), *self._ports.commands(self._window.browser)]

    def _show_notices(self, shown: list[notices.Notice]) -> None:
        offered = self._actions.on_offer()
        for notice in shown:
            with Box(f"banner {notice.tone}"):
                Box("grow", notice.text)
                for place, label in enumerate(notice.offers):
                    button = Button(label, partial(self._do, label), "primary" if notice.urges and not place else "")
                    button.set(aria_label=offered[label].name)

    def _do(self, label: str) -> object:
        """With the session as it is now, which a banner may outlast."""
        action = self._actions.on_offer().get(label)
        return action and action.run()
