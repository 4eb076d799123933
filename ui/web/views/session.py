"""The middle of the workspace: a session's name, state and terminal."""

from collections.abc import Awaitable, Callable
from functools import partial

from protocol.sessions import RenameSession, RestartSession, Session, StopSession
from protocol.terminal import OpenViewer
from ui import states
from ui.web import wording
from ui.web.commands import Command
from ui.web.components.basics import Box, Button, Region, Toast
from ui.web.components.modal import confirm
from ui.web.components.phrase import Phrase
from ui.web.components.terminal import Terminal
from ui.web.dialogs.rename import rename
from ui.web.spans import Span
from ui.web.views.messages import Messages
from ui.web.window import Window


class SessionPane(Box):
    def __init__(self, window: Window, session: Session) -> None:
        super().__init__("fill")
        self._window = window
        self._core = window.core
        self._session = session
        with self:
            with Box("bar"):
                self._title = Box("cut", tag="h1")
                Button("Rename session", self._rename, icon="rename")
                self._branch = Box("dim cut grow branch")
                self._restart_button = Button("Restart", self._restart)
                self._stop_button = Button("Stop", self._stop)
            with Box("bar low"):
                with Box("tabs", role="tablist", aria_label="Terminals"):
                    self._tab = Phrase("tab", role="tab", aria_selected="true")
                self._state = Phrase("state grow", role="status", aria_live="off")
            self._notices = Region("banners", role="status")
            self.terminal = Terminal(self._open_viewer, agent=states.is_agent(session), terminal_id=session.id)
            self.terminal.set(role="tabpanel", aria_labelledby=self._tab.html_id)
            self.messages = Messages(window, session)

    def refresh(self, session: Session) -> None:
        self._session = session
        self._title.set(title=session.title).set_text(session.title)
        self._branch.set(title=session.worktree).set_text(session.branch)
        model = [Span(session.model, "dim")] if session.model else []
        self._tab.show([Span(session.harness_title), *model, *([wording.BYPASS] if session.bypass_permissions else [])])
        self._state.show(wording.session_state(session))
        self._notices.show(wording.session_notices(session), self._show_notices)
        self._stop_button.block("It has ended already." if session.state == "exited" else None)
        self._restart_button.block("Its worktree is gone." if session.worktree_state == "missing" else None)
        reachable = self._core.state == "connected" and session.state in ("live", "exited")
        self.terminal.follow(session.incarnation, reachable=reachable, live=session.state == "live")
        self.messages.refresh(session)

    def commands(self) -> list[Command]:
        return [
            Command("Rename this session", self._rename),
            Command("Restart this session", self._restart),
            Command("Stop this session", self._stop),
            Command("Copy the worktree's path", partial(self._copy, self._session.worktree)),
            Command("Copy the branch's name", partial(self._copy, self._session.branch)),
            *self.terminal.commands(),
        ]

    def _show_notices(self, notices: list[wording.Notice]) -> None:
        for notice in notices:
            with Box(f"banner {notice.tone}"):
                Box("grow", notice.text)
                if notice.offers_restart:
                    Button("Restart", self._restart, "primary").set(aria_label=f"Restart {self._session.harness_title}")

    async def _open_viewer(self) -> str:
        return (await self._core.call(OpenViewer(self._session.id, self._window.origin))).url

    def _copy(self, text: str) -> None:
        self._window.browser.copy(text)
        Toast(f"Copied {text}")

    def _rename(self) -> None:
        rename("session", self._session.title, lambda title: self._core.call(RenameSession(self._session.id, title)))

    async def _stop(self) -> None:
        await self._interrupt("Stop", partial(self._core.call, StopSession(self._session.id)))

    async def _restart(self) -> None:
        async def restart() -> None:
            await self._core.call(RestartSession(self._session.id))
            self.terminal.focus()

        await self._interrupt("Restart", restart)

    async def _interrupt(self, verb: str, action: Callable[[], Awaitable[object]]) -> None:
        if wording.is_busy(self._session):
            consequence = "It is in the middle of a turn. Its conversation ends; the worktree and its changes are kept."
            confirm(f"{verb} {self._session.harness_title}?", consequence, verb, action)
        else:
            await action()
