"""A project's removed sessions, and the branches that they have left."""

from functools import partial

from protocol.errors import IcodeError
from protocol.projects import Project
from protocol.removal import KeptBranch
from protocol.sessions import ListSessions, Session
from protocol.undo import ListKeptBranches
from ui.web.commands import Command
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Button, Region, failure
from ui.web.components.rows import Row, Rows
from ui.web.dialogs.cleanup import clean_up_landed, delete_branch
from ui.web.dialogs.removal import Removal
from ui.web.spans import Span, dotted
from ui.web.window import Window
from ui.web.wording import undo as undo_wording


class Leftovers(Box):
    def __init__(self, window: Window, project: Project) -> None:
        super().__init__("settings")
        self._window = window
        self._core = window.core
        self._project = project.id
        self._read_at: object = None
        with self:
            Box("", "Landed sessions", tag="h2")
            with Box("line"):
                Box("dim grow", "Those whose work is all committed and merged. You see them before any is removed.")
                Button("Clean up landed", partial(clean_up_landed, self._core, project))
            Box("", "Removed sessions", tag="h2")
            self._sessions = Rows("Removed sessions", "leftovers")
            self._no_sessions = Box("dim", "None. A session that you remove can be restored from here.")
            Box("", "Kept branches", tag="h2")
            self._branches = Rows("Kept branches", "leftovers")
            self._no_branches = Box("dim", "None. Removing a session leaves its branch, which you can delete here.")
            self._failure = Region()
        self._no_sessions.set_visibility(False)
        self._no_branches.set_visibility(False)

    def refresh(self) -> None:
        present = [session.id for session in self._core.overview.sessions if session.project == self._project]
        if (moment := (present, self._core.state, self._core.overview.cut_off, self._window.attended)) != self._read_at:
            self._read_at = moment
            self._read_again()

    def commands(self) -> list[Command]:
        return []

    def _read_again(self) -> None:
        self.start_instead(self._read)

    async def _read(self) -> None:
        try:
            everything = await self._core.call(ListSessions(self._project, removed_too=True))
            removed = sorted((s for s in everything if s.state == "removed"), key=lambda s: s.since, reverse=True)
            self._sessions.show(sessions := [self._session_row(session) for session in removed])
            self._no_sessions.set_visibility(not sessions)
            kept = await self._core.call(ListKeptBranches(self._project))
        except IcodeError as error:
            self._failure.show(error, failure)
            return
        self._failure.show(None, failure)
        self._branches.show(branches := [self._branch_row(branch) for branch in kept])
        self._no_branches.set_visibility(not branches)

    def _session_row(self, session: Session) -> Row:
        removal = Removal(self._window, session)
        facts = [Span("Removed ", "dim", since=session.since, ago=True), Span(undo_wording.restorable(session), "dim")]
        return Row(
            session.id,
            [[Span(session.title, "caption")], dotted([Span(session.branch, "dim"), *facts])],
            actions=[
                Action("Restore", f"Restore {session.title}", removal.restore),
                Action("Forget", f"Forget {session.title}", partial(removal.forget, self._read_again)),
            ],
        )

    def _branch_row(self, branch: KeptBranch) -> Row:
        age = [Span(" · last commit ", "dim", since=branch.committed_at, ago=True)] if branch.committed_at else []
        delete = partial(delete_branch, self._core, self._project, branch.name, self._read_again)
        return Row(
            branch.name,
            [[Span(branch.name, "caption")], undo_wording.branch_state(branch) + age],
            actions=[Action("Delete", f"Delete the branch {branch.name}", delete)],
            hint=branch.name,
        )
