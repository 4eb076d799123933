"""When a schedule is due. Pure rules.

A time of day that the clocks skip happens as much later as they jump. One that they repeat happens the first time.
"""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from difflib import get_close_matches
from functools import cache
from itertools import count, takewhile
from zoneinfo import ZoneInfo, available_timezones

from attrs import frozen

from actors.settings.rules import CLOCK
from protocol.errors import IcodeError
from protocol.schedules import DAYS, Cadence

SHORTEST, LONGEST = timedelta(minutes=1), timedelta(days=366)
LAST_YEAR = 2200


@frozen
class Timing:
    cadence: Cadence
    zone: str
    start: datetime  # from which "every" counts

    def after(self, moment: datetime) -> Iterator[datetime]:
        """Its occurrences, in UTC."""
        cadence, zone = self.cadence, ZoneInfo(self.zone)
        if cadence.repeat == "once":
            found: Iterator[datetime] = iter([datetime.fromisoformat(cadence.at or "")])
        elif cadence.repeat == "every":
            numbers = count((moment - self.start) // self._period)  # below 0 once the clock is set back
            found = (self.start + number * self._period for number in numbers if number)
        else:
            eve, clock = moment.astimezone(zone).date() - timedelta(days=1), time.fromisoformat(cadence.at or "")
            days = (eve + timedelta(days=number) for number in count())
            found = (datetime.combine(day, clock, zone) for day in days if self._falls_on(DAYS[day.weekday()]))
        return (at for at in (each.astimezone(UTC) for each in found) if at > moment)

    def latest(self, since: datetime, now: datetime) -> datetime | None:
        """Of the occurrences in between. However long the sleep, the earlier ones are not looked at."""
        if self.cadence.repeat != "once":
            since = max(since, now - (2 * self._period if self.cadence.repeat == "every" else timedelta(days=15)))
        return max(takewhile(lambda at: at <= now, self.after(since)), default=None)

    @property
    def as_typed(self) -> Cadence:
        """Without the offset of a single run, so that in another zone it keeps its time of day."""
        if self.cadence.repeat != "once":
            return self.cadence
        return Cadence("once", datetime.fromisoformat(self.cadence.at or "").replace(tzinfo=None).isoformat())

    @property
    def _period(self) -> timedelta:
        return timedelta(seconds=round((self.cadence.hours or 0) * 3600))

    def _falls_on(self, day: str) -> bool:
        return day in {"weekdays": DAYS[:5], "weekly": (self.cadence.day,)}.get(self.cadence.repeat, DAYS)


def timing(typed: Cadence, zone: str, now: datetime) -> Timing:
    """From what a person has typed."""
    zone = _zone(zone)
    match typed.repeat:
        case "once":
            cadence = Cadence("once", _moment((typed.at or "").strip(), zone, now).isoformat())
        case "every":
            if not SHORTEST.total_seconds() - 1 <= (typed.hours or 0) * 3600 <= LONGEST.total_seconds():
                raise IcodeError("BAD_VALUE", "The hours between runs come to at least a minute and at most a year.")
            cadence = Cadence("every", hours=typed.hours)
        case repeat:
            cadence = Cadence(repeat, _clock(typed.at or ""), _day(typed.day or "") if repeat == "weekly" else None)
    return Timing(cadence, zone, now.replace(microsecond=0))


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


def _zone(text: str) -> str:
    names = _zones()
    if found := names.get(wanted := text[:100].strip().lower().replace(" ", "_")):
        return found
    near = [name for name in sorted(names) if name.endswith(f"/{wanted}")] or get_close_matches(wanted, names, 1, 0.8)
    remedy = f"Did you mean {names[near[0]]}?" if near else "Name one such as Europe/Berlin or UTC."
    raise IcodeError("BAD_VALUE", f"There is no time zone {text[:100]!r}.", remedy)


def _clock(text: str) -> str:
    if not (found := CLOCK.fullmatch(text.strip())):
        raise IcodeError("BAD_VALUE", f"{text[:100]!r} is no time of day.", "Write it as HH:MM, from 00:00 to 23:59.")
    return f"{found[1]:0>2}:{found[2]}"


def _day(text: str) -> str:
    found = [day for day in DAYS if day.startswith(text.strip().lower())]
    if len(found) != 1:
        raise IcodeError("BAD_VALUE", f"{text[:100]!r} is no day of the week.", "Write one such as monday or mon.")
    return found[0]


def _moment(text: str, zone: str, now: datetime) -> datetime:
    """A time of day alone is the next such."""
    if CLOCK.fullmatch(text):
        return next(Timing(Cadence("daily", _clock(text)), zone, now).after(now)).astimezone(ZoneInfo(zone))
    try:
        moment = datetime.fromisoformat(re.sub(r"(?<=[ T])(?=\d:)", "0", text))
    except ValueError:
        moment = None
    if moment is None or ":" not in text or moment.year > LAST_YEAR:
        raise IcodeError("BAD_VALUE", f"{text[:100]!r} is no date and time.", "Write it as YYYY-MM-DD HH:MM, or HH:MM.")
    moment = moment if moment.tzinfo else moment.replace(tzinfo=ZoneInfo(zone))
    if moment <= now:
        raise IcodeError(
            "BAD_VALUE", f"{moment:%Y-%m-%d %H:%M %Z} is in the past.", "Check the date and the time zone."
        )
    return moment.astimezone(UTC).astimezone(ZoneInfo(zone))
