"""Choosing what goes into a landing train, in which order."""

from functools import partial
from typing import cast

from protocol.errors import IcodeError
from protocol.forge import Method
from protocol.landing import Land, Order, Preview, PreviewLanding
from protocol.pages import LANDINGS
from protocol.settings import GetSetting
from protocol.tasks import MAX_PAGE, ListTasks, Selection
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Button, Region, failure
from ui.web.components.forms import Field, Select, Values, labelled, on_values
from ui.web.components.modal import FormDialog
from ui.web.components.rows import Row, Rows
from ui.web.spans import Span
from ui.web.window import Window
from ui.web.workflow.badges import badge_spans
from ui.words.landings import route
from ui.words.tasks import badges

METHODS = {
    "squash": "Squash: one commit each",
    "merge": "Merge: a merge commit each",
    "rebase": "Rebase: their commits",
}


async def choose_landing(window: Window, *chosen: str) -> None:
    """With nothing chosen, all accepted tasks are."""
    core, offered = window.core, dict[str, list[Span]]()
    accepted = []

    def named(title: str, project_id: str) -> list[Span]:
        project = core.project(project_id)
        return [Span(title, "cut"), Span(project.label if project else "", "badge dim")]

    for selection in (Selection("history", limit=MAX_PAGE), Selection(groups=["review"], limit=MAX_PAGE)):
        for task in (await core.call(ListTasks(selection))).tasks[:: -1 if selection.shelf == "history" else 1]:
            if "land" in task.actions and (task.unlanded or not task.outcome or task.id in chosen):
                state = Span("Accepted" if task.outcome else "To review", "badge dim")
                offered[task.id] = [*named(task.title, task.project), state, *badge_spans(badges(task))]
                accepted += [task.id] if task.outcome and not (task.judgment and task.judgment.stale) else []
    for session in core.overview.sessions:
        if not (session.task or session.supervisor or session.scratch):
            offered[session.id] = [*named(session.title, session.project), Span("Session", "badge dim")]
    offered |= {id: [Span(id)] for id in chosen if id not in offered}
    LandDialog(window, offered, list(chosen or accepted), (await core.call(GetSetting("landing.method"))).value)


class LandDialog(FormDialog):
    def __init__(self, window: Window, offered: dict[str, list[Span]], chosen: list[str], method: str) -> None:
        super().__init__("Land", self._land)
        self._window = window
        self._offered, self._chosen = offered, chosen
        self._onto = ""
        self._preview: Preview | None = None
        with self.classes("wide").body("Land"):
            with Box("labelled"):
                with Box("line"):
                    Box("caption grow", "In this order")
                    self._suggest = Button("Use the radar's order", self._reorder, "link")
                self._train = Rows("Train", "cars")
                self._nobody = Box("dim", "Add work from below." if offered else "No task or session has work to land.")
            with Box("labelled") as self._more:
                Box("caption", "Not in the train")
                self._others = Rows("Not in the train", "cars")
            with Box("line fields") as fields:
                with labelled("Method"):
                    Select("method").offer(METHODS, method)
                with labelled("Onto"):
                    Field("onto", placeholder="Each one's base branch")
            self._about = Region("stack")
        on_values(fields, "input", self._retarget, throttle=0.4)
        self._changed()

    async def _land(self, values: Values) -> None:
        order = Order(self._chosen, values["onto"].strip() or None, cast(Method, values["method"]))
        await self._window.core.call(Land(order))
        self._window.go(LANDINGS)

    def _retarget(self, values: Values) -> None:
        self._onto = values["onto"].strip()
        self._changed()

    def _changed(self) -> None:
        self.button.block("Looking at the work…" if self._chosen else "Choose what to land.")
        self._draw()
        self.start_instead(self._look)

    async def _look(self) -> None:
        try:
            request = PreviewLanding(Order(self._chosen, self._onto or None))
            self._preview = await self._window.core.call(request) if self._chosen else None
        except IcodeError as error:
            self._preview = None
            self._about.show(error, failure)
            self.button.block(error.message)
        else:
            self._about.show(self._preview.checks if self._preview else None, _explain)
            self.button.block(None if self._chosen else "Choose what to land.")
        self._draw()

    def _draw(self) -> None:
        others = [id for id in self._offered if id not in self._chosen]
        self._train.show([self._car(place, id) for place, id in enumerate(self._chosen)])
        self._others.show(
            [Row(id, [self._offered[id]], None, [self._action("Add", id, len(self._chosen))]) for id in others]
        )
        self._nobody.set_visibility(not self._chosen)
        self._more.set_visibility(bool(others))
        self._suggest.set_visibility(bool(self._preview and self._preview.suggested != self._chosen))

    def _car(self, place: int, id: str) -> Row:
        routes = [[Span(route(car), "dim")] for car in (self._preview.cars if self._preview else []) if car.id == id]
        moves = [self._action("Move up", id, max(place - 1, 0), "up"), self._action("Move down", id, place + 1, "down")]
        return Row(id, [self._offered[id], *routes], None, [*moves, self._action("Leave out", id, None, "close")])

    def _action(self, label: str, id: str, place: int | None, icon: str | None = None) -> Action:
        return Action(label, f"{label}: {self._offered[id][0].text}", partial(self._put, id, place), icon=icon)

    def _put(self, id: str, place: int | None) -> None:
        self._chosen = [each for each in self._chosen if each != id]
        if place is not None:
            self._chosen.insert(place, id)
        self._changed()

    def _reorder(self) -> None:
        if self._preview and sorted(self._preview.suggested) == sorted(self._chosen):
            self._chosen = self._preview.suggested
            self._changed()


def _explain(checks: dict[str, str | None] | None) -> None:
    if checks and (commands := ", ".join(f"“{command}”" for command in checks.values() if command)):
        text = f"The branch moves only once setup and {commands} pass on the combined result."
        Box("dim", f"{text} What conflicts or fails is left out and returned. Nothing is pushed.", tag="p")
    if checks and not all(checks.values()):
        Box("banner warning", "With no check command in the project's settings, only conflicts are caught.")
