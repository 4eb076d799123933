"""A project's conflicts, and the order in which to land its work."""

from collections import Counter
from functools import partial

from protocol.pages import session_address, task_address
from protocol.projects import Project
from protocol.radar import Entry, ReadRadar, Report, WatchRadar
from ui.web.commands import Command
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Button, Toast
from ui.web.components.rows import Row, Rows
from ui.web.feed import Feed
from ui.web.radar.marks import SHAPE
from ui.web.radar.telling import tell_action
from ui.web.spans import Span, with_code
from ui.web.window import Window
from ui.words import conflicts
from ui.words.basics import count

FILES_IN_A_ROW = 10


class RadarTab(Box):
    def __init__(self, window: Window, project: Project) -> None:
        super().__init__("settings radar")
        self._core = window.core
        self._project = project.id
        self._report: Report | None = None
        with self:
            Box("", "Conflicts", tag="h2")
            self._feed = Feed(self._core)
            with Box("line"):
                self._summary = Box("dim grow", role="status")
                Button("Look again", self._look_again)
            self._conflicts = Rows("Conflicts", "leftovers clashes")
            self._blind_heading = Box("", "What the radar cannot tell", tag="h2")
            self._blind = Rows("What the radar cannot tell", "leftovers")
            Box("", "Suggested landing order", tag="h2")
            self._advice = Box("dim")
            self._order = Rows("Suggested landing order", "leftovers")
        self._blind_heading.set_visibility(False)

    def refresh(self) -> None:
        self._feed.follow(self._project, partial(self._core.subscribe, WatchRadar(self._project), self._show))
        if self._report:
            self._show(self._report)  # its buttons go by the overview's sessions

    def commands(self) -> list[Command]:
        return [Command("Look again for conflicts", self._look_again, "Radar")]

    async def _look_again(self) -> None:
        Toast(_summary(await self._core.call(ReadRadar(self._project))))

    def _show(self, report: Report) -> None:
        self._report = report
        titles = {party.session: party.title for party in report.parties}
        links = {it.session: task_address(it.task) if it.task else session_address(it.session) for it in report.parties}
        self._summary.set_text(_summary(report))
        rows = [self._conflict_row(entry, titles, links[entry.sessions[0]]) for entry in report.entries]
        self._conflicts.show(rows)
        self._blind_heading.set_visibility(bool(report.blind_spots))
        self._blind.show(
            [
                Row(it.session, [[Span(titles[it.session], "caption")], with_code(it.reason, "dim")], links[it.session])
                for it in report.blind_spots
            ]
        )
        self._advice.set_text("Those that conflict least come first." if report.order else "There is no work to land.")
        rivals = Counter(session for entry in report.entries if not entry.base for session in entry.sessions)
        bases = {entry.sessions[0]: conflicts.base_of(entry) for entry in report.entries if entry.base}
        self._order.show(
            [
                Row(it, [[Span(f"{place}. {titles[it]}", "caption")], [_outlook(bases.get(it), rivals[it])]], links[it])
                for place, it in enumerate(report.order, 1)
            ]
        )

    def _conflict_row(self, entry: Entry, titles: dict[str, str], link: str) -> Row:
        first = entry.sessions[0]
        other = conflicts.other_side(entry, first)
        name = titles[other] if other else conflicts.base_of(entry)
        cells = [[Span(titles[first], "caption"), Span(" conflicts with ", "bad"), Span(name, "caption")]]
        sides = ("in the first", "in the second") if other else ("here", f"in {name}")
        for clash in entry.clashes[:FILES_IN_A_ROW]:
            place = conflicts.place(entry, clash, first, *sides)
            cells.append([Span(clash.path, "clash-path"), Span(f" · {place}", "dim")])
        if more := entry.more_files + len(entry.clashes[FILES_IN_A_ROW:]):
            cells.append([Span(conflicts.more_files(more), "dim")])
        labels = ("Tell the first", "Tell the second") if other else ("Tell its agent",)
        offered = (tell_action(self._core, entry, *side) for side in zip(entry.sessions, labels, strict=True))
        actions: list[Action] = [action for action in offered if action]
        return Row(" ".join(entry.sessions), cells, link, actions)


def _summary(report: Report) -> str:
    if not report.parties:
        return "No checkout is active. Each new session and task is tried against its base and its siblings."
    found = len(report.entries) + report.more_entries
    told = count(found, "conflict") if found else "No conflicts" + " that the radar can see" * bool(report.blind_spots)
    cut = f" The first {len(report.entries)} are listed." if report.more_entries else ""
    return f"{told} among {count(len(report.parties), 'active checkout')}, uncommitted edits included.{cut}"


def _outlook(base: str | None, rivals: int) -> Span:
    against = [*([base] if base else []), *([count(rivals, "sibling")] if rivals else [])]
    return (
        Span(f"Conflicts with {' and '.join(against)}", "bad", SHAPE) if against else Span("No conflict found", "dim")
    )
