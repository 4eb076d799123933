"""One selection of tasks, live, a page at a time."""

from collections.abc import Callable
from functools import partial

from attrs import evolve

from protocol.pages import task_address
from protocol.queue import MoveTask
from protocol.tasks import CheckLanded, Selection, Situation, Task, TaskPage, WatchTasks
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Button, Handler
from ui.web.components.rows import Row, Rows
from ui.web.feed import Feed
from ui.web.spans import Span
from ui.web.views.task_actions import allowed, task_offers
from ui.web.window import Window
from ui.web.wording import tasks as task_wording
from ui.web.workflow.badges import Badges
from ui.words.basics import count

# The actions that get a button, where they are allowed. The others are in the row's menu.
BUTTONS: dict[Situation, tuple[str, ...]] = {
    "failed": ("Continue", "Retry"),
    "proposed": ("Approve", "Edit", "Decline"),
    "backlog": ("Start",),
    "accepted": ("Land", "Archive"),
    "closed": ("Archive",),
    "dropped": ("Archive",),
}


class TaskList(Box):
    def __init__(
        self,
        window: Window,
        title: str,
        selection: Selection,
        on_change: Handler,
        *,
        headed: bool = True,
        only: Callable[[Task], bool] | None = None,
    ) -> None:
        """With `only`, the selection must fit one page."""
        super().__init__("task-list")
        self.page: TaskPage | None = None  # until the core has answered
        self._window = window
        self._core = window.core
        self._selection = selection
        self._on_change = on_change
        self._only = only
        with self:
            with Box("heading") as self._heading:
                Box("", title, tag="h2")
                self._count = Box("dim")
            self._headed = headed
            self._feed, self._landings = Feed(self._core), Feed(self._core)
            self._badges = Badges(window, self._draw)
            self._rows = Rows(title, "needs tasks")
            with Box("pager") as self._pager:
                self._range = Box("dim")
                self._back = Button(f"Previous page: {title}", partial(self._turn, -1), icon="back")
                self._on = Button(f"Next page: {title}", partial(self._turn, 1), icon="next")
        self._heading.set_visibility(False)
        self._pager.set_visibility(False)

    @property
    def total(self) -> int:
        return self.page.total if self.page else 0

    def search(self, text: str) -> None:
        self._selection = evolve(self._selection, search=text, offset=0)
        self.refresh()

    def refresh(self) -> None:
        watch = WatchTasks(self._selection)
        self._feed.follow(watch, partial(self._core.subscribe, watch, self._take))
        self._badges.refresh(self.page.tasks if self.page else [])
        # A merge happens outside iCode, most likely while the person is in another window.
        if doubtful := [task.id for task in self.page.tasks if task.unlanded] if self.page else []:
            self._landings.follow((doubtful, self._window.attended), partial(self._core.call, CheckLanded(doubtful)))

    def _take(self, page: TaskPage) -> None:
        if self._selection.offset and not page.tasks:
            self._turn(-1)
            return
        if self._only:
            kept = list(filter(self._only, page.tasks))
            page = TaskPage(kept, len(kept))
        self.page, first = page, self._selection.offset + 1
        last = first + len(page.tasks) - 1
        self._draw()
        self._heading.set_visibility(self._headed and page.total > 0)
        self._count.set_text(f"{page.total:,}")
        self._pager.set_visibility(len(page.tasks) < page.total)
        self._range.set_text(f"{first:,}–{last:,} of {page.total:,}")
        self._back.block(None if first > 1 else "This is the first page.")
        self._on.block(None if last < page.total else "This is the last page.")
        self.refresh()
        self._on_change()

    def _draw(self) -> None:
        tasks = enumerate(self.page.tasks if self.page else [], start=self._selection.offset + 1)
        self._rows.show([self._row(task, place) for place, task in tasks])

    def _turn(self, direction: int) -> None:
        step = len(self.page.tasks) if direction > 0 and self.page else -self._selection.limit
        self._selection = evolve(self._selection, offset=max(0, self._selection.offset + step))
        self.refresh()

    def _row(self, task: Task, place: int) -> Row:
        in_whole_queue = "move" in task.actions and not (self._selection.project or self._selection.search)
        project, line = self._core.project(task.project), task_wording.task_line(task)
        where = [project.label] if project and not self._selection.project else []
        return Row(
            task.id,
            [
                task_wording.task_state(task, place if in_whole_queue else None),
                [Span(task.title, "strong cut"), *self._badges.of(task), Span(line, "dim cut after-badges")],
                [Span(" · ".join([*where, task_wording.runner_title(task)]), "dim")],
            ],
            task_address(task.id),
            [*(self._steps(task, place) if in_whole_queue else []), *self._actions(task)],
            name=task.title,
            hint=f"{task.title}\n{line}".strip(),
            style="urgent" if task_wording.is_urgent(task) else "",
            folded=task_wording.previous_attempts(task),
            fold_label=count(len(task.attempts), "attempt"),
        )

    def _steps(self, task: Task, place: int) -> list[Action]:
        def step(label: str, to: int, icon: str, key: str) -> Action:
            move = partial(self._core.call, MoveTask(task.id, max(to, 1)))
            return Action(label, f"{label}: {task.title}", move, icon=icon, key=key)

        return [step("Move up", place - 1, "up", "ArrowUp"), step("Move down", place + 1, "down", "ArrowDown")]

    def _actions(self, task: Task) -> list[Action]:
        offered = allowed(task, task_offers(self._window, task))
        labels = ("Restore",) if task.archived else BUTTONS.get(task.situation, ())
        labels = ("Start review", "Decline") if "Start review" in offered else labels
        buttons = [offered[label] for label in labels if label in offered]
        if not task.archived and (task.group == "review" or task.situation == "held" or task_wording.waits(task)):
            step = "Review" if task.group == "review" else "Open"
            buttons.append(Action(step, f"{step}: {task.title}", partial(self._window.go, task_address(task.id))))
        return buttons + [evolve(action, look="menu") for label, action in offered.items() if label not in labels]
