"""What a row says of a task's work: its check, gate and pull requests, and how its checkout stands."""

from collections.abc import Callable
from functools import partial

from protocol.gates import Drift, ReadDrift
from protocol.tasks import MAX_PAGE, Task
from ui.web.feed import Feed
from ui.web.spans import Span
from ui.web.window import Window
from ui.words.basics import Look
from ui.words.tasks import CONFLICT, badges


class Badges(Feed):
    """Git is asked again when a task or its agent has moved on, and when the person comes back to the window."""

    def __init__(self, window: Window, on_change: Callable[[], object]) -> None:
        super().__init__(window.core)
        self._window = window
        self._on_change = on_change
        self._drift: dict[str, Drift] = {}
        self._conflicting: set[str] = set()

    def refresh(self, tasks: list[Task]) -> None:
        overview, open_ones = self._window.core.overview, {task.id: task.since for task in tasks if not task.outcome}
        turns = {each.id: each.checkpoints_taken for each in overview.sessions if each.task in open_ones}
        self.follow(
            (open_ones, turns, self._window.attended), partial(self._read, list(turns)[:MAX_PAGE]) if turns else None
        )
        if (
            conflicting := {id for entry in overview.conflicts for id in entry.sessions if id in turns}
        ) != self._conflicting:
            self._conflicting = conflicting
            self._on_change()

    def of(self, task: Task) -> list[Span]:
        found = badges(task)
        if not (task.outcome or task.entrants) and task.attempts:
            sessions = [task.session, *task.attempts[-1].companions]
            found += _drifted([self._drift[id] for id in sessions if id in self._drift])
            found += [CONFLICT] if CONFLICT not in found and self._conflicting.intersection(sessions) else []
        return badge_spans(found)

    async def _read(self, sessions: list[str]) -> None:
        self._drift = {each.session: each for each in await self._window.core.call(ReadDrift(sessions))}
        self._on_change()


def badge_spans(looks: list[Look]) -> list[Span]:
    return [Span(look.word, f"badge {look.tone}", look.shape) for look in looks]


def _drifted(parts: list[Drift]) -> list[Look]:
    ahead, behind = sum(each.ahead for each in parts), sum(each.behind for each in parts)
    looks = [
        (any(each.uncommitted for each in parts), Look("±", "Dirty", "dim")),
        (ahead, Look("↑", f"{ahead} ahead", "dim")),
        (behind, Look("↓", f"{behind} behind", "dim")),
    ]
    return [look for shown, look in looks if shown]
