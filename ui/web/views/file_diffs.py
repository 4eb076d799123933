"""A list of changed files, and the diff of the one that is open."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from protocol.changes import MAX_FILES, ChangedFile, Changes, FileDiff
from protocol.errors import IcodeError
from ui.web import wording
from ui.web.components.basics import Box, Button, Handler, Region, empty, failure
from ui.web.components.diff import Diff
from ui.web.components.phrase import Phrase
from ui.web.components.rows import Row, Rows
from ui.web.spans import Span


class FileDiffs(Box):
    def __init__(
        self,
        label: str,
        read: Callable[[ChangedFile], Awaitable[FileDiff]],
        *,
        nothing: tuple[str, str],
        marks_committed: bool = False,
        on_open: Callable[[str | None], object] = lambda _: None,
    ) -> None:
        """`nothing` is the title and the advice for when no file has changed."""
        super().__init__("fill changes")
        self.path: str | None = None  # of the open file
        self._read_diff = read
        self._nothing = nothing
        self._marks_committed = marks_committed
        self._on_open = on_open
        self._files: list[ChangedFile] = []
        self._diff_is_stale = asyncio.Event()
        with self:
            self._list = Rows(label, "files")
            self._remark = Region("remark")
            with Box("fill reader") as self._reader:
                with Box("bar low"):
                    self._file_name = Phrase("path grow")
                    Button("Close diff", partial(self.open, None), icon="close")
                self._diff_remark = Region()
                self._editor = Region("fill")
        self._reader.set_visibility(False)
        self.start(self._keep_diff_current)

    def show(self, changes: Changes) -> None:
        self._files = changes.files
        self._remark.show((bool(changes.files), changes.truncated), lambda facts: self._describe(*facts))
        self._show_files()

    def fail(self, error: IcodeError, retry: Handler) -> None:
        def explain(error: IcodeError) -> None:
            failure(error)
            Button("Try again", retry)

        self._files = []
        self._remark.show(error, explain)
        self._show_files()

    def open(self, path: str | None) -> None:
        self.path = path
        self._on_open(path)
        self._show_files()

    def focus(self) -> None:
        self._list.focus()

    def _describe(self, any_files: bool, truncated: bool) -> None:
        if truncated:
            Box("banner", f"Only the first {MAX_FILES:,} files are listed.")
        elif not any_files:
            empty(*self._nothing)

    def _show_files(self) -> None:
        self._list.show([self._row(file) for file in self._files])
        self._diff_is_stale.set()

    def _row(self, file: ChangedFile) -> Row:
        committed = [Span("committed", "dim")] if self._marks_committed and not file.uncommitted else []
        return Row(
            file.path,
            [
                [wording.FILE_STATUSES[file.status]],
                wording.path_spans(file.path),
                committed + wording.line_counts([file]),
            ],
            partial(self.open, file.path),
            hint=f"{file.path}: {file.status}",
            current=file.path == self.path,
        )

    async def _keep_diff_current(self) -> None:
        """One read at a time, so that an agent who writes without pause neither starves it nor reorders it."""
        while await self._diff_is_stale.wait():
            self._diff_is_stale.clear()
            if file := next((file for file in self._files if file.path == self.path), None):
                await self._read(file)
            else:
                self._editor.show(False, self._mount)
            self._reader.set_visibility(file is not None)

    async def _read(self, file: ChangedFile) -> None:
        try:
            diff = await self._read_diff(file)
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
