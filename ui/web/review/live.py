"""What the panes of one session share: its status, notes, viewed marks and preferences, each kept current."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from protocol.errors import IcodeError, Unreachable
from protocol.notes import ListNotes, ListViewed, MarkViewed, Note
from protocol.sessions import Session
from protocol.settings import ListSettings, SetSetting
from protocol.source_control import ReviewChanged, Status, WatchStatus
from ui.web.components.basics import Box
from ui.web.components.chore import Chore
from ui.web.window import Window


class Live:
    def __init__(self, owner: Box, window: Window, session: Session, on_change: Callable[[], object]) -> None:
        self.window = window
        self.core = window.core
        self.session = session
        self.status: Status | None = None
        self.error: IcodeError | None = None  # why there is none
        self.touches = 0  # grows whenever any list of changes may have changed
        self.notes: list[Note] = []
        self.viewed: frozenset[str] = frozenset()
        self.preferences: dict[str, Any] = {}
        self._owner = owner
        self._on_change = on_change
        self._watched_at: object = None
        self._read_at: object = None
        self._heard = asyncio.Event()
        self._review = Chore(owner, self._read_review)
        self._notes = Chore(owner, self._read_notes)

    def refresh(self, session: Session) -> None:
        self.session = session
        being_made = session.state == "preparing" and not session.terminals
        readable = self.core.reaches(session.target) and not being_made
        if (moment := (readable, session.worktree_state)) != self._watched_at:
            self._watched_at = moment
            if readable:
                self.watch_again()
            elif self.status is None and self.core.state == "connected" and not being_made:
                self.error = IcodeError(
                    "TARGET_UNREACHABLE", f"Its files are on {session.target}, which is not connected."
                )
        if (
            readable
            and (news := (moment, self.window.attended, session.messages, session.activity, session.state))
            != self._read_at
        ):
            self._read_at = news
            self._review.ask()

    def watch_again(self) -> None:
        self._owner.start_instead(self._watch)

    async def catch_up(self) -> None:
        self._heard.clear()
        self.watch_again()
        await self._heard.wait()

    async def prefer(self, key: str, value: str) -> None:
        self.preferences[key] = (await self.core.call(SetSetting(key, value))).value
        self._on_change()

    async def mark_viewed(self, version: str, viewed: bool) -> None:
        await self.core.call(MarkViewed(self.session.id, version, viewed))

    async def _watch(self) -> None:
        try:
            await self.core.subscribe(WatchStatus(self.session.id), self._take)
        except Unreachable:
            pass  # the banner says so, and `refresh` watches again when the core is back
        except IcodeError as error:
            self.status, self.error = None, error
            self._on_change()

    def _take(self, news: Status | ReviewChanged) -> None:
        if isinstance(news, ReviewChanged):
            self._review.ask()
        else:
            self.status, self.error = news, None
            self._heard.set()
            if self.notes:
                self._notes.ask()
        self.touches += 1
        self._on_change()

    async def _read_review(self) -> None:
        with suppress(IcodeError):  # the watch reports what is wrong
            self.preferences = {it.key: it.value for it in (await self.core.call(ListSettings())).settings}
            self.viewed = frozenset(await self.core.call(ListViewed(self.session.id)))
            self._notes.ask()
            self._on_change()

    async def _read_notes(self) -> None:
        with suppress(IcodeError):
            if (notes := await self.core.call(ListNotes(self.session.id))) != self.notes:
                self.notes = notes
                self._on_change()
