"""Pull requests that wait for the person."""

from datetime import datetime
from typing import Literal

from attrs import frozen

from protocol.forge import PullRequest
from protocol.messages import Request, Subscription
from protocol.tasks import Task


@frozen
class Item:
    kind: Literal["direct", "team", "mine"]  # how it asks for a review, or else it is the person's and has no task
    project: str
    pull: PullRequest  # without its single checks
    task: str | None


@frozen
class Source:
    """How fresh the news of one repository is."""

    project: str
    repository: str
    read_at: datetime | None
    problem: str = ""  # why the last try failed


@frozen
class Inbox:
    items: list[Item]  # in the order of their kinds, and then the longest wait first
    sources: list[Source]
    problem: str = ""  # why there are none


@frozen
class ReadInbox(Request[Inbox]):
    """It asks GitHub first."""


@frozen
class WatchInbox(Subscription[Inbox]):
    pass


@frozen
class ClosePull(Request[PullRequest]):
    project: str
    number: int


@frozen
class ReviewPull(Request[Task]):
    """The task that reviews it, made if need be. One for a fork's code is only a proposal."""

    project: str
    number: int
