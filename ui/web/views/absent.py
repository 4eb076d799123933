"""What the address of a session shows when that is not in the work list."""

from functools import partial

from protocol.errors import IcodeError, Unreachable
from protocol.pages import task_address
from protocol.sessions import FindRemovedSessions, Session, ShowSession
from ui.web.commands import Command
from ui.web.components.basics import Box, Button, empty
from ui.web.dialogs.removal import Removal
from ui.web.window import Window
from ui.web.wording import undo as undo_wording


async def find_removed(window: Window, text: str) -> list[Command]:
    """Each leads to its address, which offers to restore it."""
    found = await window.core.call(FindRemovedSessions(text)) if text.strip() else []
    return [
        Command(session.title, partial(window.open_session, session.id), f"{project.label} · Removed session")
        for session in found
        if (project := window.core.project(session.project))
    ]


class AbsentSession(Box):
    def __init__(self, window: Window, session: str) -> None:
        super().__init__("fill")
        self._window = window
        self.commands: list[Command] = []
        self.start(lambda: self._look_up(session))

    async def _look_up(self, session_id: str) -> None:
        try:
            session = await self._window.core.call(ShowSession(session_id))
        except Unreachable:
            return  # the banner says so
        except IcodeError:
            session = None
        if session and session.task and session.state != "removed":
            self._window.go(task_address(session.task), replace=True)
            return
        with self:
            if session and session.state == "removed":
                self._offer_to_restore(session)
            else:
                empty("There is no such session", "Its project may have been removed. Choose another from the list.")

    def _offer_to_restore(self, session: Session) -> None:
        removal = Removal(self._window, session)
        advice = f"{undo_wording.restorable(session)}, with what was in its worktree. {session.notice or ''}"
        with empty(f"“{session.title}” was removed", advice), Box("line"):
            Button("Restore", removal.restore, "primary")
            Button("Forget", removal.forget)
        self.commands = [
            Command("Restore this session", removal.restore),
            Command("Forget this session", removal.forget),
        ]
