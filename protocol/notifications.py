"""What the person has been told."""

from datetime import datetime

from attrs import frozen

from protocol.messages import Request, Subscription

MAX_NOTIFICATIONS = 200


@frozen
class Notification:
    id: int
    kind: str  # that of a need, "done" for a direct agent's turn, or "schedule" for a run that made no task
    project: str
    session: str | None
    task: str | None
    title: str
    text: str
    address: str  # of its item in the control room
    at: datetime
    read: bool  # also once its cause is dealt with
    sender: str | None = None  # Mira's name, for news of a task


@frozen
class Notifications:
    entries: list[Notification]  # the newest MAX_NOTIFICATIONS, the newest first
    problem: str | None = None  # why the desktop did not show the last one


@frozen
class ListNotifications(Request[Notifications]):
    pass


@frozen
class WatchNotifications(Subscription[Notifications]):
    pass


@frozen
class MarkRead(Request[None]):
    ids: list[int]


@frozen
class Held:
    pass


@frozen
class HoldFocus(Subscription[Held]):
    """A window has the focus for as long as this lasts. So one that crashes cannot keep the desktop silent."""
