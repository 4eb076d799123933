"""Commits everything in a session's worktree."""

from protocol.changes import Changes, CommitSession
from ui import states
from ui.web.components.basics import Box, Toast
from ui.web.components.forms import Field, Form, Values
from ui.web.window import Window


class CommitBox(Box):
    def __init__(self, window: Window, session: str) -> None:
        super().__init__("foot")
        self._window = window
        self._session = session
        self._draft = f"commit.{session}"
        with self, Form(self._commit, "composer") as form:
            form.failures()
            self.field = Field("message", lines=1, draft=self._draft, required=True)
            self.field.set(aria_label="Commit message", placeholder="Commit message")
            self._button = form.button("Commit")
        self.refresh(None)

    def refresh(self, changes: Changes | None) -> None:
        files = changes.uncommitted if changes else 0
        self._button.block(None if files else "There is nothing to commit.")
        self._button.set_text(f"Commit {states.count(files, 'file')}" if files else "Commit")

    async def _commit(self, values: Values) -> None:
        commit = await self._window.core.call(CommitSession(self._session, values["message"], everything=True))
        self._window.browser.spend_draft(self._draft, values["message"])
        Toast(f"Committed {commit.commit[:7]}: {commit.subject}")
