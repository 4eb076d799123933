"""The state of the whole workbench, and the log of what happened."""

from collections.abc import Callable, Hashable
from datetime import datetime
from operator import attrgetter
from typing import Any, TypeVar

from attrs import Factory, evolve, frozen

from protocol.messages import Request, Subscription
from protocol.needs import Need
from protocol.projects import Project
from protocol.queue import Queue
from protocol.radar import BlindSpot, Entry
from protocol.sessions import Session
from protocol.targets import TargetInfo

T = TypeVar("T")


@frozen
class ProjectSummary:
    """A row of the home page. Its counts are of live sessions, and add up to `live`."""

    project: Project
    live: int
    working: int
    waiting: int
    done: int
    failed: int
    quiet: int  # idle, or of unknown activity
    unavailable: int  # besides the live ones
    unread: int
    needs: int
    tasks: int = 0  # open ones


@frozen
class HungHost:
    problem: str
    cost: str  # of RestartHost
    target: str = "local"


@frozen
class Overview:
    projects: list[ProjectSummary]  # pinned first, then by last activity
    sessions: list[Session]  # oldest first, without removed ones and those that tasks are done with
    needs: list[Need]
    warnings: list[str]  # a host that cannot start, a fault in the settings file
    hung_host: HungHost | None = None
    queue: Queue = Factory(Queue)
    more_needs: int = 0  # past MAX_NEEDS
    conflicts: list[Entry] = Factory(list)  # the radar's, each with its first few files
    blind_spots: list[BlindSpot] = Factory(list)
    cut_off: list[TargetInfo] = Factory(list)  # the targets that hold a project and are not connected


@frozen
class GetOverview(Request[Overview]):
    pass


@frozen
class OverviewChange:
    """The next overview, without the sessions and needs that the last one had as they are: those are most of it."""

    rest: Overview
    sessions: list[int]  # each is a place in the last overview's sessions followed by those of `rest`
    needs: list[int]  # the same

    @classmethod
    def between(cls, last: Overview, now: Overview) -> "OverviewChange":
        sessions, session_places = _what_is_new(last.sessions, now.sessions, attrgetter("id"))
        needs, need_places = _what_is_new(last.needs, now.needs, attrgetter("session", "task", "kind"))
        return cls(evolve(now, sessions=sessions, needs=needs), session_places, need_places)

    def applied_to(self, last: Overview) -> Overview:
        sessions, needs = last.sessions + self.rest.sessions, last.needs + self.rest.needs
        return evolve(
            self.rest, sessions=[sessions[at] for at in self.sessions], needs=[needs[at] for at in self.needs]
        )


def _what_is_new(last: list[T], now: list[T], key: Callable[[T], Hashable]) -> tuple[list[T], list[int]]:
    known, new, places = {key(item): place for place, item in enumerate(last)}, list[T](), []
    for item in now:
        place = known.get(key(item))
        if place is None or not (last[place] is item or last[place] == item):
            place = len(last) + len(new)
            new.append(item)
        places.append(place)
    return new, places


@frozen
class WatchOverview(Subscription[OverviewChange]):
    """What leads from an empty overview to the present one, and then each change. A slow reader gets fewer."""


@frozen
class Event:
    id: int
    at: datetime
    kind: str
    project: str | None
    session: str | None
    details: dict[str, Any]
    task: str | None = None


@frozen
class ListEvents(Request[list[Event]]):
    """The newest `limit`, oldest first."""

    limit: int = 100


@frozen
class FollowEvents(Subscription[Event]):
    after: int


@frozen
class ReadTaskLog(Request[list[Event]]):
    """The newest `limit` events of a task and its sessions, oldest first."""

    task: str
    limit: int = 200
