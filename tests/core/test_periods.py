from datetime import date, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dasarian.core import periods
from dasarian.core.errors import InputError
from dasarian.core.steps import Step

moments = st.datetimes(datetime(1700, 1, 1), datetime(2200, 12, 1)).map(lambda each: each.replace(microsecond=0))


@given(moments, st.sampled_from(Step))
def test_a_moment_lies_in_its_period(moment, step):
    period = periods.period_of(step, moment)
    first, following = periods.starts_of(step, [period, period + 1])
    assert first <= np.datetime64(moment) < following
    assert periods.parse_period(step, periods.label(step, period)) == period


@given(moments)
def test_dasarians_follow_the_calendar(moment):
    day = 1 if moment.day <= 10 else 11 if moment.day <= 20 else 21
    period = periods.period_of(Step.DASARIAN, moment)
    assert periods.label(Step.DASARIAN, period) == date(moment.year, moment.month, day).isoformat()
    assert period % 36 == 3 * (moment.month - 1) + day // 10
    after = date.fromisoformat(periods.last_day(Step.DASARIAN, period)) + timedelta(days=1)
    assert after.day == {1: 11, 11: 21, 21: 1}[day]


def test_february_ends_with_eight_or_nine_days():
    ends = [periods.parse_period(Step.DASARIAN, f"{year}-02-21") for year in (1900, 2023, 2024)]
    assert periods.days_in(Step.DASARIAN, ends).tolist() == [8, 8, 9]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2026-01-15", "Use 2026-01-11 or 2026-01-21"),
        ("15/01/2026", "not a date"),
        ("0026-01-01", "out of range"),
        ("2026-01-01T00:00Z", "local time"),
    ],
)
def test_a_bad_start_is_refused_with_its_cure(text, message):
    with pytest.raises(InputError, match=message):
        periods.parse_period(Step.DASARIAN, text)
