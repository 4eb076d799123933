"""The commits that changed the open file."""

from collections.abc import Callable
from functools import partial

from protocol.files import FileHistory, ReadFileHistory, Revision
from ui.web.components.basics import Box
from ui.web.components.rows import Row, Rows
from ui.web.feed import Feed
from ui.web.files.opened import OpenFiles
from ui.web.spans import Span


class Timeline(Box):
    def __init__(self, opened: OpenFiles, show: Callable[[Revision], object]) -> None:
        super().__init__("fill timeline-view")
        self._opened, self._show = opened, show
        self._history: FileHistory | None = None
        self._path: str | None = None
        with self:
            self._feed = Feed(opened.live.core)
            self._list = Rows("Commits of this file", "checkpoints timeline")
            self._remark = Box("note dim optional", role="status")

    def refresh(self, current: Revision | None) -> None:
        live = self._opened.live
        if self._path != self._opened.editor.active:
            self._path, self._history = self._opened.editor.active, None
        path, history = self._path, self._history
        self._feed.follow((path, live.status and live.status.head), partial(self._read, path) if path else None)
        self._list.show([self._row(each, each == current) for each in (history.revisions if history else ())])
        if not history:
            self._remark.set_text("Reading its history…" if path else "Open a file to see the commits that changed it.")
        else:
            none = "" if history.revisions else "No commit has changed this file."
            self._remark.set_text("Older commits are not listed." if history.more else none)

    def focus(self) -> None:
        self._list.focus()

    async def _read(self, path: str) -> None:
        self._history = await self._opened.live.core.call(ReadFileHistory(self._opened.session, path))
        self.refresh(None)

    def _row(self, revision: Revision, current: bool) -> Row:
        commit = revision.commit
        former = [Span(f" · as {revision.path}", "dim")] if revision.path != self._path else []
        cells = [[Span(commit.subject), *former], [Span("", "dim", since=commit.at, ago=True)]]
        hint = f"{commit.subject}\n{commit.id[:10]} · {commit.author}"
        return Row(commit.id, cells, partial(self._show, revision), hint=hint, current=current)
