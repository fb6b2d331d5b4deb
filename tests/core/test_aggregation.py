import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dasarian.core import periods
from dasarian.core.aggregation import aggregate, series_of
from dasarian.core.errors import InputError
from dasarian.core.series import Records, Series
from dasarian.core.steps import Step

GAP = np.nan


def series(variable, values, start="2023-01-01", step=Step.DAY):
    return Series("farm", variable, step, periods.parse_period(step, start), np.array(values, float))


def test_a_millimetre_a_day():
    assert aggregate(series("rain", [1] * 59), Step.DASARIAN).values.tolist() == [10, 10, 11, 10, 10, 8]


def test_a_month_weighs_its_dasarians_by_days():
    month = aggregate(series("temperature", [20, 20, 30], step=Step.DASARIAN), Step.MONTH)
    assert month.values == pytest.approx([23.55], abs=0.005)


def test_missing_rain_never_becomes_zero():
    totals = aggregate(series("rain", [GAP] * 19 + [5]), Step.DASARIAN).values
    np.testing.assert_array_equal(totals, [GAP, GAP])


def test_an_unfinished_period_is_left_out():
    result = aggregate(series("rain", [1] * 14), Step.DASARIAN)
    assert periods.label(Step.DASARIAN, result.end) == "2023-01-11"


@pytest.mark.parametrize(("absent", "expected"), [(2, 25), (3, GAP)])
def test_a_dasarian_mean_needs_eight_days_in_ten(absent, expected):
    values = [GAP] * absent + [25] * (10 - absent)
    np.testing.assert_array_equal(aggregate(series("temperature", values), Step.DASARIAN).values, [expected])


@pytest.mark.parametrize(
    ("absent", "expected"),
    [
        (range(0, 20, 2), [25, 25]),
        (range(0, 22, 2), [GAP, 25]),
        (range(3, 7), [25, 25]),
        (range(3, 8), [GAP, 25]),
        (range(27, 35), [25, 25]),  # four in a row on each side of the month's end
    ],
)
def test_a_monthly_mean_follows_the_wmo_rule(absent, expected):
    values = np.full(59, 25.0)
    values[list(absent)] = GAP
    np.testing.assert_array_equal(aggregate(series("temperature", values), Step.MONTH).values, expected)


@given(st.dates(pd.Timestamp("1950").date(), pd.Timestamp("2030").date()), st.integers(70, 400), st.integers(0, 99))
def test_totals_agree_with_pandas(first, count, seed):
    days = pd.date_range(first, periods=count)
    rain = pd.Series(np.random.default_rng(seed).gamma(0.5, 10, count), days)
    names = [day.replace(day=min(day.day - 1, 20) // 10 * 10 + 1).strftime("%Y-%m-%d") for day in days]
    expected = rain.groupby(names).sum()
    result = aggregate(series("rain", rain, first.isoformat()), Step.DASARIAN).trimmed()
    assert len(result.values) >= len(expected) - 2
    np.testing.assert_allclose(result.values, expected[periods.labels(Step.DASARIAN, result.start, len(result.values))])


def test_half_hours_become_days_by_each_variables_rule():
    times = pd.date_range("2023-01-01", periods=96, freq="30min").to_numpy("datetime64[s]")
    warmth = np.tile(np.arange(48.0), 2)
    rain = np.where(np.arange(96) == 60, GAP, 0.5)
    records = Records("farm", times, {"rain": rain, "temperature": warmth, "temperature_max": warmth})
    days = {each.variable: each.values for each in series_of(records, Step.DAY)}
    np.testing.assert_array_equal(days["rain"], [24, GAP])
    assert days["temperature"].tolist() == [23.5, 23.5]
    assert days["temperature_max"].tolist() == [47, 47]


def test_months_cannot_be_split():
    with pytest.raises(InputError, match="cannot be split"):
        aggregate(series("rain", [100], step=Step.MONTH), Step.DASARIAN)
