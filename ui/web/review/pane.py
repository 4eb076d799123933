"""The right of the workspace: a session's changes, its files, its history, or its checkpoints."""

from functools import partial

from protocol.sessions import Session
from protocol.steps import Update
from ui.web import commands
from ui.web.commands import Command
from ui.web.components.basics import Box, Region
from ui.web.components.columns import Columns
from ui.web.components.tabs import Tabs
from ui.web.files.opened import OpenFiles
from ui.web.files.pane import FilesPane
from ui.web.files.quick_open import QuickOpen, open_path
from ui.web.review.branch import BranchTools, OperationBanner
from ui.web.review.changes import ChangesPane
from ui.web.review.checkpoints import CheckpointsPane, take_checkpoint
from ui.web.review.history import HistoryPane
from ui.web.review.live import Live
from ui.web.review.runner import Runner
from ui.web.spans import Span
from ui.web.window import Window

CHANGES, FILES, HISTORY, CHECKPOINTS = "changes", "files", "history", "checkpoints"


class ReviewPane(Box):
    def __init__(self, window: Window, session: Session, columns: Columns) -> None:
        """`columns` are those that it is the right one of."""
        super().__init__("fill")
        self._columns = columns
        self._live = live = Live(self, window, session, self._draw)
        self._memory = f"review.{session.id}"
        self._tab: str | None = None  # until the person or the browser's memory chooses
        self._other: FilesPane | HistoryPane | CheckpointsPane | None = None
        self._changed_files = 0
        with self:
            bar = Box("bar review-bar")
            self._runner = runner = Runner(live, self._show_conflicts)
            with bar:
                self._tabs = Tabs("Review", self._choose)
                self._branch = BranchTools(live, runner)
            self._operation = OperationBanner(live, runner, self._show_conflicts)
            self._opened = OpenFiles(live, self._draw, self._show_files)
            self._changes = ChangesPane(live, runner, self._count)  # always there, for the count on its tab
            self._others = Region("fill")
        window.open_path = lambda text: self.start(partial(open_path, self._opened, text))
        window.update_from_base = partial(runner.take, Update())
        self.start(self._recall)

    def refresh(self, session: Session) -> None:
        changed, self._live.session = session != self._live.session, session
        self._live.refresh(session)
        self._opened.refresh()
        if changed or self._live.status is None:
            self._draw()

    async def catch_up(self) -> None:
        await self._changes.catch_up()

    def focus_changes(self) -> None:
        self._choose(CHANGES)
        self._changes.files.focus()

    def commands(self) -> list[Command]:
        live, focus = self._live, partial(self._columns.on_key, column="right")
        active = self._opened.editor.active
        files = None if isinstance(self._other, FilesPane) else (self._other or self._changes).files
        return [
            focus(commands.CHANGES, then=self.focus_changes),
            focus(commands.FILES, then=partial(self._focus_other, FILES)),
            focus(commands.SEARCH_FILES, then=self._search_files),
            commands.on_key(commands.QUICK_OPEN, partial(QuickOpen, self._opened)),
            *([commands.on_key(commands.SAVE, partial(self._opened.save, [active]))] if active else []),
            focus(commands.HISTORY, then=partial(self._focus_other, HISTORY)),
            focus(commands.CHECKPOINTS, then=partial(self._focus_other, CHECKPOINTS)),
            focus(commands.COMMIT, then=self._focus_commit),
            *(files.commands() if files else []),
            *(self._other or self._changes).commands(),
            *(Command(action.name, action.run) for action in self._branch.actions()),
            Command("Take a checkpoint", partial(take_checkpoint, live.core, live.session.id)),
        ]

    def _focus_commit(self) -> None:
        self._choose(CHANGES)
        self._changes.commit.field.focus()

    def _focus_other(self, tab: str) -> None:
        self._choose(tab)
        if self._other:
            self._other.focus()

    def _show_files(self) -> None:
        self._columns.reveal("right")
        self._choose(FILES)

    def _search_files(self) -> None:
        self._choose(FILES)
        if isinstance(self._other, FilesPane):
            self._other.search()

    def _show_conflicts(self) -> None:
        if not self.is_deleted:
            self._choose(CHANGES)
            self._changes.show_conflicts()

    def _choose(self, tab: str) -> None:
        self._tab = tab
        self._live.window.browser.remember(self._memory, None if tab == CHANGES else tab)
        self._draw()

    def _count(self, files: int) -> None:
        self._changed_files = files
        self._draw_tabs()

    def _draw_tabs(self) -> None:
        tabs = {
            CHANGES: [Span(f"Changes {self._changed_files:,}" if self._changed_files else "Changes")],
            FILES: [Span("Files"), *([Span("unsaved", "sign", "●")] if self._opened.unsaved else [])],
            HISTORY: [Span("History")],
            CHECKPOINTS: [Span("Checkpoints")],
        }
        self._tabs.show(tabs, [self._tab or CHANGES])

    def _draw(self) -> None:
        tab = self._tab or CHANGES
        self._draw_tabs()
        self._changes.set_visibility(tab == CHANGES).refresh()
        self._others.set_visibility(tab != CHANGES).show(tab, self._mount)
        for part in (self._branch, self._operation, self._other):
            if part:
                part.refresh()

    def _mount(self, tab: str) -> None:
        if tab == FILES:
            self._other = FilesPane(self._opened)
        else:
            kind = HistoryPane if tab == HISTORY else CheckpointsPane
            self._other = None if tab == CHANGES else kind(self._live, self._runner)

    async def _recall(self) -> None:
        if (tab := await self._live.window.browser.recall(self._memory)) and not self._tab:
            self._choose(tab)
