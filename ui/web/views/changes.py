"""A session's changes against its base, and commit."""

import asyncio
from collections.abc import Callable
from functools import partial

from protocol.changes import Changes, ReadDiff, WatchChanges
from protocol.errors import IcodeError, Unreachable
from protocol.sessions import Session
from ui.web import wording
from ui.web.components.basics import Box
from ui.web.components.phrase import Phrase
from ui.web.views.commit import CommitBox
from ui.web.views.file_diffs import FileDiffs
from ui.web.window import Window


class ChangesPane(Box):
    def __init__(self, window: Window, session: Session, on_count: Callable[[int], object]) -> None:
        super().__init__("fill", role="tabpanel", aria_label="Changes")
        self._window = window
        self._session = session
        self._on_count = on_count
        self._memory = f"file.{session.id}"
        self._watched_at: object = None
        self._listed = asyncio.Event()
        with self:
            with Box("bar low"):
                self._brief = Box("dim cut grow")
                self._totals = Phrase("counts")
            self.files = FileDiffs(
                "Changed files",
                lambda file: window.core.call(ReadDiff(session.id, file.path, file.old_path)),
                nothing=("No changes yet", "What differs from the base appears here as the agent works."),
                marks_committed=True,
                on_open=partial(window.browser.remember, self._memory),
            )
            self.commit = CommitBox(window, session.id)
        self.start(self._recall_open_file)

    def refresh(self, session: Session) -> None:
        self._session = session
        being_made = session.state == "preparing" and not session.terminals
        readable = self._window.core.state == "connected" and not being_made
        if (moment := (readable, session.worktree_state)) != self._watched_at:
            self._watched_at = moment
            if readable:
                self._watch_again()

    async def catch_up(self) -> None:
        """Returns once the list on the page is newer than this call."""
        self._listed.clear()
        self._watch_again()
        await self._listed.wait()

    def _watch_again(self) -> None:
        self.start_instead(self._watch)

    async def _watch(self) -> None:
        try:
            await self._window.core.subscribe(WatchChanges(self._session.id), self._take)
        except Unreachable:
            pass  # the banner says so, and `refresh` watches again when the core is back
        except IcodeError as error:
            self._sum_up(None)
            self.files.fail(error, self._watch_again)

    def _take(self, changes: Changes) -> None:
        self._sum_up(changes)
        self.files.show(changes)
        self._listed.set()

    def _sum_up(self, changes: Changes | None) -> None:
        files = changes.files if changes else []
        self._on_count(len(files))
        self._totals.show(wording.line_counts(files))
        self._brief.set_text(wording.changes_in_brief(changes, self._session) if changes else "")
        self.commit.refresh(changes)

    async def _recall_open_file(self) -> None:
        if (path := await self._window.browser.recall(self._memory)) and not self.files.path:
            self.files.open(path)
