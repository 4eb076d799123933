"""The interface's one connection to the core, kept up for as long as it runs, and the overview that all pages share."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, TypeVar

from protocol.asyncio_client import Connection, open_connection
from protocol.attention import Overview, OverviewChange, WatchOverview
from protocol.endpoint import Endpoint
from protocol.errors import IcodeError, unreachable
from protocol.launch import ensure_running
from protocol.messages import Request, Subscription
from protocol.projects import Project
from protocol.sessions import Session
from protocol.settings import GetSetting, SetSetting
from protocol.targets import LOCAL

T = TypeVar("T")
State = Literal["connected", "reconnecting", "stopped", "failed"]

FIRST_PAUSE, LONGEST_PAUSE = 0.1, 3.0

log = logging.getLogger(__name__)


class CoreLink:
    def __init__(self, endpoint: Endpoint) -> None:
        self.state: State = "reconnecting"
        self.failure: IcodeError | None = None  # why the core could not be started
        self.overview = Overview([], [], [], [])  # while not connected, the last one known
        self.theme = "light"
        self.listeners: set[Callable[[], None]] = set()  # called when any of the above changes
        self.first_attempt = asyncio.Event()
        self.is_demo = endpoint.profile.is_demo
        self._endpoint = endpoint
        self._connection: Connection | None = None
        self._start_wanted = asyncio.Event()
        self._pause = FIRST_PAUSE

    def session(self, session_id: str) -> Session | None:
        return next((session for session in self.overview.sessions if session.id == session_id), None)

    def project(self, project_id: str) -> Project | None:
        return next((row.project for row in self.overview.projects if row.project.id == project_id), None)

    def target_of(self, project_id: str) -> str:
        return project.target if (project := self.project(project_id)) else LOCAL

    def reaches(self, target: str) -> bool:
        return self.state == "connected" and all(each.name != target for each in self.overview.cut_off)

    async def call(self, request: Request[T]) -> T:
        return await self._connected().call(request)

    async def subscribe(self, subscription: Subscription[T], emit: Callable[[T], None]) -> None:
        await self._connected().subscribe(subscription, emit)

    async def refresh_theme(self) -> None:
        """The core does not announce changed settings, so pages ask when they open and when they get the focus."""
        with suppress(IcodeError, TimeoutError):
            self._take_theme((await asyncio.wait_for(self.call(GetSetting("ui.theme")), 2)).value)

    async def set_theme(self, theme: str) -> None:
        self._take_theme((await self.call(SetSetting("ui.theme", theme))).value)

    def start_core(self) -> None:
        self._start_wanted.set()

    async def run(self) -> None:
        while True:
            with suppress(IcodeError):
                await self._follow()
            await self._revive()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._start_wanted.wait(), self._pause)
            self._pause = min(self._pause * 2, LONGEST_PAUSE)

    async def _follow(self) -> None:
        last = Overview([], [], [], [])

        def take(change: OverviewChange) -> None:
            nonlocal last
            self._take_overview(last := change.applied_to(last))

        async with open_connection("core", self._endpoint.read_card()) as self._connection:
            try:
                await self._connection.subscribe(WatchOverview(), take)
            finally:
                self._connection = None

    async def _revive(self) -> None:
        """Starts a core that died. One that was stopped, or that refuses to start, waits for the person."""
        if not self._start_wanted.is_set():
            if self.state == "failed":
                return
            if self._endpoint.read_card() is None:  # only a clean stop removes it
                self._enter("stopped")
                return
        self._start_wanted.clear()
        self._enter("reconnecting")
        try:
            await asyncio.to_thread(ensure_running, self._endpoint)
        except IcodeError as error:
            self.failure = error
            self._enter("failed")
        else:
            self._pause = min(self._pause, 0.5)

    def _connected(self) -> Connection:
        if self._connection is None:
            raise unreachable("core", "is not running")
        return self._connection

    def _enter(self, state: State) -> None:
        if state != self.state:
            self.state = state
            self._announce()
        self.first_attempt.set()

    def _take_overview(self, overview: Overview) -> None:
        self.overview, self.state, self._pause = overview, "connected", FIRST_PAUSE
        self._start_wanted.clear()
        self._announce()
        self.first_attempt.set()

    def _take_theme(self, theme: str) -> None:
        if theme != self.theme:
            self.theme = theme
            self._announce()

    def _announce(self) -> None:
        for listener in list(self.listeners):
            try:
                listener()
            except Exception:  # one broken page must not cut off the others
                log.exception("a page failed to update")
