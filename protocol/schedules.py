"""Schedules, which make ordinary tasks. A `schedule` argument is an id or a unique start of one."""

from datetime import datetime
from typing import Literal

from attrs import frozen

from protocol.messages import Request, Subscription
from protocol.tasks import Task

Repeat = Literal["once", "daily", "weekdays", "weekly", "every"]
Overlap = Literal["queue", "skip"]  # of a run that is due while an earlier one is queued or under way

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MAX_RUNS = 200


@frozen
class Cadence:
    repeat: Repeat
    at: str | None = None  # HH:MM. For "once" it may begin with a date and end with an offset, and is stored with both
    day: str | None = None  # for "weekly"
    hours: float | None = None  # for "every"


@frozen
class Run:
    due: datetime
    at: datetime
    trigger: Literal["clock", "catch_up", "person"]
    result: Literal["queued", "skipped", "failed"]
    task: str | None
    note: str  # why it made no task


@frozen
class Schedule:
    id: str
    project: str
    title: str
    instruction: str  # cut short in a list
    harness: str
    model: str | None
    base: str | None
    cadence: Cadence
    zone: str
    overlap: Overlap
    paused: bool
    next_run: datetime | None  # None while it is paused, and after its only run
    next_runs: list[datetime]  # in its zone
    last_run: Run | None
    created_at: datetime


@frozen
class NewSchedule(Request[Schedule]):
    project: str
    instruction: str
    cadence: Cadence
    zone: str | None = None  # an IANA name; by default that of the core's machine
    overlap: Overlap = "queue"
    title: str | None = None
    harness: str | None = None
    model: str | None = None
    base: str | None = None


@frozen
class EditSchedule(Request[Schedule]):
    """None leaves a field as it is, and an empty model or base is the default. Tasks that it has made stay."""

    schedule: str
    instruction: str | None = None
    cadence: Cadence | None = None
    zone: str | None = None
    overlap: Overlap | None = None
    title: str | None = None
    harness: str | None = None
    model: str | None = None
    base: str | None = None


@frozen
class Preview:
    zone: str
    next_runs: list[datetime]


@frozen
class PreviewCadence(Request[Preview]):
    cadence: Cadence
    zone: str | None = None


@frozen
class ListSchedules(Request[list[Schedule]]):
    """Oldest first."""

    project: str | None = None


@frozen
class Schedules:
    schedules: list[Schedule]


@frozen
class WatchSchedules(Subscription[Schedules]):
    pass


@frozen
class ScheduleDetail:
    schedule: Schedule
    runs: list[Run]  # the newest first
    tasks: list[Task]  # that those have made


@frozen
class ShowSchedule(Request[ScheduleDetail]):
    schedule: str
    runs: int = 20  # at most MAX_RUNS


@frozen
class WatchSchedule(Subscription[ScheduleDetail]):
    schedule: str
    runs: int = 20


@frozen
class RunSchedule(Request[Schedule]):
    """Now, paused or not, and by its rule for overlap. Its `last_run` says what came of it."""

    schedule: str


@frozen
class PauseSchedule(Request[Schedule]):
    schedule: str


@frozen
class ResumeSchedule(Request[Schedule]):
    """What fell due meanwhile is not caught up."""

    schedule: str


@frozen
class RemoveSchedule(Request[Schedule]):
    """Its tasks stay."""

    schedule: str


@frozen
class RestoreSchedule(Request[Schedule]):
    schedule: str
