"""When schedules run, under any clock."""

from datetime import UTC, datetime, timedelta
from itertools import islice, takewhile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from actors.schedules import table
from actors.schedules.cadence import timing
from actors.schedules.table import ScheduleRecord
from actors.tasks import moves
from protocol.errors import IcodeError
from protocol.schedules import Cadence
from protocol.tasks import NewTask
from tests.support.database import backlog_task, database

NEW_YORK = "America/New_York"


def utc(text):
    return datetime.fromisoformat(f"{text}Z")


class Clocked:
    def __init__(self, cadence, now, zone=NEW_YORK, overlap="queue"):
        self.db = database()
        table.save(
            self.db, ScheduleRecord("sch_1", NewTask("one", "Do"), timing(cadence, zone, now), overlap, now, now)
        )

    def look(self, now):
        """As the scheduler does."""
        record = table.find(self.db, "sch_1")
        if (due := table.next_look(record, now)) and due <= now:
            for _ in range(2):  # the second is a core that has seen the same
                table.keep_time(self.db, record, moves.start(backlog_task(origin="schedule", source="sch_1"), now), now)

    @property
    def runs(self):
        return table.runs(self.db, "sch_1", 10_000)[::-1]


@pytest.mark.parametrize(
    ("cadence", "now", "expected"),
    [
        (Cadence("daily", "1:30"), "2026-10-31 12:00", ["2026-11-01 05:30", "2026-11-02 06:30"]),
        (Cadence("daily", "01:30"), "2026-11-01 06:10", ["2026-11-02 06:30", "2026-11-03 06:30"]),
        (Cadence("daily", "02:30"), "2027-03-13 12:00", ["2027-03-14 07:30", "2027-03-15 06:30"]),
        (Cadence("weekdays", "23:00"), "2027-01-02 03:00", ["2027-01-02 04:00", "2027-01-05 04:00"]),
        (Cadence("weekly", "09:00", "Sun"), "2027-03-07 13:59", ["2027-03-07 14:00", "2027-03-14 13:00"]),
        (Cadence("every", hours=1.5), "2026-11-01 05:00", ["2026-11-01 06:30", "2026-11-01 08:00"]),
        (Cadence("once", "2027-07-01 9:00"), "2027-01-01 00:00", ["2027-07-01 13:00"]),
        (Cadence("once", "2027-07-01T09:00+02:00"), "2027-01-01 00:00", ["2027-07-01 07:00"]),
        (Cadence("once", "08:00"), "2027-01-01 14:00", ["2027-01-02 13:00"]),
    ],
)
def test_occurrences_in_new_york(cadence, now, expected):
    assert list(islice(timing(cadence, NEW_YORK, utc(now)).after(utc(now)), 2)) == list(map(utc, expected))


@pytest.mark.parametrize(
    ("cadence", "zone", "cause"),
    [
        (Cadence("daily", "24:00"), "UTC", "no time of day"),
        (Cadence("daily"), "UTC", "no time of day"),
        (Cadence("weekly", "09:00", "t"), "UTC", "no day"),
        (Cadence("once", "2020-01-01 09:00"), "UTC", "in the past"),
        (Cadence("once", "0001-01-01 00:00"), "Asia/Tokyo", "in the past"),
        (Cadence("once", "9999-12-31 23:59"), NEW_YORK, "no date"),
        (Cadence("once", "2030-01-01"), "UTC", "no date and time"),
        (Cadence("once", "tomorrow"), "UTC", "no date"),
        *((Cadence("every", hours=hours), "UTC", "a minute") for hours in (0, -1, 1e99, float("nan"), None)),
        (Cadence("daily", "09:00"), "berlin", "Did you mean Europe/Berlin"),
        (Cadence("daily", "09:00"), "../../etc/passwd", "no time zone"),
    ],
)
def test_what_is_no_time_is_refused_with_the_cause(cadence, zone, cause):
    with pytest.raises(IcodeError, match=cause):
        timing(cadence, zone, utc("2027-01-01 00:00"))


def test_the_repeated_hour_has_one_run():
    start = utc("2026-11-01 04:00")
    schedule = Clocked(Cadence("daily", "01:30"), start)
    for minute in range(240):
        schedule.look(start + timedelta(minutes=minute))
    assert [(run.due, run.trigger) for run in schedule.runs] == [(utc("2026-11-01 05:30"), "clock")]


def test_lag_is_on_time_and_a_long_sleep_has_one_catch_up():
    schedule = Clocked(Cadence("daily", "09:00"), utc("2027-01-01 00:00"), "UTC")
    for now in ("2027-01-01 09:01:30", "2027-01-04 15:00", "2027-01-04 15:01", "2031-06-01 10:00"):
        schedule.look(utc(now))
    assert [(run.due, run.trigger) for run in schedule.runs] == [
        (utc("2027-01-01 09:00"), "clock"),
        (utc("2027-01-04 09:00"), "catch_up"),
        (utc("2031-06-01 09:00"), "catch_up"),
    ]


def test_a_clock_that_was_years_ahead_does_not_silence_it():
    schedule = Clocked(Cadence("every", hours=1), utc("2035-01-01 00:00"))
    for now in ("2027-01-01 00:30", "2027-01-01 01:00"):
        schedule.look(utc(now))
    assert [run.due for run in schedule.runs] == [utc("2027-01-01 01:00")]


@given(
    st.sampled_from([Cadence("daily", "02:30"), Cadence("weekdays", "00:00"), Cadence("every", hours=7)]),
    st.sampled_from([NEW_YORK, "Australia/Lord_Howe", "America/Santiago", "UTC"]),
    st.datetimes(datetime(2026, 1, 1), datetime(2028, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
    st.lists(st.integers(-3000, 6000), max_size=40),
)
def test_whatever_the_clock_does_no_occurrence_runs_twice_and_the_latest_is_never_missed(cadence, zone, now, jumps):
    schedule = Clocked(cadence, now, zone)
    when = table.find(schedule.db, "sch_1").timing
    for minutes in jumps:
        before, count, now = now, len(schedule.runs), now + timedelta(minutes=minutes)
        schedule.look(now)
        passed = list(takewhile(now.__ge__, when.after(before)))
        dues = [run.due for run in schedule.runs]
        assert len(dues) == len(set(dues)) <= count + 1
        assert set(passed[-1:]) <= set(dues)
        assert all(due <= now for due in dues[count:])
    assert schedule.db.execute("SELECT count(*) FROM tasks").get == len(schedule.runs)
