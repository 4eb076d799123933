"""A race's attempts side by side."""

from collections.abc import Callable
from functools import partial

from protocol.changes import FileDiff
from protocol.gates import CompareAttempts, Contender, DiffAttempts, PickAttempt
from protocol.tasks import Task, TaskDetail
from ui.web.components.actions import Action
from ui.web.components.basics import Box, empty
from ui.web.components.diff import Diff
from ui.web.components.modal import showing
from ui.web.components.rows import Row, Rows
from ui.web.feed import Feed
from ui.web.spans import Span
from ui.web.window import Window
from ui.web.wording.general import span_of
from ui.web.wording.tasks import harness_title
from ui.words.basics import count
from ui.words.metrics import duration
from ui.words.tasks import CHECKS, attempt_look, usage_in_words

COLUMNS = ["Attempt", "State", "Check", "Diff", "Time", "Cost", "Actions"]


class Race(Box):
    """On show until one is picked, and afterwards when the person asks."""

    def __init__(self, window: Window, show_session: Callable[[str], object]) -> None:
        super().__init__("race")
        self.wanted = False
        self._window = window
        self._show_session = show_session
        self._contenders: list[Contender] = []
        with self:
            self._feed, self._table = Feed(window.core), Rows("Race", "tabled contenders", COLUMNS)

    def refresh(self, detail: TaskDetail, shown: str | None) -> None:
        self._task, self._shown, task = detail.task, shown, detail.task
        visible = self.set_visibility(bool(task.attempts and (task.entrants or self.wanted))).visible
        news = (
            task.attempts,
            task.session,
            [(each.usage, each.state) for each in detail.sessions],
            self._window.attended,
        )
        self._feed.follow(visible and news, partial(self._read, task) if visible else None)
        self._draw()

    def toggle(self) -> None:
        self.wanted = not self.wanted
        self._window.redraw()

    async def _read(self, task: Task) -> None:
        self._contenders = await self._window.core.call(CompareAttempts(task.id))
        self._draw()

    def _draw(self) -> None:
        rows = [self._row(each) for each in self._contenders]
        self._table.show(rows)

    def _row(self, each: Contender) -> Row:
        attempt, name = each.attempt, _name(each)
        pick = Action("Pick", f"Pick {name}", partial(self._window.core.call, PickAttempt(self._task.id, attempt.id)))
        diffs = [
            Action(
                f"Diff against {_name(other)}",
                f"Diff {name} against {_name(other)}",
                partial(self._diff, other, each),
                "menu",
            )
            for other in self._contenders
            if other is not each and None not in (other.files, each.files)
        ]
        size = [
            Span(f"{count(each.files or 0, 'file')} "),
            Span(f"+{each.added:,} ", "ok"),
            Span(f"−{each.removed:,}", "bad"),
        ]
        return Row(
            attempt.id,
            [
                [Span(name, "strong cut"), *[Span("Picked", "badge ok")] * each.picked],
                [span_of(attempt_look(attempt))],
                [span_of(CHECKS[attempt.check])],
                size if each.files is not None else [Span("No checkout", "dim")],
                [Span(duration(each.seconds) if attempt.ended_at else "–")],
                [Span(usage_in_words(each.usage), "" if each.usage else "dim")],
            ],
            partial(self._show_session, attempt.session) if attempt.session else None,
            [*[pick] * ("pick" in self._task.actions and not each.picked and each.files is not None), *diffs],
            name=name,
            hint=attempt.summary,
            current=attempt.session == self._shown,
        )

    async def _diff(self, first: Contender, second: Contender) -> None:
        patch = await self._window.core.call(DiffAttempts(self._task.id, first.attempt.id, second.attempt.id))
        title = f"From {_name(first)} to {_name(second)}"
        with showing(title, "widest"):
            if patch.text:
                Diff("fill diff", plain=True).show(title, FileDiff(title, patch=patch))
            else:
                empty("Their files are the same", "Either will do.")
            if patch.truncated:
                Box("banner", "The rest is too long to show.")


def _name(each: Contender) -> str:
    attempt = each.attempt
    return f"{attempt.lane + 1}. " + " · ".join(filter(None, [harness_title(attempt.harness), attempt.model]))
