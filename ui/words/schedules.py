"""A schedule in words, the same in the control room and on the command line."""

from datetime import datetime

from protocol.schedules import Run, Schedule
from protocol.tasks import Task
from ui.words.basics import Look
from ui.words.sessions import NEEDS
from ui.words.tasks import task_look

OVERLAPS = {"queue": "Queue behind a run that has not ended", "skip": "Skip while a run has not ended"}
TRIGGERS = {"clock": "On time", "catch_up": "Catch-up", "person": "By hand"}


def moment(at: datetime) -> str:
    """By its own offset, which for a schedule's next runs is that of its zone."""
    return f"{at:%a} {at.day} {at:%b %Y, %H:%M}"


def cadence_words(schedule: Schedule) -> str:
    cadence = schedule.cadence
    match cadence.repeat:
        case "every":
            return "Every hour" if cadence.hours == 1 else f"Every {cadence.hours:g} hours"
        case "once":
            when = f"Once, {moment(datetime.fromisoformat(cadence.at or ''))}"
        case "weekly":
            when = f"{(cadence.day or '').capitalize()}s at {cadence.at}"
        case repeat:
            when = f"{repeat.capitalize()} at {cadence.at}"
    return f"{when} · {schedule.zone}"


def next_words(schedule: Schedule) -> str:
    return "Paused" if schedule.paused else moment(schedule.next_run) if schedule.next_run else "No more runs"


def run_look(run: Run, task: Task | None) -> Look:
    if task:
        return task_look(task)
    return NEEDS["failed"] if run.result == "failed" else Look("–", "Skipped", "dim")
