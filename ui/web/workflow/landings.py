"""The latest landing trains: their progress, what they landed and returned, and what can still be done."""

from functools import partial

from protocol.errors import IcodeError
from protocol.gates import SendBack
from protocol.landing import CancelLanding, Car, Landing, Landings, UndoLanding, WatchLandings
from protocol.pages import session_address, task_address
from protocol.tasks import CleanTask
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Button, Region, Toast, empty
from ui.web.components.phrase import Phrase
from ui.web.components.rows import Row, Rows
from ui.web.feed import Feed
from ui.web.spans import Span
from ui.web.window import Window
from ui.web.wording.general import span_of, span_since
from ui.web.workflow.land import choose_landing
from ui.words.basics import count
from ui.words.landings import STATES, car_look, outcome, route

ADVICE = "A train applies finished work in order, checks the combined result, and only then moves your branch."


class LandingList(Box):
    def __init__(self, window: Window) -> None:
        super().__init__("landings")
        self._window = window
        self._shown: dict[str, LandingBox] = {}
        with self:
            self._feed, self._list, self._nothing = Feed(window.core), Box(), Region()

    def refresh(self) -> None:
        self._feed.follow("all", partial(self._window.core.subscribe, WatchLandings(), self._take))

    def _take(self, news: Landings) -> None:
        for id in self._shown.keys() - {landing.id for landing in news.latest}:
            self._shown.pop(id).delete()
        for place, landing in enumerate(news.latest):
            if landing.id not in self._shown:
                with self._list:
                    self._shown[landing.id] = LandingBox(self._window).move(target_index=place)
            self._shown[landing.id].show(landing)
        self._nothing.show(not news.latest, self._explain)

    def _explain(self, none: bool) -> None:
        if none:
            with empty("Nothing has been landed yet", ADVICE):
                Button("Choose work to land", partial(choose_landing, self._window), "primary")


class LandingBox(Box):
    def __init__(self, window: Window) -> None:
        super().__init__(role="group")
        self._core = window.core
        with self:
            with Box("heading"):
                self._state = Phrase("strong", role="status")
                self._detail = Box("dim grow told")
                self._buttons = Region("line")
            self._cars = Rows("Cars", "needs tasks returns")

    def show(self, landing: Landing) -> None:
        look = STATES[landing.state]
        self._landing = landing
        self.set(aria_label=f"Landing {landing.id}")
        self._state.show([span_since(look, landing.created_at)])
        names = {row.project.id: row.project.label for row in self._core.overview.projects}
        self._detail.set_text(outcome(landing, names))
        self._buttons.show((landing.state, landing.scratch), lambda _: self._offer(landing))
        self._cars.show([self._row(landing, car) for car in landing.cars])

    def _offer(self, landing: Landing) -> None:
        if landing.scratch:
            Box("button", "Watch its terminal", tag="a", href=session_address(landing.scratch))
        if landing.state in ("building", "waiting"):
            Button("Cancel landing", partial(self._core.call, CancelLanding(landing.id)))
        if landing.state == "landed":
            if any(car.task for car in landing.cars if not car.returned):
                Button("Clean up", self._clean)
            Button("Undo landing", partial(self._core.call, UndoLanding(landing.id)))

    def _row(self, landing: Landing, car: Car) -> Row:
        look, (cause, _, output) = car_look(landing, car), car.returned.partition("\n")
        project, about = self._core.project(car.project), cause or route(car)
        lines = [
            Span(car.title, "strong cut"),
            Span(f"{project.label} · {about}" if project else about, "dim whole"),
            *[Span(output, "output")] * bool(output),
        ]
        back = Action("Send back", f"Send back: {car.title}", partial(self._send_back, car))
        return Row(
            car.session,
            [[span_of(look)], lines],
            task_address(car.task) if car.task else session_address(car.session),
            [back] if car.returned and car.task and landing.returned else [],
        )

    async def _send_back(self, car: Car) -> None:
        await self._core.call(SendBack(car.id, ["landing"]))
        Toast(f"“{car.title}” has gone back to its agent.")

    async def _clean(self) -> None:
        tasks, kept = {car.task: car.title for car in self._landing.cars if car.task and not car.returned}, []
        for id, title in tasks.items():
            try:
                await self._core.call(CleanTask(id))
            except IcodeError as error:
                kept.append(f"“{title}”: {error.message}")
        done = f"Removed the checkouts of {count(len(tasks) - len(kept), 'task')}. Branches are kept."
        Toast("\n".join([done, *kept]), lasting=bool(kept))
