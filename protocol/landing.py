"""The landing train. A `landing` argument is an id or a unique start of one; by default the latest."""

from datetime import datetime
from typing import Literal

from attrs import Factory, frozen

from protocol.checkout_landing import Earlier
from protocol.forge import Method
from protocol.messages import Request, Subscription

MAX_CARS = 50

State = Literal["building", "moving", "waiting", "landed", "failed", "cancelled", "undoing", "undone"]
UNDER_WAY = ("building", "moving", "waiting", "undoing")


@frozen
class Car:
    """One checkout's work."""

    id: str  # its task, or else its session
    session: str
    task: str | None
    project: str
    title: str
    branch: str
    onto: str  # a local branch
    uncommitted: int  # files, which are committed first
    commit: str = ""
    returned: str = ""  # why it was left out
    conflicts: bool = False
    retry: bool = False  # that was found by a trial, and may not hold on a newer tip
    earlier: Earlier | None = None


@frozen
class Move:
    """Of one branch."""

    project: str
    branch: str
    before: str
    after: str
    checked: bool  # the project has a check


@frozen
class Returned:
    task: str | None
    session: str
    reason: str


@frozen
class Landing:
    id: str
    method: Method
    cars: list[Car]
    created_at: datetime
    state: State = "building"
    detail: str = ""  # what it is doing, what it waits for, or why it failed
    scratch: str | None = None  # the session in which setup and check run
    moves: list[Move] = Factory(list)
    landed: list[str] = Factory(list)  # ids of cars
    returned: list[Returned] = Factory(list)

    def move_with(self, car: Car) -> Move | None:
        """The one that has landed it."""
        moves = (each for each in self.moves if (each.project, each.branch) == (car.project, car.onto))
        return next(moves, None) if self.state == "landed" and not car.returned else None


@frozen
class Order:
    work: list[str]  # tasks or direct sessions, in order
    onto: str | None = None
    method: Method | None = None  # by default the `landing.method` setting


@frozen
class Preview:
    cars: list[Car]
    method: Method
    checks: dict[str, str | None]  # each project's command
    suggested: list[str]  # the cars' ids, those that conflict least first


@frozen
class PreviewLanding(Request[Preview]):
    """Refuses what Land would, as with PULL_REQUEST_OPEN, GATE_NOT_PASSED, TREE_CHANGED or NO_BASE_BRANCH."""

    order: Order


@frozen
class Land(Request[Landing]):
    """Answers once the train has set out."""

    order: Order


@frozen
class WatchLanding(Subscription[Landing]):
    landing: str | None = None


@frozen
class Landings:
    latest: list[Landing]  # the newest first


@frozen
class ListLandings(Request[list[Landing]]):
    pass


@frozen
class WatchLandings(Subscription[Landings]):
    pass


@frozen
class CancelLanding(Request[Landing]):
    landing: str | None = None


@frozen
class UndoLanding(Request[Landing]):
    """Gives BUILT_UPON, BRANCH_BUSY or NO_CHECKOUT."""

    landing: str | None = None
