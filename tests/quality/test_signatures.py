"""Running totals, traces, outages, false zeros, wrong clocks and rows from the future."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dasarian
from dasarian.core.errors import InputError
from tests.quality.helpers import monsoon_months, posted, showers, taken
from tests.reading.helpers import by_date, daily, days, notes, table, values_of

TWO_YEARS = pd.Series(showers(count=731), pd.date_range("2020-01-01", periods=731), name="rain")


def own_values(reading):
    return reading.own_series[0].values


def to_date(rain, spans):
    return rain.groupby(spans).cumsum().round(1)


@pytest.mark.parametrize(
    "spans",
    [
        lambda dates: dates.to_period("M"),
        lambda dates: dates.year,
        lambda dates: dates.to_period("Y-SEP"),
        lambda dates: dates.to_period("M").astype(int) * 3 + np.minimum((dates.day - 1) // 10, 2),
    ],
    ids=["month", "year", "water year", "dasarian"],
)
def test_running_totals_are_undone(spans):
    reading = dasarian.read(to_date(TWO_YEARS, spans(TWO_YEARS.index)))
    assert own_values(reading)[1:] == pytest.approx(TWO_YEARS.to_numpy()[1:], abs=1e-6)
    assert notes(reading, "running_total")


def test_months_to_date_of_the_year_and_a_counter_that_never_restarts():
    months = TWO_YEARS.resample("MS").sum()
    assert own_values(dasarian.read(to_date(months, months.index.year))) == pytest.approx(months.to_numpy())
    counter = own_values(dasarian.read(TWO_YEARS[40:200].cumsum() + 500))
    assert np.isnan(counter[0])
    assert counter[1:] == pytest.approx(TWO_YEARS[41:200].to_numpy())


@pytest.mark.parametrize("restart", [0, 1, 7])
def test_hours_since_the_days_restart(restart):
    random = np.random.default_rng(restart)
    hours = pd.date_range(f"2024-01-01 {restart}:00", periods=480, freq="h")
    rain = pd.Series((random.random(480) < 0.5) * random.exponential(1, 480), hours, name="rain").round(1)
    assert own_values(dasarian.read(to_date(rain, np.arange(480) // 24))) == pytest.approx(rain.to_numpy())


def test_only_the_stretch_that_is_a_running_total_is_undone_and_a_gap_in_it_loses_the_next_day():
    rain, wet = TWO_YEARS.copy(), slice("2020-11", "2021-03")
    rain[wet] = to_date(rain[wet], rain[wet].index.month)
    rain["2021-01-15"] = np.nan
    expected = TWO_YEARS.copy()
    expected["2021-01-15":"2021-01-16"] = np.nan
    assert own_values(dasarian.read(rain)) == pytest.approx(expected.to_numpy(), nan_ok=True)


def test_a_total_that_restarts_at_no_regular_time_is_refused():
    with pytest.raises(InputError, match="running total"):
        dasarian.read(to_date(TWO_YEARS, np.arange(731) // 47))


@given(st.integers(0, 10_000), st.integers(8, 200), st.sampled_from([0, 1]))
def test_real_rain_is_never_taken_for_a_running_total(seed, count, decimals):
    rain = showers(count=count, seed=seed).round(decimals)
    assert taken(series=[posted(rain, unit="mm")]).notes == []


def test_totals_spread_evenly_over_their_days_are_left_alone():
    even = TWO_YEARS.groupby(TWO_YEARS.index.to_period("M")).transform("mean").round(1)
    for rain in (even, even["2020-08":"2020-12"]):
        assert own_values(dasarian.read(rain)).tolist() == rain.tolist()


@pytest.mark.parametrize("name", ["rainfall_per_hour", "Rain (mm/h)", "precipitation per hour (mm)"])
def test_a_rate_by_its_name(read_text, name):
    times = pd.date_range("2024-01-01 01:30", periods=16, freq="3h")
    assert values_of(read_text(table(["time", name], [[time, 0.5] for time in times]))) == [12, 12]


def test_a_rate_of_no_stated_span_is_asked_about(read_text):
    with pytest.raises(InputError, match="What is the unit of rain"):
        read_text(daily(precip_intensity=[1, 2]), variable="rain")


def test_a_recurring_minus_one_is_a_trace_but_a_long_run_of_them_is_not(read_text):
    rain = [5, -1, 0, 3, -1, *[2, 0] * 5, *[-1] * 8]
    assert values_of(read_text(daily(rain=rain))) == [5, 0, 0, 3, 0, *[2, 0] * 5, *[None] * 8]


def bmkg(first, rain, humidity=85):
    humidity = np.broadcast_to(humidity, len(rain))
    rows = zip(days(first, len(rain)), rain, humidity, strict=True)
    return table(["Tanggal", "RR", "RH_avg"], [[f"{day:%d-%m-%Y}", amount or None, air] for day, amount, air in rows])


def test_a_blank_month_alone_is_an_outage_unless_the_air_is_dry_or_the_user_says_so(read_text):
    rain = [0] * 31 + [5]
    assert values_of(read_text(bmkg("2026-01-01", rain))) == [None] * 31 + [5]
    assert values_of(read_text(bmkg("2026-01-01", rain), blank_rain="dry")) == rain
    assert values_of(read_text(bmkg("2025-08-01", rain, 62))) == rain


def test_blank_months_at_the_onset_are_an_outage_but_a_dry_season_and_a_drought_are_not(read_text):
    rain, air = showers("2015-01-01", 2192), np.full(2192, 85)
    rain[1277:1369] = 0  # July to September 2018
    rain[669:761] = 0  # November 2016 to January 2017
    found = by_date(read_text(bmkg("2015-01-01", rain)))
    assert [found[day] for day in ("2016-11-02", "2017-01-30", "2018-08-15")] == [None, None, 0]
    air[669:761] = 70
    assert not notes(read_text(bmkg("2015-01-01", rain, air)), "outage")


def test_a_wet_season_of_zeros_is_left_out_but_a_dry_season_of_six_months_stays():
    rain = pd.Series(monsoon_months(), pd.period_range("2000-01", periods=240, freq="M"), name="rain")
    rain["2015-01":"2015-03"] = rain["2007-06":"2007-11"] = 0
    assert [(note.start, note.end) for note in dasarian.read(rain).report.notes] == [("2015-01-01", "2015-03-31")]


@pytest.mark.parametrize(
    ("name", "first", "last"),
    [
        ("data/stations/zambia-rain.xlsx", "1991-10", "1992-05"),
        ("benchmark/panels/tropics-rain.csv", "1997-04", "1998-01"),
        ("benchmark/network/ceara-north.csv", "2012-01", "2013-01"),
    ],
)
def test_real_droughts_stay_in_the_record(shared, name, first, last):
    reading = dasarian.read(shared / name, variable="rain")
    whole = reading.whole().to_pandas().query("@first <= date < @last").groupby("site")["value"].sum()
    # One gauge in Ceará has a year of zeros, while the driest of its neighbours had over 100 mm.
    left_out = [note.site for note in notes(reading, "implausible") if note.start < last and note.end > first]
    assert [site for site in left_out if whole[site] > 0] == []


@pytest.mark.parametrize(("late", "count"), [(0, 0), (12, 1), (-7, 1)], ids=["right", "a.m. for p.m.", "UTC in Java"])
def test_a_clock_that_puts_the_warmest_hour_at_night(late, count):
    times = pd.date_range("2024-02-01", periods=960, freq="30min")
    warmth = pd.Series(27 + 4 * np.cos(2 * np.pi * (times.hour - 13 - late) / 24), times, name="temperature")
    assert len(notes(dasarian.read(warmth), "clock")) == count


def test_a_mistyped_year_is_named_and_moves_nothing(read_text):
    first = date.today() - timedelta(40)
    text, later = daily(str(first), rain=[1] * 30), f"{first.year + 3}-01-05"
    reading = read_text(f"{text}{later},7\n")
    assert (by_date(reading), notes(reading, "future")[0].places[0].row) == (by_date(read_text(text)), 32)
    assert by_date(read_text(f"{text}{later},7\n", allow_future=True))[later] == 7


def test_over_http_the_warning_names_the_row(client):
    rows = [{"time": f"2026-01-{day:02}", "rain": 9} for day in range(1, 11)]
    ask = {"model": "demo", "records": [*rows, {"time": "2062-01-11", "rain": 4}]}
    answer = client.post("/forecast", json=ask).json()
    assert (answer["start"], "records[10].rain" in answer["warnings"][0]) == ("2026-01-11", True)
    alone = client.post("/forecast", json=ask | {"records": ask["records"][10:]}).json()
    assert (alone["status"], alone["field"]) == (422, "records[0].rain")


def test_zeros_typed_ahead_and_an_unfinished_month_are_no_observations():
    this_month = pd.Period(date.today() + timedelta(1), "M")
    rain = pd.Series([90.0, 120, 80, 0, 0, 0, 0, 0, 0], pd.period_range(this_month - 6, periods=9), name="rain")
    assert values_of(dasarian.read(rain)) == [90, 120, 80, None, None, None]
    rain[:] = 50
    assert values_of(dasarian.read(rain[:7])) == [50] * 6
    assert (
        len(taken(series=[posted(rain.to_numpy(), start=str(rain.index[0]), step="month")], allow_future=True).series)
        == 1
    )


@pytest.mark.parametrize("dry", [0, 10])
def test_a_typical_year_of_a_few_levels_is_no_running_total(dry):
    year = [90] * 12 + [dry] * 18 + [70] * 6
    result = dasarian.forecast(
        series=[{"site": "farm", "variable": "rain", "start": "2016-01-01", "values": year * 10}]
    )
    assert not result.warnings
    assert result.forecasts[0].mean.sum() == pytest.approx(sum(year), rel=0.05)
