"""The middle of the workspace: a session's name, actions, terminals and messages."""

from functools import partial

from protocol.pages import task_address
from protocol.sessions import SendMessage, Session
from ui.web.commands import Command
from ui.web.components.actions import Menu
from ui.web.components.basics import Box, Button
from ui.web.views.console import Console
from ui.web.views.messages import Composer
from ui.web.window import Window


class SessionPane(Box):
    def __init__(self, window: Window, session: Session) -> None:
        super().__init__("fill")
        self._of_task: list[Command] = []
        with self:
            with Box("bar"):
                self._title = Box("cut", tag="h1")
                Button("Rename session", lambda: self.console.actions.rename(), icon="rename")
                self._branch = Box("dim cut grow branch")
                if session.task:
                    Box("button", "Open task", tag="a", href=task_address(session.task))
                    self._of_task = [Command("Open its task", partial(window.go, task_address(session.task)))]
                self._run = Button("Run", lambda: self.console.actions.open_terminal("run"), "roomy")
                self._stop = Button("Stop", lambda: self.console.actions.stop())
                self._more = Menu("More for this session")
            self.console: Console = Console(window, session)
            self.messages = Composer(window, session.id, SendMessage)

    def refresh(self, session: Session) -> None:
        self.console.refresh(session)
        offered = self.console.actions.on_offer()
        self._title.set(title=session.title).set_text(session.title)
        self._branch.set(title=session.worktree).set_text(session.branch)
        self._run.block(None if "Run" in offered else "Its worktree is gone, or is being removed.")
        self._stop.block(None if "Stop" in offered else "It is not running.")
        self._more.show(self.console.other_actions(without=("Rename", "Stop")))
        self.messages.show_session(session)

    def commands(self) -> list[Command]:
        return [*self._of_task, *self.console.commands()]
