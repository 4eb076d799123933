"""The right of the workspace: a session's changes, or its checkpoints."""

from functools import partial

from protocol.sessions import Session
from ui.web.commands import Command
from ui.web.components.basics import Box, Region
from ui.web.components.tabs import Tabs
from ui.web.spans import Span
from ui.web.views.changes import ChangesPane
from ui.web.views.checkpoints import CheckpointsPane, take_checkpoint
from ui.web.window import Window

CHANGES, CHECKPOINTS = "changes", "checkpoints"


class ReviewPane(Box):
    def __init__(self, window: Window, session: Session) -> None:
        super().__init__("fill")
        self._window = window
        self._session = session
        self._memory = f"review.{session.id}"
        self._tab: str | None = None  # until the person or the browser's memory chooses
        self._changed_files = 0
        self._checkpoints: CheckpointsPane | None = None
        with self:
            with Box("bar"):
                self._tabs = Tabs("Review", self._choose)
            self._changes = ChangesPane(window, session, self._count)  # always there, for the count on its tab
            self._other = Region("fill")
        self.start(self._recall)

    def refresh(self, session: Session) -> None:
        self._session = session
        self._changes.refresh(session)
        self._draw()

    async def catch_up(self) -> None:
        await self._changes.catch_up()

    def focus_changes(self) -> None:
        self._choose(CHANGES)
        self._changes.files.focus()

    def focus_commit(self) -> None:
        self._choose(CHANGES)
        self._changes.commit.field.focus()

    def focus_checkpoints(self) -> None:
        self._choose(CHECKPOINTS)
        if self._checkpoints:
            self._checkpoints.focus()

    def commands(self) -> list[Command]:
        take = Command("Take a checkpoint", partial(take_checkpoint, self._window.core, self._session.id))
        return [take, *(self._checkpoints.commands() if self._checkpoints else [])]

    def _choose(self, tab: str) -> None:
        self._tab = tab
        self._window.browser.remember(self._memory, None if tab == CHANGES else tab)
        self._draw()

    def _count(self, files: int) -> None:
        self._changed_files = files
        self._draw()

    def _draw(self) -> None:
        tab = self._tab or CHANGES
        changes = f"Changes {self._changed_files or ''}".strip()
        self._tabs.show({CHANGES: [Span(changes)], CHECKPOINTS: [Span("Checkpoints")]}, [tab])
        self._changes.set_visibility(tab == CHANGES)
        self._other.set_visibility(tab == CHECKPOINTS).show(tab == CHECKPOINTS, self._mount)
        if self._checkpoints:
            self._checkpoints.refresh(self._session)

    def _mount(self, wanted: bool) -> None:
        self._checkpoints = CheckpointsPane(self._window.core, self._session) if wanted else None

    async def _recall(self) -> None:
        if (tab := await self._window.browser.recall(self._memory)) and not self._tab:
            self._choose(tab)
