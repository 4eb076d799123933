"""The tasks that are still open, beneath those of them that need the person."""

from functools import partial

from protocol.projects import Project
from protocol.tasks import MAX_PAGE, Group, Selection
from ui.web.commands import Command
from ui.web.components.basics import Box, Button, Region, empty
from ui.web.components.phrase import Phrase
from ui.web.dialogs.task_forms import new_task
from ui.web.views.queue_holds import QueueHolds
from ui.web.views.task_list import TaskList
from ui.web.window import Window
from ui.web.wording import tasks as task_wording
from ui.web.wording.tasks import waits

NEEDS_PAGE, PAGE = 8, 25
ADVICE = "A task waits in the queue, gets an agent and a worktree of its own, and comes back as work to review."


class OpenTasks(Box):
    def __init__(self, window: Window, project: str | None = None) -> None:
        super().__init__()
        self._window = window
        self._project = project
        self._search = ""

        def of(*groups: Group, limit: int = PAGE) -> Selection:
            return Selection(project=project, groups=list(groups), limit=limit)

        with self:
            with Box("heading") as self._needs:
                Box("", "Needs you", tag="h2")
                self._tally = Phrase()
            under_way, drawn = of("under_way", limit=MAX_PAGE), self._draw
            self._waiting = TaskList(window, "Waiting", under_way, drawn, headed=False, only=waits)
            self._failed = TaskList(window, "Failed", of("failed", limit=NEEDS_PAGE), drawn, headed=False)
            self._review = TaskList(window, "To review", of("review", limit=NEEDS_PAGE), drawn, headed=False)
            self._lists = [
                self._waiting,
                self._failed,
                self._review,
                TaskList(window, "Under way", under_way, drawn, only=lambda task: not waits(task)),
                TaskList(window, "Queued", of("queued"), drawn),
                TaskList(window, "Proposed", of("proposed"), drawn),
                TaskList(window, "Backlog", of("backlog"), drawn),
            ]
            self._nothing = Region()
        self._needs.set_visibility(False)

    def refresh(self) -> None:
        for each in self._lists:
            each.refresh()

    def search(self, text: str) -> None:
        self._search = text
        for each in self._lists:
            each.search(text)

    def _draw(self) -> None:
        tally = task_wording.needs_tally(self._waiting.total, self._failed.total, self._review.total)
        self._tally.show(tally)
        self._needs.set_visibility(bool(tally))
        none = all(each.page and not each.total for each in self._lists)
        self._nothing.show((none, bool(self._search)), lambda facts: self._explain(*facts))

    def _explain(self, none: bool, searching: bool) -> None:
        if none and searching:
            empty("No open task matches", "Finished ones are in History.")
        elif none:
            with empty("No open tasks", ADVICE):
                Button("Write a task", partial(new_task, self._window, self._project), "primary")


class ProjectTasks(Box):
    def __init__(self, window: Window, project: Project) -> None:
        super().__init__("project-tasks")
        with self:
            self._holds = QueueHolds(window.core)
            self._listed = OpenTasks(window, project.id)

    def refresh(self) -> None:
        self._holds.refresh()
        self._listed.refresh()

    def commands(self) -> list[Command]:
        return []
