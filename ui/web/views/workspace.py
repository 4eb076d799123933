"""The work list, and beside it one session's terminal and changes."""

from collections.abc import Iterator
from functools import partial

from protocol.pages import session_address
from protocol.sessions import MarkSeen, Session
from ui.web import commands
from ui.web.commands import Command
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Button, Region, empty
from ui.web.components.columns import Columns
from ui.web.components.rows import Row, Rows
from ui.web.dialogs.new_session import new_session
from ui.web.radar.marks import conflict_marks
from ui.web.review.pane import ReviewPane
from ui.web.spans import Span
from ui.web.views.absent import AbsentSession
from ui.web.views.session import SessionPane
from ui.web.window import View, Window
from ui.web.wording import general as wording


class WorkspaceView(View):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._panes: tuple[SessionPane, ReviewPane] | None = None
        self._absent: AbsentSession | None = None
        self._arrivals = window.arrivals
        with self, Columns("Work", "Terminal", "Changes", memory="columns", usual=(19, 33)) as self._columns:
            with self._columns.left:
                with Box("bar"):
                    Box("grow", "Work", tag="h2")
                    Button("New", partial(new_session, window)).set(aria_label="New session")
                self._list = Rows("Sessions", "work-list")
            with self._columns.middle:
                self._middle = Region("fill")
            with self._columns.right:
                self._right = Box("fill")

    def refresh(self) -> None:
        window, overview = self.window, self.core.overview
        if not window.session:
            last = self.core.session(window.last_session or "")
            if first := last or wording.foremost(overview.sessions, overview.needs):
                window.go(session_address(first.id), replace=True)
                return
        session = self.core.session(window.session or "")
        self.subject, window.project = (session.title, session.project) if session else (None, None)
        self._list.show(list(self._rows()))
        self._columns.set(data_vacant=None if session else "")
        if window.arrivals != self._arrivals and self._panes and window.session == window.last_session:
            self._columns.reveal("middle")
            self._panes[0].console.terminals.focus()
        self._arrivals = window.arrivals
        self._middle.show((window.session, session is not None or self.core.state), lambda _: self._open(session))
        if session and self._panes:
            for pane in self._panes:
                pane.refresh(session)
            if session.unread and window.attended and self.core.state == "connected":
                self.start(partial(self.core.call, MarkSeen(session.id)))

    def commands(self) -> list[Command]:
        focus = self._columns.on_key
        found = [focus(commands.WORK_LIST, "left", self._list.focus)]
        if self._panes:
            session, review = self._panes
            found += [
                focus(commands.TERMINAL, "middle", session.console.terminals.focus),
                focus(commands.MESSAGE, "middle", session.messages.field.focus),
                *session.commands(),
                *review.commands(),
            ]
        return found + (self._absent.commands if self._absent else [])

    def _open(self, session: Session | None) -> None:
        self._right.clear()
        self._panes = self._absent = None
        self._columns.reveal("middle")
        if session:
            self.window.last_session = session.id
            terminal = SessionPane(self.window, session)
            with self._right:
                self._panes = terminal, ReviewPane(self.window, session, self._columns)
        elif self.window.session:
            self._absent = AbsentSession(self.window, self.window.session)
        else:
            with empty("No sessions yet", "A session is an agent in a worktree of its own."):
                Button("Start a session", partial(new_session, self.window), "primary")

    def _rows(self) -> Iterator[Row]:
        overview = self.core.overview
        marks = conflict_marks(overview)
        # Not by activity, as on the home page: rows would move under the pointer.
        for project in sorted((row.project for row in overview.projects), key=lambda p: (not p.pinned, p.name.lower())):
            if sessions := [session for session in overview.sessions if session.project == project.id]:
                start = partial(new_session, self.window, project.id)
                action = Action("New session", f"New session in {project.name}", start, icon="plus")
                yield Row(project.id, [[Span(project.label)]], actions=[action], style="group")
                yield from (self._row(session, marks.get(session.id)) for session in reversed(sessions))

    def _row(self, session: Session, mark: Span | None) -> Row:
        title = [Span(session.title, "cut"), *([Span("unread", "unread")] if session.unread else [])]
        harness = [Span(session.harness_title, "dim harness-name")] if session.harness_title != session.title else []
        cells = [title, wording.session_state(session) + harness]
        if detail := wording.session_detail(session):
            cells.append([Span(detail, "question" if session.activity == "waiting" else "dim cut")])
        if mark:
            cells.append([mark])
        return Row(
            session.id,
            cells,
            session_address(session.id),
            hint=f"{session.title}\n{session.harness_title}\n{detail}".strip(),
            style="fresh" if session.unread else "",
            current=session.id == self.window.session,
        )
