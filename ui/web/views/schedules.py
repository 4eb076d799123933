"""The schedules, and one of them with its next runs and its history."""

from functools import partial

from attrs import evolve

from protocol import schedules
from protocol.pages import task_address
from protocol.schedules import Run, Schedule, ScheduleDetail, Schedules
from protocol.tasks import Task
from ui.web.commands import Command, search
from ui.web.components.actions import Action, Menu
from ui.web.components.basics import Box, Button, Region, Toast, empty
from ui.web.components.rows import Row, Rows
from ui.web.dialogs.schedule_form import edit_schedule, new_schedule
from ui.web.feed import Feed
from ui.web.spans import Span
from ui.web.window import View, Window
from ui.web.wording.general import span_of
from ui.web.wording.tasks import harness_title, task_line
from ui.words.schedules import OVERLAPS, TRIGGERS, cadence_words, moment, next_words, run_look

ADDRESS = "/schedules"
RUNS = 50
ADVICE = "A schedule makes a task once, daily, on weekdays, weekly or every few hours, with no window open."


def schedule_actions(window: Window, schedule: Schedule) -> list[Action]:
    core, id, title = window.core, schedule.id, schedule.title

    async def run() -> None:
        if last := (await core.call(schedules.RunSchedule(id))).last_run:
            Toast(f"“{title}” is in the queue." if last.task else f"Skipped. {last.note}")

    async def remove() -> None:
        await core.call(schedules.RemoveSchedule(id))
        window.go(ADDRESS)
        Toast(f"Removed “{title}”. Its tasks are kept.", undo=partial(core.call, schedules.RestoreSchedule(id)))

    switch = ("Resume", schedules.ResumeSchedule(id)) if schedule.paused else ("Pause", schedules.PauseSchedule(id))
    return [
        Action("Run now", f"Run now: {title}", run),
        Action(switch[0], f"{switch[0]}: {title}", partial(core.call, switch[1])),
        Action("Edit", f"Edit: {title}", partial(edit_schedule, core, id), "menu"),
        Action("Remove", f"Remove: {title}", remove, "menu"),
    ]


async def find_schedules(window: Window, text: str) -> list[Command]:
    listed = await window.core.call(schedules.ListSchedules())
    return search([Command(it.title, partial(window.go, f"{ADDRESS}/{it.id}"), "Schedule") for it in listed], text)


class SchedulesView(View):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        with self:
            with Box("bar"):
                Box("grow", "Schedules", tag="h1")
                self._new = Button("New schedule", partial(new_schedule, window), "primary")
            with Box("page"), Box("schedules"):
                self._feed = Feed(self.core)
                self._rows = Rows("Schedules", "needs tasks")
                self._none = empty("No schedules", ADVICE).set_visibility(False)

    def refresh(self) -> None:
        self._new.block(None if self.core.overview.projects else "Add a project first.")
        self._feed.follow("all", partial(self.core.subscribe, schedules.WatchSchedules(), self._take))

    def _take(self, found: Schedules) -> None:
        self._rows.show([self._row(each) for each in found.schedules])
        self._none.set_visibility(not found.schedules)

    def _row(self, schedule: Schedule) -> Row:
        project, last = self.core.project(schedule.project), schedule.last_run
        shape = "‖" if schedule.paused else "◷" if schedule.next_run else "–"
        trouble = [Span(f"Its last run failed. {last.note}", "bad cut")] if last and last.result == "failed" else []
        return Row(
            schedule.id,
            [
                [Span(next_words(schedule), "" if schedule.next_run else "dim", shape)],
                [Span(schedule.title, "strong cut"), Span(cadence_words(schedule), "dim cut"), *trouble],
                [Span(f"{project.label if project else ''} · {harness_title(schedule.harness)}", "dim")],
            ],
            f"{ADDRESS}/{schedule.id}",
            schedule_actions(self.window, schedule),
            name=schedule.title,
        )


class ScheduleView(View):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._actions: list[Action] = []
        with self:
            with Box("bar wraps task-header"):
                Box("button quiet square", tag="a", href=ADDRESS, data_icon="back", aria_label="Back to the list")
                self._title = Box("cut grow", "Schedule", tag="h1")
                with Box("line tools"):
                    self._buttons = Region("line")
                    self._more = Menu("More for this schedule").set_visibility(False)
            with Box("page"):
                self._feed = Feed(self.core).classes("task-failure")
                self._terms = Region()
                self._runs = Rows("Runs", "needs runs")

    def refresh(self) -> None:
        watch = schedules.WatchSchedule(self.window.address.removeprefix(f"{ADDRESS}/"), RUNS)
        self._feed.follow(watch, partial(self.core.subscribe, watch, self._take))

    def commands(self) -> list[Command]:
        return [Command(action.label, action.run, "This schedule") for action in self._actions]

    def _take(self, detail: ScheduleDetail) -> None:
        schedule, tasks = detail.schedule, {task.id: task for task in detail.tasks}
        self._actions = schedule_actions(self.window, schedule)
        self._title.set_text(schedule.title)
        self._buttons.show(
            (schedule.id, schedule.title, schedule.paused),
            lambda _: [Button(action.label, action.run) for action in self._actions[:-1]],
        )
        self._more.set_visibility(True).show(self._actions[-1:])
        self._terms.show((evolve(schedule, last_run=None), bool(detail.runs)), lambda facts: self._describe(*facts))
        self._runs.show([_run_row(run, tasks.get(run.task or "")) for run in detail.runs])
        self.subject = schedule.title
        self.window.redraw()

    def _describe(self, schedule: Schedule, has_run: bool) -> None:
        project = self.core.project(schedule.project)
        where = [project.label if project else None, harness_title(schedule.harness), schedule.model, schedule.base]
        terms = {
            "Instruction": schedule.instruction,
            "Runs in": " · ".join(filter(None, where)),
            "When": cadence_words(schedule),
            "Overlap": OVERLAPS[schedule.overlap],
            "Next runs": "\n".join(map(moment, schedule.next_runs)) or next_words(schedule),
        }
        with Box("terms", tag="dl"):
            for name, value in terms.items():
                Box("dim", name, tag="dt")
                Box("", value, tag="dd")
        with Box("heading"):
            Box("", "History", tag="h2")
        if not has_run:
            Box("blank dim", "It has not run yet.")


def _run_row(run: Run, task: Task | None) -> Row:
    look = run_look(run, task)
    cells = [
        [span_of(look)],
        [Span(task_line(task) if task else run.note, "dim cut")],
        [Span(f"{TRIGGERS[run.trigger]} · ", "dim", since=run.at, ago=True)],
    ]
    return Row(f"{run.at} {run.task}", cells, task_address(task.id) if task else None, hint=run.note or None)
