"""From the ledger to the figures of a range of days. Pure rules."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import accumulate

from attrs import asdict

from actors.metrics.ledger import Ledger, Tally
from actors.metrics.lives import OUTCOMES, Life
from protocol.metrics import CycleTime, HarnessSpend, Metrics, Period, ProjectSpend, Range, Stuck
from protocol.projects import Project

DONE = ("accepted", "merged")
TIMED = (*DONE, "reviewed")  # how soon work was given up says nothing about how long it takes
MAX_PROJECTS = 200
MAX_HARNESSES = 50


class Periods:
    """The range in parts. Each begins at a local midnight, so a day may have 23 or 25 hours."""

    def __init__(self, wanted: Range, now: datetime, zone: tzinfo | None) -> None:
        today = now.astimezone(zone).date()
        self.days: list[tuple[date, date]] = [
            (today - timedelta(min(back + wanted.step, wanted.days) - 1), today - timedelta(back))
            for back in reversed(range(0, wanted.days, wanted.step))
        ]
        self.starts = [datetime.combine(first, time(), zone).timestamp() for first, _ in self.days]

    def of(self, at: float | None) -> int:
        """Its place, or -1 if it is before them all or never. What a wrong clock has put ahead counts as today."""
        return -1 if at is None else bisect_right(self.starts, at) - 1


def summarise(ledger: Ledger, projects: list[Project], stuck: Stuck, periods: Periods) -> Metrics:
    managed = {project.id for project in projects if project.managed}
    lives = [life for life in ledger.lives.values() if life.project in managed]
    finished: defaultdict[int, list[Life]] = defaultdict(list)
    for life in lives:
        finished[periods.of(life.finished)].append(life)
    finished.pop(-1, None)
    created = Counter(periods.of(life.created) for life in lives)
    merged = Counter(periods.of(life.merged) for life in lives)
    backlog = _backlog(lives, periods)
    by_period, by_project = _usage(ledger, periods)
    series = [
        Period(
            start=first.isoformat(),
            end=last.isoformat(),
            created=created[place],
            finished=len(finished[place]),
            done=sum(life.outcome in DONE for life in finished[place]),
            merged=merged[place],
            cycle_time=_cycle_time(finished[place]),
            backlog=backlog[place],
            usage=by_period[place].spend(),
        )
        for place, (first, last) in enumerate(periods.days)
    ]
    all_finished = [life for group in finished.values() for life in group]
    outcomes = Counter(life.outcome for life in all_finished)
    spenders = [_project_spend(each, by_project[each.id]) for each in projects if each.id in by_project]
    return Metrics(
        start=series[0].start,
        end=series[-1].end,
        created=sum(period.created for period in series),
        finished=len(all_finished),
        done=sum(period.done for period in series),
        merged=sum(period.merged for period in series),
        cycle_time=_cycle_time(all_finished),
        backlog=backlog[-1],
        usage=_total(by_period).spend(),
        days=(periods.days[-1][1] - periods.days[0][0]).days + 1,
        outcomes={outcome: outcomes[outcome] for outcome in OUTCOMES},
        series=series,
        stuck=stuck,
        by_project=sorted(spenders, key=lambda each: -each.tokens)[:MAX_PROJECTS],
        by_harness=_by_harness(by_project.values()),
    )


def _cycle_time(lives: list[Life]) -> CycleTime:
    """By nearest rank, so each percentile is the time of a real task."""
    times = sorted(
        round(max(life.finished - life.started, 0.0), 3)
        for life in lives
        if life.outcome in TIMED and life.finished and life.started
    )
    p50, p90 = (times[math.ceil(len(times) * percent / 100) - 1] if times else None for percent in (50, 90))
    return CycleTime(len(times), p50, p90)


def _backlog(lives: list[Life], periods: Periods) -> list[int]:
    changes = [0] * len(periods.days)
    for life in lives:
        for turn, at in enumerate(life.backlog):
            changes[max(periods.of(at), 0)] += -1 if turn % 2 else 1
    return list(accumulate(changes))


def _usage(ledger: Ledger, periods: Periods) -> tuple[list[Tally], dict[str, dict[str, Tally]]]:
    by_period = [Tally() for _ in periods.days]
    by_project: defaultdict[str, dict[str, Tally]] = defaultdict(dict)
    for (project, harness), quarters in ledger.usage.items():
        own: defaultdict[int, Tally] = defaultdict(Tally)
        for at, tally in quarters.items():
            if at >= periods.starts[0]:
                own[periods.of(at)].add(tally)
        for place, tally in own.items():
            by_period[place].add(tally)
        if own:
            by_project[project][harness] = _total(own.values())
    return by_period, by_project


def _project_spend(project: Project, harnesses: dict[str, Tally]) -> ProjectSpend:
    return ProjectSpend(
        **asdict(_total(harnesses.values()).spend()),
        project=project.id,
        name=project.name,
        managed=project.managed,
        harnesses=_by_harness([harnesses]),
    )


def _by_harness(of_projects: Iterable[dict[str, Tally]]) -> list[HarnessSpend]:
    totals: defaultdict[str, Tally] = defaultdict(Tally)
    for harnesses in of_projects:
        for harness, tally in harnesses.items():
            totals[harness].add(tally)
    found = [HarnessSpend(**asdict(tally.spend()), harness=harness) for harness, tally in totals.items()]
    return sorted(found, key=lambda each: (-each.tokens, each.harness))[:MAX_HARNESSES]


def _total(tallies: Iterable[Tally]) -> Tally:
    total = Tally()
    for tally in tallies:
        total.add(tally)
    return total
