"""Above a session's terminal: what its work conflicts with."""

from functools import partial

from attrs import frozen

from protocol.pages import project_address, session_address
from protocol.radar import Entry
from protocol.sessions import Session
from ui.web.commands import Command
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Button, Region, Sentence
from ui.web.radar.marks import SHAPE
from ui.web.radar.telling import against, tell_action
from ui.web.window import Window
from ui.words.basics import count
from ui.words.conflicts import base_of, more_files, other_side, place

MOST = 2  # the terminal needs the room


@frozen
class Shown:
    entries: list[tuple[Entry, str]]  # each with the name of the other side
    more: int
    blind: list[str]


class ConflictBanners(Region):
    def __init__(self, window: Window) -> None:
        super().__init__("banners", role="status", aria_label="Conflicts")
        self._window = window
        self._core = window.core
        self._session = ""
        self._radar = ""

    def refresh(self, session: Session) -> None:
        overview = self._core.overview
        self._session, self._radar = session.id, project_address(session.project, "radar")
        entries = [entry for entry in overview.conflicts if session.id in entry.sessions]
        named = [(entry, against(self._core, entry, session.id)) for entry in entries[:MOST]]
        blind = [spot.reason for spot in overview.blind_spots if spot.session == session.id]
        gone = session.worktree_state == "missing" or not self._core.reaches(session.target)  # another banner says so
        self.show(Shown(named, len(entries[MOST:]), [] if gone else blind), self._build)

    def commands(self) -> list[Command]:
        return [Command("Go to the radar", partial(self._window.go, self._radar), "This project's conflicts")]

    def _actions(self, entry: Entry) -> list[Action]:
        sides = (self._session, "Tell this agent"), (other_side(entry, self._session), "Tell the other")
        return [it for session, label in sides if session and (it := tell_action(self._core, entry, session, label))]

    def _build(self, shown: Shown) -> None:
        for entry, name in shown.entries:
            other = other_side(entry, self._session)
            with Box("banner clash"):
                with Box("grow"):
                    with Box("cut"):
                        Box("bad strong", "Conflicts with ", tag="span", data_shape=SHAPE)
                        Box("", name, tag="a" if other else "span", href=other and session_address(other), title=name)
                    self._files(entry, "there" if other else f"in {base_of(entry)}")
                with Box("line"):
                    for action in self._actions(entry):
                        Button(action.label, action.run).set(aria_label=action.name)
                    if not other:
                        Button(f"Update from {base_of(entry)}", lambda: self._window.update_from_base())
        if shown.more:
            with Box("banner"):
                Box("grow", f"And {count(shown.more, 'more conflict')}.")
                Box("button", "Open the radar", tag="a", href=self._radar)
        for reason in shown.blind:
            with Box("banner dim"):
                Sentence("grow", f"The radar may miss conflicts here. {reason}")

    def _files(self, entry: Entry, there: str) -> None:
        for clash in entry.clashes:
            with Box("small"):
                Box("clash-path", clash.path, tag="span")
                Box("dim", f" · {place(entry, clash, self._session, there=there)}", tag="span")
        if entry.more_files:
            Box("small dim", more_files(entry.more_files))
