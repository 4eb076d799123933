"""What each chart shows, as plain data: its series, its axes and its words. No page is needed."""

import math
from collections.abc import Callable, Sequence
from datetime import date
from typing import Literal

from attrs import frozen

from protocol.metrics import Metrics, Period
from ui.words import metrics as words

MAX_STEPS = 4
TIME_STEPS = (1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200)
DAY = 86400


@frozen
class Series:
    name: str
    look: str  # CSS classes
    values: list[float | None]  # None where there is none, or it is unknown
    texts: list[str]


@frozen
class Tick:
    at: float  # from 0 to 1
    text: str


@frozen
class Plot:
    title: str
    about: str
    kind: Literal["bars", "lines"]
    periods: list[str]
    series: list[Series]
    top: float
    levels: list[Tick]
    dates: list[Tick]
    blank: str | None  # why there is nothing to draw


@frozen
class Scale:
    step: Callable[[float], float]  # the round one that is at least so large
    label: Callable[[float], str]


def _round_up(least: float) -> float:
    power: float = 10 ** math.floor(math.log10(least))
    return next(each * power for each in (1, 2, 5, 10) if each * power >= least)


def _round_time(least: float) -> float:
    return next((step for step in TIME_STEPS if step >= least), DAY * _round_up(max(least / DAY, 1)))


COUNTS = Scale(lambda least: _round_up(max(least, 1)), words.brief)
TIMES = Scale(_round_time, words.duration)
DOLLARS = Scale(lambda least: _round_up(max(least, 0.01)), lambda at: f"${at:.2f}" if at % 1 else f"${words.brief(at)}")


def plots(metrics: Metrics) -> list[Plot]:
    periods = metrics.series
    each = "day" if len(periods) == metrics.days else "week"

    def counted(name: str, look: str, value: Callable[[Period], int]) -> Series:
        return Series(name, look, [value(p) for p in periods], [f"{value(p):,}" for p in periods])

    def timed(name: str, look: str, value: Callable[[Period], float | None]) -> Series:
        return Series(name, look, [value(p) for p in periods], [words.duration(value(p)) for p in periods])

    def plot(title: str, about: str, kind: Literal["bars", "lines"], scale: Scale, blank: str, *series: Series) -> Plot:
        most = max((value for one in series for value in one.values if value is not None), default=None)
        step = scale.step((most or 1) / MAX_STEPS)
        steps = max(math.ceil((most or 0) / step), 1)
        levels = [Tick(level / steps, scale.label(round(level * step, 2))) for level in range(steps + 1)]
        drawn = bool(most) or (scale is not COUNTS and most is not None)
        names = [_name(period) for period in periods]
        return Plot(
            title, about, kind, names, list(series), steps * step, levels, _dates(periods), None if drawn else blank
        )

    costs = [words.cost(period.usage) for period in periods]
    known = [None if text == "unknown" else period.usage.cost for period, text in zip(periods, costs, strict=True)]
    return [
        plot(
            "Created and finished",
            f"Per {each}. A reopened task counts once",
            "bars",
            COUNTS,
            "No task was created or finished.",
            counted("Created", "hollow", lambda p: p.created),
            counted("Finished", "first", lambda p: p.finished),
        ),
        plot(
            "Cycle time",
            "From queued to accepted, merged or reviewed",
            "lines",
            TIMES,
            "No task was accepted, merged or reviewed.",
            timed("p90", "hollow", lambda p: p.cycle_time.p90),
            timed("p50", "first", lambda p: p.cycle_time.p50),
        ),
        plot(
            "Backlog size",
            f"At the end of each {each}, without proposals",
            "lines",
            COUNTS,
            "The backlog was empty.",
            counted("Backlog", "first", lambda p: p.backlog),
        ),
        plot(
            "Done against merged",
            f"Per {each}. Done is accepted or merged",
            "bars",
            COUNTS,
            "No task was accepted or merged.",
            counted("Done", "hollow", lambda p: p.done),
            counted("Merged", "second", lambda p: p.merged),
        ),
        plot(
            "Tokens",
            f"Per {each}, as reported. Input includes cached",
            "bars",
            COUNTS,
            words.NO_USAGE,
            counted("Input", "hollow", lambda p: p.usage.input_tokens),
            counted("Output", "first", lambda p: p.usage.output_tokens),
        ),
        plot(
            "Cost",
            f"US dollars per {each}" + (". “?” is unknown" if "unknown" in costs else ", as reported"),
            "bars",
            DOLLARS,
            "The cost is unknown: no harness has reported one." if metrics.usage.tokens else words.NO_USAGE,
            Series("Cost", "first", known, costs),
        ),
    ]


def day(text: str) -> str:
    found = date.fromisoformat(text)
    return f"{found.day} {found:%b}"


def _name(period: Period) -> str:
    first, last = date.fromisoformat(period.start), date.fromisoformat(period.end)
    begins = f"{first:%a} " if first == last else f"{day(period.start)} – "
    return f"{begins}{day(period.end)} {last.year}"


def _dates(periods: Sequence[Period]) -> list[Tick]:
    """Five at most, and today among them."""
    places = range(len(periods) - 1, -1, -math.ceil(len(periods) / 5))
    return [Tick((place + 0.5) / len(periods), day(periods[place].end)) for place in reversed(places)]
