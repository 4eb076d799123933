"""What the event log says about a range of days. docs/dashboard.md defines each figure."""

from datetime import datetime

from attrs import frozen

from protocol.messages import Request, Subscription

MAX_DAYS = 365
STUCK_HOURS = 24


@frozen
class Spend:
    input_tokens: int
    output_tokens: int
    cost: float | None  # US dollars; None if no cost was reported
    unpriced_tokens: int  # those of the tokens that came without a cost, so that `cost` leaves them out

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


@frozen
class CycleTime:
    tasks: int
    p50: float | None  # seconds
    p90: float | None


@frozen
class Period:
    start: str  # its first and last day, as YYYY-MM-DD
    end: str
    created: int
    finished: int
    done: int
    merged: int
    cycle_time: CycleTime
    backlog: int  # at its end
    usage: Spend


@frozen
class HarnessSpend(Spend):
    harness: str


@frozen
class ProjectSpend(Spend):
    project: str
    name: str
    managed: bool
    harnesses: list[HarnessSpend]


@frozen
class StuckTask:
    id: str
    project: str
    title: str
    stage: str
    group: str  # as in the list of tasks
    since: datetime


@frozen
class Stuck:
    after_hours: int
    count: int
    tasks: list[StuckTask]  # the 20 that have waited longest


@frozen
class Metrics(Period):
    """The whole range, and its parts."""

    days: int
    outcomes: dict[str, int]  # of the finished
    series: list[Period]  # oldest first
    stuck: Stuck  # now, whatever the range
    by_project: list[ProjectSpend]  # the most tokens first, and at most 200
    by_harness: list[HarnessSpend]


@frozen
class Range:
    days: int = 30  # today is the last
    step: int = 1  # days in each period of the series, counted back from today
    zone: str | None = None  # an IANA name, or else that of the core's machine


@frozen
class GetMetrics(Request[Metrics]):
    range: Range = Range()


@frozen
class WatchMetrics(Subscription[Metrics]):
    range: Range = Range()
