"""Tells a usage or rate limit from other failures, and reads when it resets. Agents say both only in words."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
REST_OF_MINUTE = timedelta(seconds=59)  # a time is told without its seconds, and too early is no use

_LIMIT = re.compile(
    r"(rate|usage)[ _-]?limit|hit your [\w' ’-]{0,30}limit|too many requests|(status|error|http):? 429\b"
    r"|(?<!disk )quota exceeded|insufficient.quota|your current quota",
    re.I,
)
_EPOCH = re.compile(r"limit reached\|(\d{10})\b")
# Claude Code: "resets 3pm (Europe/Berlin)", "resets Dec 30, 12:44am (…)". Codex: "at Dec 27th, 2026 12:42 AM".
_CLOCK = re.compile(
    rf"(?:resets|try again at) (?:(?P<month>{'|'.join(MONTHS)}) (?P<day>\d\d?)(?:st|nd|rd|th)?,? "
    r"(?:(?P<year>\d{4}),? )?)?(?P<hour>\d\d?)(?::(?P<minute>\d\d))? ?(?P<half>[ap])m(?: \((?P<zone>[\w/+-]{1,60})\))?",
    re.I,
)


def tells_of_limit(error: str) -> bool:
    return bool(_LIMIT.search(error))


def reset_time(error: str, said_at: datetime) -> datetime | None:
    """A time without a zone is this machine's, and one without a date is the next such."""
    if epoch := _EPOCH.search(error):
        return datetime.fromtimestamp(int(epoch[1]), UTC)
    if not (told := _CLOCK.search(" ".join(error.split()))):
        return None
    with suppress(ValueError, OverflowError, OSError, ZoneInfoNotFoundError):
        zone = ZoneInfo(told["zone"]) if told["zone"] else None
        return next((at for at in _candidates(told, said_at, zone) if at >= said_at), None)
    return None


def _candidates(told: re.Match[str], said_at: datetime, zone: tzinfo | None) -> list[datetime]:
    today = said_at.astimezone(zone).replace(tzinfo=zone, second=0, microsecond=0)
    hour = int(told["hour"]) % 12 + 12 * (told["half"].lower() == "p")
    today = today.replace(hour=hour, minute=int(told["minute"] or 0))
    days = [today, today + timedelta(days=1)]
    if told["month"]:
        month = MONTHS.index(told["month"].lower()) + 1
        year = int(told["year"] or today.year + (month < today.month))
        days = [today.replace(year=year, month=month, day=int(told["day"]))]
    return [day.astimezone(UTC) + REST_OF_MINUTE for day in days]
