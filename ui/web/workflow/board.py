"""Tasks by stage: side by side as a board, or one beneath the other as a list."""

from functools import partial

from attrs import evolve

from protocol.gates import MoveToStage
from protocol.pages import task_address
from protocol.tasks import Selection, Stage, Task, TaskPage, WatchTasks
from ui.web.components.basics import Box, Button, act
from ui.web.components.modal import confirm
from ui.web.components.rows import Row, Rows
from ui.web.feed import Feed
from ui.web.spans import Span
from ui.web.views.task_actions import allowed, task_offers
from ui.web.window import Window
from ui.web.wording import tasks as task_wording
from ui.web.workflow.badges import Badges
from ui.web.workflow.dialogs import merge_task
from ui.words.tasks import STAGES

COLUMNS: tuple[Stage, ...] = ("backlog", "planning", "implementing", "review", "merge_queue", "done")
MOST = 40  # in a column; a search finds the others
HINT = "Drag a task to another stage, or press Shift with ← or →."
STOPS = "Its agent is stopped. The worktree and its changes are kept."


class Lanes(Box, component="board.js"):
    """Emits `move` with a task's id, and a stage or a step of one column."""


class Board(Box):
    def __init__(self, window: Window) -> None:
        super().__init__("stages")
        self._window = window
        with self:
            with Box("heading"):
                with Box("tabs", role="group", aria_label="Layout"):
                    self._layouts = {
                        name: Button(name, partial(self._lay_out, name), "tab") for name in ("Board", "List")
                    }
                Box("dim small hint", HINT)
            with Lanes("lanes") as self._lanes:
                self._columns = [Column(window, stage) for stage in COLUMNS]
        self._lanes.on("move", lambda event: act(partial(self._move, *event.args)))
        self._show("Board")
        self.start(self._recall)

    def refresh(self) -> None:
        for column in self._columns:
            column.refresh()

    def search(self, text: str) -> None:
        for column in self._columns:
            column.search(text)

    async def _move(self, id: str, to: Stage | int) -> None:
        task = next((each for column in self._columns for each in column.tasks if each.id == id), None)
        if task is None or (stage := _destination(task, to)) == _column_of(task):
            return
        move = partial(self._window.core.call, MoveToStage(id, stage))
        if stage == "done":
            await merge_task(self._window, task)
        elif task.situation == "under_way" and COLUMNS.index(stage) < COLUMNS.index(_column_of(task)):
            confirm(f"Move “{task.title}” back to {STAGES[stage]}?", STOPS, "Move back", move, "Let it run")
        else:
            await move()

    def _lay_out(self, name: str) -> None:
        self._window.browser.remember("stages", name)
        self._show(name)

    def _show(self, name: str) -> None:
        self._lanes.set(data_layout=name.lower())
        for each, button in self._layouts.items():
            button.set(aria_pressed=each == name)

    async def _recall(self) -> None:
        if (kept := await self._window.browser.recall("stages")) in self._layouts:
            self._show(kept or "")


class Column(Box):
    def __init__(self, window: Window, stage: Stage) -> None:
        super().__init__("lane", data_stage=stage)
        self.tasks: list[Task] = []
        self._window = window
        stages: list[Stage] = [stage, "blocked"] if stage == "implementing" else [stage]
        self._selection = Selection("history" if stage == "done" else "open", stages=stages, limit=MOST)
        with self:
            with Box("line"):
                Box("", STAGES[stage], tag="h2")
                self._count = Box("dim")
            self._feed, self._badges = Feed(window.core), Badges(window, self._draw)
            self._rows = Rows(STAGES[stage], "cards")

    def search(self, text: str) -> None:
        self._selection = evolve(self._selection, search=text)
        self.refresh()

    def refresh(self) -> None:
        watch = WatchTasks(self._selection)
        self._feed.follow(watch, partial(self._window.core.subscribe, watch, self._take))
        self._badges.refresh(self.tasks)

    def _take(self, page: TaskPage) -> None:
        self.tasks = page.tasks
        self._count.set_text(
            f"{len(page.tasks)} of {page.total:,}" if page.total > len(page.tasks) else str(page.total)
        )
        self._badges.refresh(self.tasks)
        self._draw()

    def _draw(self) -> None:
        self._rows.show([self._card(task) for task in self.tasks])

    def _card(self, task: Task) -> Row:
        projects = [it.name for id in (task.project, *task.also) if (it := self._window.core.project(id))]
        where = " · ".join([", ".join(projects), task_wording.runner_title(task)])
        return Row(
            task.id,
            [[Span(task.title, "strong")], task_wording.task_state(task), [Span(where, "dim")], self._badges.of(task)],
            task_address(task.id),
            [evolve(action, look="menu") for action in allowed(task, task_offers(self._window, task)).values()],
            name=task.title,
            hint=f"{task.title}\n{task_wording.task_line(task)}".strip(),
            style="urgent" if task_wording.is_urgent(task) else "",
        )


def _column_of(task: Task) -> Stage:
    return "implementing" if task.stage == "blocked" else task.stage


def _destination(task: Task, to: Stage | int) -> Stage:
    """A step passes over the stages that the task does not have."""
    if isinstance(to, str):
        return to
    lacking = {"planning": task.workflow == "quick", "merge_queue": not task.pulls}
    own = [stage for stage in COLUMNS if not lacking.get(stage) or stage == _column_of(task)]
    return own[min(max(own.index(_column_of(task)) + to, 0), len(own) - 1)]
