"""What can be done to a session, from its header, its banners, its need and the palette alike."""

from collections.abc import Awaitable, Callable
from functools import partial

from protocol.errors import IcodeError
from protocol.messages import Request
from protocol.pages import project_address
from protocol.sessions import (
    RenameSession,
    RestartSession,
    Session,
    SideKind,
    SleepSession,
    StopSession,
    WakeSession,
)
from protocol.workspace import OpenInEditor, OpenTerminal, RunSetup, SkipSetup
from ui.web import notices
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Toast
from ui.web.components.modal import ask, confirm
from ui.web.dialogs.removal import Removal
from ui.web.dialogs.rename import rename
from ui.web.dialogs.suggestions import with_command
from ui.web.views.terminals import AGENT, tab_of
from ui.web.window import Window
from ui.web.wording import general as wording
from ui.web.workflow.land import choose_landing

KEPT = "the worktree and its changes are kept."


class SessionActions:
    def __init__(self, window: Window, session: Session, show_tab: Callable[[str], object] = lambda _: None) -> None:
        self._window = window
        self._core = window.core
        self._session = session
        self._show_tab = show_tab

    def on_offer(self) -> dict[str, Action]:
        """By label."""
        session, name = self._session, self._session.harness_title
        removal, start = Removal(self._window, session), partial(self._core.call, SkipSetup(session.id))
        actions = [
            Action("New shell", "New shell", partial(self.open_terminal, "shell")),
            Action("Run", "Run the app", partial(self.open_terminal, "run")),
            Action("Check", "Check the work", partial(self.open_terminal, "check")),
            Action("Run setup", "Run setup", self._set_up),
            Action("Retry", "Retry setup", self._set_up),
            Action("Start anyway", "Start anyway", start),
            Action("Skip setup", "Skip setup", start),
            Action("Land", "Land this session's work", partial(choose_landing, self._window, session.id)),
            Action("Open in editor", "Open in editor", self._open_editor),
            Action("Wake", f"Wake {name}", self._wake),
            Action("Sleep", f"Put {name} to sleep", self._sleep),
            Action("Restart", f"Restart {name}", self._restart),
            Action("Stop", f"Stop {name}", self.stop),
            Action("Rename", "Rename this session", self.rename),
            Action("Copy path", "Copy the worktree's path", partial(self._copy, session.worktree)),
            Action("Copy branch", "Copy the branch's name", partial(self._copy, session.branch)),
            Action("Project settings", "Project settings", partial(self._window.go, project_address(session.project))),
            Action("Repair", "Repair the worktree", removal.repair),
            Action("Forget", "Forget this session", removal.forget),
            Action("Remove", "Remove this session", removal.remove),
            Action("Discard", "Discard this session", removal.discard),
        ]
        offered = notices.on_offer(session)
        return {action.label: action for action in actions if action.label in offered}

    async def open_terminal(self, kind: SideKind) -> None:
        async def open() -> None:
            self._show_tab(tab_of((await self._core.call(OpenTerminal(self._session.id, kind))).id, kind))

        await with_command(self._window, self._session, kind, open)

    def rename(self) -> None:
        rename("session", self._session.title, lambda title: self._core.call(RenameSession(self._session.id, title)))

    async def stop(self) -> None:
        await self._interrupt("Stop", f"The turn ends; {KEPT}", partial(self._core.call, StopSession(self._session.id)))

    async def _set_up(self) -> None:
        async def set_up() -> None:
            if (await self._core.call(RunSetup(self._session.id))).incarnation:  # or it comes forward by itself
                self._show_tab("setup")

        await with_command(self._window, self._session, "setup", set_up)

    async def _open_editor(self) -> None:
        Toast(f"Opened in {await self._core.call(OpenInEditor(self._session.id))}.")

    async def _sleep(self) -> None:
        sleep = partial(self._core.call, SleepSession(self._session.id))
        await self._interrupt("Sleep", f"The turn ends; {KEPT}", sleep)

    async def _wake(self) -> None:
        try:
            await self._start(WakeSession(self._session.id))
        except IcodeError as error:
            if error.code != "CANNOT_RESUME":
                raise
            with ask("The conversation cannot be resumed", "Restart", self._restart):
                Box("", error.message, tag="p")
                Box("", f"Restart begins a new conversation; {KEPT}", tag="p")

    async def _restart(self) -> None:
        restart = partial(self._start, RestartSession(self._session.id))
        await self._interrupt("Restart", f"Its conversation ends; {KEPT}", restart)

    async def _start(self, request: Request[Session]) -> None:
        self._show_tab(AGENT)  # now: the answer may come when the person has gone on to something else
        await self._core.call(request)

    async def _interrupt(self, verb: str, consequence: str, action: Callable[[], Awaitable[object]]) -> None:
        if wording.is_busy(self._session):
            confirm(f"{self._session.harness_title} is in the middle of a turn", consequence, verb, action)
        else:
            await action()

    def _copy(self, text: str) -> None:
        self._window.browser.copy(text)
        Toast(f"Copied {text}")
