"""The queue of attempts, and what holds it up."""

from datetime import datetime

from attrs import Factory, frozen

from protocol.messages import Request
from protocol.tasks import Task


@frozen
class Limit:
    """A harness has hit a usage or rate limit, so its attempts are not dispatched."""

    harness: str
    project: str  # of the task that met it last
    task: str
    message: str
    since: datetime
    resets_at: datetime | None = None
    resuming_at: datetime | None = None  # its tasks are being resumed one by one, the next at this time


@frozen
class Queue:
    slots: int = 0
    held: int = 0  # over `slots` after a typed prompt, or a lowered setting
    paused: bool = False
    limits: list[Limit] = Factory(list)
    counts: dict[str, int] = Factory(dict)  # of the tasks that are not archived, by group


@frozen
class ShowQueue(Request[Queue]):
    pass


@frozen
class PauseQueue(Request[Queue]):
    """Attempts that are under way go on."""


@frozen
class ResumeQueue(Request[Queue]):
    harness: str | None = None  # instead of the pause, lift this harness's limit


@frozen
class MoveTask(Request[Task]):
    task: str
    place: int = 1  # in the whole queue, where 1 is the front. A place past its end is the back
    before: str | None = None  # instead, just ahead of this queued task
