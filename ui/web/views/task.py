"""A task's workbench: what was asked, its agent's terminal, its changes, and the decision."""

from functools import partial

from protocol.sessions import MarkSeen, Session
from protocol.tasks import CheckLanded, SendToTask, Task, TaskDetail, WatchTask
from ui.web import commands
from ui.web.commands import Command
from ui.web.components.actions import Action, Menu
from ui.web.components.basics import Box, Button, Region, empty
from ui.web.components.columns import Columns
from ui.web.dialogs.removal import Removal
from ui.web.feed import Feed
from ui.web.review.pane import ReviewPane
from ui.web.views.console import Console
from ui.web.views.messages import Composer
from ui.web.views.queue_holds import QueueHolds
from ui.web.views.task_brief import TaskBrief
from ui.web.views.task_header import TaskHeader
from ui.web.views.task_judgment import Judging
from ui.web.window import View, Window
from ui.web.wording import undo as undo_wording
from ui.web.workflow.notices import TaskNotices
from ui.web.workflow.race import Race
from ui.words.tasks import parts_of

NOT_YET = "Its agent's terminal and its changes will be here."
WITHOUT_A_SESSION = {
    "proposed": ("This is a proposal", "Nothing runs until you approve it."),
    "backlog": ("This task is in the backlog", "Start puts it in the queue."),
    "queued": ("This task waits in the queue", NOT_YET),
    "under_way": ("Its checkout is being made", NOT_YET),
}


class TaskView(View):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._address = ""
        self._bench: Workbench | None = None
        with self:
            self._feed = Feed(self.core).classes("task-failure")

    def refresh(self) -> None:
        if self.window.address != self._address:
            self._address = self.window.address
            if self._bench:
                self._bench.delete()
            self._bench = self.subject = None
        watch = WatchTask(self.window.task or "")
        self._feed.follow(watch, partial(self.core.subscribe, watch, self._take))
        if self._bench:
            self._bench.refresh()

    def commands(self) -> list[Command]:
        return self._bench.commands() if self._bench else []

    def _take(self, detail: TaskDetail) -> None:
        with self:
            self._bench = self._bench or Workbench(self.window, detail)
        self._bench.detail = detail
        self.subject, self.window.project = detail.task.title, detail.task.project
        self.window.redraw()


class Workbench(Box):
    def __init__(self, window: Window, detail: TaskDetail) -> None:
        super().__init__("fill")
        self.detail = detail
        self._window = window
        self._core = window.core
        self._earlier: str | None = None  # the session of an earlier attempt, if the person has chosen one
        self._latest = detail.task.session
        self._panes: tuple[Console, Menu, ReviewPane] | None = None
        with self:
            self._judging = Judging(window, self._catch_up, self._show_changes)
            self._header = TaskHeader(window, self._judging).move(target_index=0)
            self._notices, self._race = TaskNotices(window), Race(window, self._choose)
            self._holds, self._landing = QueueHolds(self._core), Feed(self._core)
            with Columns("Task", "Terminal", "Changes", memory="task-columns", usual=(24, 34)) as self._columns:
                with self._columns.left:
                    self._brief = TaskBrief(window, self._choose)
                with self._columns.middle:
                    with Box("banner") as self._of_earlier:
                        Box("grow", "This is the checkout of another attempt.")
                        Button("Show the latest", partial(self._choose, None))
                    self._middle = Region("fill")
                    self._reply = Composer(window, detail.task.id, self._message)
                with self._columns.right:
                    self._right = Box("fill")
        if detail.task.group != "under_way":
            self._columns.reveal("left")

    def refresh(self) -> None:
        detail, task = self.detail, self.detail.task
        if task.session != self._latest:  # as after a pick
            self._earlier, self._latest = None, task.session
        shown = self._earlier or task.session
        session = next((each for each in detail.sessions if each.id == shown), None)
        present = session if session and session.state != "removed" else None
        subject = present.id if present else (task.group, session)
        self._middle.show(subject, lambda _: self._open(present) if present else self._explain(task, session))
        self._columns.set(data_vacant=None if present else "")
        is_current = bool(task.entrants) or shown in (task.session, *parts_of(task))
        self._of_earlier.set_visibility(not is_current)
        if present and self._panes:
            console, menu, review = self._panes
            console.refresh(present)
            menu.show(console.other_actions(without=("Rename",)))
            review.refresh(present)
            if present.unread and self._window.attended and self._core.state == "connected":
                self.start(partial(self._core.call, MarkSeen(present.id)))
        self._judging.refresh(task, latest_shown=is_current)
        compare = Action("Compare attempts", f"Compare the attempts of {task.title}", self._race.toggle)
        was_a_race = not task.entrants and any(attempt.lane for attempt in task.attempts)
        self._header.refresh(detail, {compare.label: ("edit", compare)} if was_a_race else {})
        self._notices.refresh(task, self._header.available)
        self._race.refresh(detail, shown)
        self._brief.refresh(task, shown)
        self._reply.show_task(detail)
        self._holds.set_visibility(task.group in ("queued", "under_way"))
        self._holds.refresh(pause=task.group == "queued", harness=task.harness)
        if task.unlanded:
            self._landing.follow(("attended", self._window.attended), partial(self._core.call, CheckLanded([task.id])))

    def commands(self) -> list[Command]:
        focus = self._columns.on_key
        found = [
            *self._header.commands(),
            focus(commands.INSTRUCTION, "left", self._brief.focus),
            focus(commands.MESSAGE, "middle", self._reply.field.focus),
        ]
        if self._panes:
            console, _, review = self._panes
            found += [
                focus(commands.TERMINAL, "middle", console.terminals.focus),
                *console.commands(),
                *review.commands(),
            ]
        return found

    def _message(self, task: str, text: str) -> SendToTask:
        """In a race, for the entrant on show."""
        return SendToTask(task, text, session=self._earlier or self.detail.task.session)

    def _choose(self, session: str | None) -> None:
        self._earlier = None if session == self.detail.task.session else session
        self._columns.reveal("middle")
        self.refresh()

    def _open(self, session: Session) -> None:
        console = Console(self._window, session)
        if (
            self.detail.task.status != "waiting" and self.detail.task.instruction
        ):  # a key meant for iCode would begin a prompt
            console.terminals.leave_focus_alone()
        with console.bar:
            menu = Menu("More for this session")
        with self._right.clear():
            self._panes = console, menu, ReviewPane(self._window, session, self._columns)

    def _explain(self, task: Task, removed: Session | None) -> None:
        self._right.clear()
        self._panes = None
        if removed:
            with empty("Its checkout was removed", f"{undo_wording.restorable(removed)}, with all that was in it."):
                Button("Restore the checkout", Removal(self._window, removed).restore)
        else:
            empty(*WITHOUT_A_SESSION.get(task.group, ("This task has no checkout", "The log says what became of it.")))

    async def _catch_up(self) -> None:
        if self._panes:
            await self._panes[2].catch_up()

    def _show_changes(self) -> None:
        if self._panes:
            self._columns.reveal("right")
            self._panes[2].focus_changes()
