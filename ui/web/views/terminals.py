"""A session's terminals: the agent's and those beside it, one at a time or split."""

import json
from collections.abc import Awaitable, Callable
from functools import partial

from protocol.sessions import RestartSession, Session, SideKind, SideTerminal
from protocol.terminal import OpenViewer
from protocol.workspace import CloseTerminal
from ui.web.commands import Command
from ui.web.components.basics import Box, Button, Region, empty
from ui.web.components.phrase import Phrase
from ui.web.components.tabs import Tabs
from ui.web.components.terminal import Terminal
from ui.web.dialogs.approval import once_approved
from ui.web.window import Window
from ui.web.wording import general as wording
from ui.words.sessions import is_agent, terminal_look

AGENT = "agent"
HAS_A_SCREEN = ("live", "exited", "asleep")


def tab_of(terminal: str, kind: SideKind) -> str:
    """A command keeps its tab, though each run of it is a new terminal."""
    return terminal if kind == "shell" else kind


def awaited_tab(session: Session) -> str | None:
    """That of the command which the session is waiting for."""
    if session.removing:
        return "teardown"
    if session.scratch and session.terminals:
        return session.terminals[-1].kind
    return "setup" if session.state in ("preparing", "setup_failed") else None


class Terminals(Box):
    """The agent's terminal stays mounted behind the others: a new one would take the focus when setup ends."""

    def __init__(self, window: Window, session: Session, bar: Box, new_shell: Callable[[], Awaitable[None]]) -> None:
        super().__init__("fill terminals")
        self._window = window
        self._core = window.core
        self._session = session
        self._new_shell = new_shell
        self._memory = f"terminals.{session.id}"
        self._tab: str | None = None  # in front, or in a split below the agent; None until something chooses one
        self._split = False
        self._awaited: str | None = None
        self._focus_due = False
        self._beside: Terminal | None = None
        with bar:
            self._tabs = Tabs("Terminals", self.choose)
            self._split_button = Button("Split", self._toggle_split, icon="split")
        with self:
            self._agent = self._terminal(session.id, session.harness_title, agent=is_agent(session))
            self._unstarted = empty(f"{session.harness_title} has not started", "Its terminal will be here.")
            with Box("fill side") as self._side_panel:
                with Box("bar"):
                    self._side_title = Box("caption")
                    self._side_state = Phrase("cut grow")
                    self._restart_button = Button("Restart", self._restart, icon="restart")
                    self._close_button = Button("Close", self._close, icon="close")
                self._side_screen = Region("fill")
        self.start(self._recall)

    @property
    def _sides(self) -> dict[str, SideTerminal]:
        return {tab_of(terminal.id, terminal.kind): terminal for terminal in self._session.terminals}

    @property
    def _side(self) -> SideTerminal | None:
        return self._sides.get(self._tab or AGENT)

    @property
    def _front(self) -> Terminal:
        return self._beside if self._beside and not self._split else self._agent

    def refresh(self, session: Session) -> None:
        self._session = session
        if (awaited := awaited_tab(session)) != self._awaited:
            if awaited:
                self._tab = awaited
            elif self._awaited == "setup" and (self._tab == "setup" or not self._split):
                self._tab = AGENT
                self._focus_due = True
            self._awaited = awaited
        self._draw()
        if self._focus_due and session.incarnation:  # until then the agent's terminal is hidden, and cannot take it
            self._focus_due = False
            self.start(self._take_loose_focus)

    def choose(self, tab: str) -> None:
        if tab != AGENT or not self._split:
            self._tab = tab
        self._keep()
        if terminal := self._agent if tab == AGENT else self._beside:
            terminal.focus()

    def focus(self) -> None:
        self._front.focus()

    def leave_focus_alone(self) -> None:
        self._agent.leave_focus_alone()

    def commands(self) -> list[Command]:
        titles = wording.side_titles(self._session.terminals)
        tabs = {AGENT: self._session.harness_title} | {tab: titles[side.id] for tab, side in self._sides.items()}
        found = [Command(f"Show terminal: {title}", partial(self.choose, tab)) for tab, title in tabs.items()]
        found.append(Command("Unsplit the terminals" if self._is_split else "Split the terminals", self._toggle_split))
        if side := self._side:
            found.append(Command(f"Restart terminal: {titles[side.id]}", self._restart))
            found.append(Command(f"Close terminal: {titles[side.id]}", self._close))
        return found + self._front.commands()

    @property
    def _is_split(self) -> bool:
        return self._split and self._side is not None

    def _draw(self) -> None:
        session, side = self._session, self._side
        titles = wording.side_titles(session.terminals)
        agent_shown = self._split or not side
        tabs = {tab: wording.side_tab(terminal, titles[terminal.id]) for tab, terminal in self._sides.items()}
        chosen = ([AGENT] if agent_shown else []) + ([tab_of(side.id, side.kind)] if side else [])
        self._tabs.show({AGENT: wording.agent_tab(session)} | tabs, chosen)
        self._split_button.set(aria_pressed=self._is_split)
        self._agent.set_visibility(agent_shown and session.incarnation > 0)
        self._unstarted.set_visibility(agent_shown and session.incarnation == 0)
        self._follow(self._agent, session)
        self._side_panel.set_visibility(side is not None)
        self._side_screen.show(side.id if side else None, self._mount)
        if side and self._beside:
            title = titles[side.id]
            self._side_title.set_text(title)
            self._side_state.show([wording.span_of(terminal_look(side))])
            self._restart_button.set(aria_label=f"Restart terminal: {title}")
            self._close_button.set(aria_label=f"Close terminal: {title}")
            self._follow(self._beside.set(aria_label=title), side)

    def _mount(self, terminal: str | None) -> None:
        self._beside = self._terminal(terminal, "", agent=False) if terminal else None

    def _terminal(self, terminal: str, title: str, *, agent: bool) -> Terminal:
        async def open_viewer() -> str:
            return (await self._core.call(OpenViewer(terminal, self._window.origin))).url

        made = Terminal(open_viewer, agent=agent, terminal_id=terminal)
        made.on("path", lambda event: self._window.open_path(event.args))
        return made.set(role="tabpanel", aria_label=title)

    def _follow(self, terminal: Terminal, run: Session | SideTerminal) -> None:
        reachable = self._core.reaches(self._session.target) and run.state in HAS_A_SCREEN
        terminal.follow(run.incarnation, reachable=reachable, live=run.state == "live")

    async def _take_loose_focus(self) -> None:
        if await self._window.browser.focus_is_loose():
            self.focus()

    async def _toggle_split(self) -> None:
        self._split = not self._is_split
        if not self._split:
            self.choose(AGENT)
        elif self._side:
            self._keep()
        elif self._sides:
            self.choose(list(self._sides)[-1])
        else:
            await self._new_shell()

    async def _restart(self) -> None:
        if side := self._side:
            await once_approved(self._core, self._session, partial(self._restart_tab, tab_of(side.id, side.kind)))

    async def _restart_tab(self, tab: str) -> None:
        if side := self._sides.get(tab):
            await self._core.call(RestartSession(side.id))
            self.choose(tab)

    async def _close(self) -> None:
        if side := self._side:
            left = (await self._core.call(CloseTerminal(side.id))).terminals
            self._split = self._split and bool(left)
            self.choose(tab_of(left[-1].id, left[-1].kind) if self._split else AGENT)

    def _keep(self) -> None:
        """Remembers what the person chose. What came forward by itself is not theirs."""
        self._window.browser.remember(self._memory, json.dumps([None if self._awaited else self._tab, self._split]))
        self._draw()

    async def _recall(self) -> None:
        if (kept := await self._window.browser.recall(self._memory)) and self._tab is None:
            self._tab, self._split = json.loads(kept)
            self._draw()
