"""A new schedule, or changes to one. It shows the next runs as the times are typed."""

from contextlib import suppress
from datetime import datetime
from functools import partial

from protocol.errors import IcodeError
from protocol.messages import converter, to_json
from protocol.schedules import DAYS, Cadence, EditSchedule, NewSchedule, PreviewCadence, Schedule, ShowSchedule
from protocol.settings import GetSetting
from ui.web.components.basics import Box
from ui.web.components.forms import Field, Select, Values, filled_in, labelled, on_values
from ui.web.core_link import CoreLink
from ui.web.dialogs.project_choice import ProjectChoice
from ui.web.dialogs.task_forms import AgentForm
from ui.web.window import Window
from ui.words.schedules import OVERLAPS, moment

DRAFT = "scheduled"
REPEATS = {"daily": "Daily", "weekdays": "Weekdays", "weekly": "Weekly", "every": "Every N hours", "once": "Once"}
FIELDS = {"once": ("moment",), "weekly": ("day", "clock"), "every": ("hours",)}  # the others have only the clock
USUAL = {"repeat": "daily", "day": DAYS[0], "clock": "09:00", "hours": "6", "moment": "", "zone": ""}


async def new_schedule(window: Window) -> None:
    core = window.core

    async def create(values: Values) -> None:
        given = filled_in(values, "zone", "harness", "model", "base")
        cadence = _cadence(values)
        request = {**values, **given, "cadence": to_json(cadence)}
        await core.call(converter.structure(request, NewSchedule))
        window.browser.spend_draft(DRAFT, values["instruction"])

    dialog = AgentForm("New schedule", create, (await core.call(GetSetting("tasks.harness"))).value)
    with dialog.body("Add schedule"):
        where = ProjectChoice(core, window.project or core.overview.projects[0].project.id)
        with labelled("Instruction"):
            Field("instruction", lines=3, draft=DRAFT, autofocus=True, required=True)
        When(core, USUAL, "queue")
        dialog.harness_field(core, where)
        with where.options("Base and model"):
            dialog.model_field()


async def edit_schedule(core: CoreLink, schedule_id: str) -> None:
    schedule = (await core.call(ShowSchedule(schedule_id, 0))).schedule  # a list has only the start of the instruction
    first = _as_typed(schedule)

    async def save(values: Values) -> None:
        retimed = (_cadence(values), values["zone"]) != (_cadence(first), first["zone"])
        changes = {
            "title": None if values["title"] == schedule.title else values["title"],
            "cadence": to_json(_cadence(values)) if retimed else None,
            "model": values.get("model", "").strip(),
        }
        await core.call(converter.structure({**values, **changes, "schedule": schedule.id}, EditSchedule))

    dialog = AgentForm("Edit schedule", save, schedule.harness, schedule.model)
    with dialog.body("Save"):
        with labelled("Title"):
            Field("title", initial=schedule.title, required=True)
        with labelled("Instruction"):
            Field("instruction", lines=3, initial=schedule.instruction, required=True)
        When(core, first, schedule.overlap)
        dialog.harness_field(core, schedule.project)
        dialog.base_and_model_fields(schedule.base)


class When(Box):
    def __init__(self, core: CoreLink, first: Values, overlap: str) -> None:
        super().__init__("when")
        self._core = core
        self._parts: dict[str, Box] = {}
        with self:
            with Box("line fields"):
                with labelled("Repeat"):
                    Select("repeat").offer(REPEATS, first["repeat"])
                with labelled("Day") as self._parts["day"]:
                    Select("day").offer({day: day.capitalize() for day in DAYS}, first["day"])
                with labelled("Time") as self._parts["clock"]:
                    Field("clock", initial=first["clock"], placeholder="HH:MM")
                with labelled("Hours") as self._parts["hours"]:
                    Field("hours", initial=first["hours"], inputmode="decimal")
                with labelled("Date and time") as self._parts["moment"]:
                    Field("moment", initial=first["moment"], placeholder="YYYY-MM-DD HH:MM")
                with labelled("Time zone"):
                    self._zone = Field("zone", initial=first["zone"])
            self._preview = Box("dim small", role="status", aria_label="Next runs")
        with labelled("Overlap"):
            Select("overlap").offer(OVERLAPS, overlap)
        on_values(self, "input", self._change, throttle=0.15)
        self._change(first)

    def _change(self, values: Values) -> None:
        for name, part in self._parts.items():
            part.set_visibility(name in FIELDS.get(values["repeat"], ("clock",)))
        self.start_instead(partial(self._look_ahead, values))

    async def _look_ahead(self, values: Values) -> None:
        try:
            preview = await self._core.call(PreviewCadence(_cadence(values), values["zone"].strip() or None))
        except IcodeError as error:
            self._preview.set_text(str(error))
        else:
            self._zone.set(placeholder=preview.zone)
            self._preview.set_text("Next: " + " · ".join(map(moment, preview.next_runs[:3])))


def _cadence(values: Values) -> Cadence:
    hours = None
    with suppress(ValueError):  # the core says what is wrong with none
        hours = float(values["hours"].replace(",", "."))
    repeat = values["repeat"]
    fields = {"repeat": repeat, "at": values["moment" if repeat == "once" else "clock"], "day": values["day"]}
    return converter.structure(fields | {"hours": hours}, Cadence)


def _as_typed(schedule: Schedule) -> Values:
    cadence = schedule.cadence
    own = {
        "repeat": cadence.repeat,
        "zone": schedule.zone,
        "day": cadence.day,
        "hours": cadence.hours and f"{cadence.hours:g}",
    }
    if cadence.repeat == "once":
        own["moment"] = f"{datetime.fromisoformat(cadence.at or ''):%Y-%m-%d %H:%M}"
    else:
        own["clock"] = cadence.at
    return USUAL | {name: str(value) for name, value in own.items() if value}
