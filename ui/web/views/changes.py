"""The right of the workspace: a session's changed files, the diff of one of them, and commit."""

import asyncio
from functools import partial

from protocol.changes import MAX_FILES, ChangedFile, Changes, ReadDiff, WatchChanges
from protocol.errors import IcodeError, Unreachable
from protocol.sessions import Session
from ui.web import wording
from ui.web.components.basics import Box, Button, Region, empty, failure
from ui.web.components.diff import Diff
from ui.web.components.phrase import Phrase
from ui.web.components.rows import Row, Rows
from ui.web.spans import Span
from ui.web.views.commit import CommitBox
from ui.web.window import Window


class ChangesPane(Box):
    def __init__(self, window: Window, session: Session) -> None:
        super().__init__("fill changes")
        self._window = window
        self._session = session
        self._changes: Changes | None = None
        self._path: str | None = None  # of the open file, which the browser remembers
        self._memory = f"file.{session.id}"
        self._watched_at: object = None
        self._watching: asyncio.Task[None] | None = None
        self._diff_is_stale = asyncio.Event()
        with self:
            with Box("bar"):
                self._heading = Box("", "Changes", tag="h2")
                self._totals = Phrase("counts")
                self._brief = Box("dim cut grow end")
            self.files = Rows("Changed files", "files")
            self._remark = Region("remark")
            with Box("fill reader") as self._reader:
                with Box("bar low"):
                    self._file_name = Phrase("path grow")
                    Button("Close diff", partial(self._open, None), icon="close")
                self._diff_remark = Region()
                self._editor = Region("fill")
            self.commit = CommitBox(window, session.id)
        self._reader.set_visibility(False)
        self.start(self._recall_open_file)
        self.start(self._keep_diff_current)

    def refresh(self, session: Session) -> None:
        self._session = session
        readable = self._window.core.state == "connected" and session.state != "preparing"
        if (moment := (readable, session.worktree_state)) != self._watched_at:
            self._watched_at = moment
            if readable:
                self._watch_again()

    def _watch_again(self) -> None:
        if self._watching:
            self._watching.cancel()
        self._watching = self.start(self._watch)

    async def _watch(self) -> None:
        try:
            await self._window.core.subscribe(WatchChanges(self._session.id), self._take)
        except Unreachable:
            pass  # the banner says so, and `refresh` watches again when the core is back
        except IcodeError as error:
            self._take(None)
            self._remark.show(error, self._explain)

    def _explain(self, error: IcodeError) -> None:
        failure(error)
        Button("Try again", self._watch_again)

    def _take(self, changes: Changes | None) -> None:
        self._changes = changes
        files = changes.files if changes else []
        self._heading.set_text(f"Changes {len(files) or ''}".strip())
        self._totals.show(wording.line_counts(files))
        self._brief.set_text(wording.changes_in_brief(changes, self._session) if changes else "")
        self._remark.show((bool(files), bool(changes and changes.truncated)), lambda facts: _remark(*facts))
        self.commit.refresh(changes)
        self._show_files()

    async def _recall_open_file(self) -> None:
        if (path := await self._window.browser.recall(self._memory)) and not self._path:
            self._open(path)

    def _open(self, path: str | None) -> None:
        self._path = path
        self._window.browser.remember(self._memory, path)
        self._show_files()

    def _show_files(self) -> None:
        self.files.show([self._row(file) for file in self._changes.files] if self._changes else [])
        self._diff_is_stale.set()

    def _row(self, file: ChangedFile) -> Row:
        committed = [] if file.uncommitted else [Span("committed", "dim")]
        return Row(
            file.path,
            [
                [wording.FILE_STATUSES[file.status]],
                wording.path_spans(file.path),
                committed + wording.line_counts([file]),
            ],
            partial(self._open, file.path),
            hint=f"{file.path}: {file.status}",
            current=file.path == self._path,
        )

    async def _keep_diff_current(self) -> None:
        """One read at a time, so that an agent who writes without pause neither starves it nor reorders it."""
        while await self._diff_is_stale.wait():
            self._diff_is_stale.clear()
            files = self._changes.files if self._changes else []
            if file := next((file for file in files if file.path == self._path), None):
                await self._read(file)
            else:
                self._editor.show(False, self._mount)
            self._reader.set_visibility(file is not None)

    async def _read(self, file: ChangedFile) -> None:
        try:
            diff = await self._window.core.call(ReadDiff(self._session.id, file.path, file.old_path))
        except IcodeError as error:
            self._diff_remark.show(error, failure)
            self._editor.show(False, self._mount)
        else:
            self._diff_remark.show(wording.diff_remark(diff, file), lambda text: text and Box("banner", text))
            self._editor.show(not diff.omitted, self._mount)
            if not diff.omitted:
                self._diff.show(diff)
        self._file_name.show(wording.path_spans(file.path))

    def _mount(self, wanted: bool) -> None:
        if wanted:
            self._diff = Diff("diff")


def _remark(any_files: bool, truncated: bool) -> None:
    if truncated:
        Box("banner", f"Only the first {MAX_FILES:,} files are listed.")
    elif not any_files:
        empty("No changes yet", "What differs from the base appears here as the agent works.")
