"""Finding neighbours, borrowing from them, and checking against them."""

import math
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dasarian
from dasarian.core import synthetic
from dasarian.core.series import Key, Series, Site
from dasarian.core.space.borrowing import lenders_in
from dasarian.core.space.network import Network
from dasarian.core.space.records import mean_record, point_record
from dasarian.core.steps import Step
from dasarian.families import family_named
from dasarian.verification.backtest import replay
from tests.places.conftest import PROVINCE, posted

POINTS = st.tuples(st.floats(-90, 90), st.floats(-180, 180))
FOUR = synthetic.network(date(2026, 1, 1))


def haversine(one, other):
    (a, b), (c, d) = np.radians(one), np.radians(other)
    share = math.sin((c - a) / 2) ** 2 + math.cos(a) * math.cos(c) * math.sin((d - b) / 2) ** 2
    return 2 * 6371 * math.asin(min(math.sqrt(share), 1))


@given(st.lists(POINTS, min_size=1, max_size=30), POINTS)
def test_the_nearest_are_those_that_comparing_all_would_find(points, place):
    network = Network(Site(str(number), *point) for number, point in enumerate(points))
    expected = [km for km in sorted(haversine(place, point) for point in points) if km < 5000][:3]
    assert [each.km for each in network.near(Site("", *place), 5000, 3)] == pytest.approx(expected, abs=0.01)
    _, km = network.nearest_each(np.array([place[0]]), np.array([place[1]]), 5000)
    assert km[0] == pytest.approx(expected[0] if expected else np.inf, abs=0.01)


def test_a_wet_gauges_silence_is_no_drought():
    wet, dry = (Series(name, "rain", Step.MONTH, 0, np.full(24, mm)) for name, mm in (("wet", 300.0), ("dry", 100.0)))
    wet.values[5] = np.nan
    assert mean_record(Key("area", "rain"), [wet, dry], np.array([0.5, 0.5])).values == pytest.approx(np.full(24, 200))


def test_a_places_record_varies_as_a_gauges_does_and_a_mean_does_not():
    def spread(series):
        return series.values.reshape(-1, 36).std(axis=0).mean()

    usual, key, weights = np.mean([spread(each) for each in FOUR.series]), Key("place", "rain"), np.full(4, 0.25)
    assert spread(point_record(key, FOUR.series, weights)) == pytest.approx(usual, rel=0.04)
    assert spread(mean_record(key, FOUR.series, weights)) < 0.92 * usual


def young(years, factor=1.0):
    first, *others = FOUR.series
    count = round(36 * years)
    return FOUR.with_series([first.with_values(first.end - count, factor * first.values[-count:]), *others])


def test_a_young_gauge_takes_its_neighbours_seasons_and_keeps_its_own_level():
    full = dasarian.forecast(**posted(FOUR)).forecasts[0].mean
    helped = dasarian.forecast(**posted(young(3, 1.5)), totals=["year"])
    alone = dasarian.forecast(series=posted(young(3, 1.5))["series"]).forecasts[0].mean
    error, error_alone = (np.abs(mean - 1.5 * full).mean() for mean in (helped.forecasts[0].mean, alone))
    assert error < 0.75 * error_alone
    assert helped.forecasts[0].mean.sum() == pytest.approx(1.5 * full.sum(), rel=0.12)
    assert helped.forecasts[0].totals[0].normal.count == 20
    assert [each.values["sites"] for each in helped.notices if each.code == "places.borrowed"] == [["synthetic-north"]]


def test_a_gauge_of_half_a_year_is_forecast_and_trained(tmp_path):
    from dasarian.store.versions import Store
    from training.run import train

    train(young(0.5), Store(tmp_path), "a", families=["outlook"], jobs=1)
    stored = dasarian.forecast(model="a", artifacts=tmp_path, only=["synthetic-north"]).forecasts[0]
    assert stored.mean == pytest.approx(dasarian.forecast(**posted(young(0.5))).forecasts[0].mean, abs=0.011)


def test_a_long_record_borrows_nothing():
    together = dasarian.forecast(**posted(young(3)), samples=5).forecasts[1]
    (alone,) = dasarian.forecast(series=posted(FOUR)["series"][1:2], samples=5).forecasts
    assert np.array_equal(together.samples, alone.samples)


def test_a_young_gauge_borrows_its_tie_to_the_ocean():
    nino = 1.5 * np.sin(np.arange(240) * 2 * np.pi / 41)
    indices = {"nino34": Series("ocean", "nino34", Step.MONTH, FOUR.start // 3, nino)}

    def response(panel, *, helped=True):
        wetness = np.exp(-0.3 * np.repeat(nino, 3))
        series = [each.with_values(each.start, each.values * wetness[-len(each.values) :]) for each in panel.series]
        panel = replace(panel, series=series, indices=indices)
        unit = replace(panel, series=series[:1], lenders=lenders_in(panel) if helped else {})
        return family_named("outlook").fit_checked(unit)["response"][:, 0].mean()

    assert response(FOUR) < -0.2
    assert response(young(2)) == pytest.approx(response(FOUR), rel=0.25)
    assert response(young(2), helped=False) > 0.6 * response(FOUR)


def test_the_backtest_sees_no_neighbours_future():
    origin = FOUR.end - 50

    def issued(panel):
        unit = replace(panel, series=panel.series[:1], lenders=lenders_in(panel))
        return next(replay(family_named("outlook"), unit, [origin])).values

    def tripled(since):
        first, *others = young(5).series
        changed = [
            s.with_values(s.start, s.values * np.where(np.arange(s.start, s.end) >= since, 3, 1)) for s in others
        ]
        return FOUR.with_series([first, *changed])

    assert np.array_equal(issued(young(5)), issued(tripled(origin)))
    assert not np.allclose(issued(young(5)), issued(tripled(origin - 20)))


def test_a_trained_young_gauge_does_not_depend_on_what_else_is_asked(ask):
    name = PROVINCE.series[-1].site
    among = next(each for each in ask(samples=3).forecasts if each.site == name)
    assert np.array_equal(ask(only=[name], samples=3).forecasts[0].samples, among.samples)


@pytest.fixture
def days():
    """Five gauges under the same storms, and their table of sites."""
    generator, dates = np.random.default_rng(1), pd.date_range("2020-01-01", "2022-12-31")
    storms = (generator.random(len(dates)) < 0.35) * generator.exponential(22, len(dates))
    rain = pd.DataFrame({name: storms * generator.uniform(0.6, 1.4, len(dates)) for name in "abcde"}, dates).round(1)
    sites = pd.DataFrame({"site": list("abcde"), "latitude": -8.5, "longitude": 116 + np.arange(5) / 20})
    return rain.rename_axis("date"), sites


def notes_on(rain, sites, **options):
    reading = dasarian.read(rain, sites=sites, variable="rain", **options)
    return reading, {(note.site, note.code): note for note in reading.report.notes if note.site}


def test_a_wet_month_of_zeros_is_left_out_of_files_and_requests(days):
    rain, sites = days
    assert notes_on(rain, sites)[1] == {}
    rain.loc["2021-03", "c"] = 0
    reading, notes = notes_on(rain, sites)
    assert [(key, note.start, note.end) for key, note in notes.items()] == [
        (("c", "found.month_left_out"), "2021-03-01", "2021-03-31")
    ]
    assert notes["c", "found.month_left_out"].message.startswith("In 2021-03 ")
    assert reading.to_pandas().query("site == 'c'").value.isna().sum() == 31
    assert notes_on(rain, sites, keep_implausible=True)[0].to_pandas().value.notna().all()
    network = {"start": "2020-01-01", "step": "day", "sites": sites.rename(columns={"site": "name"}).to_dict("records")}
    answer = dasarian.forecast(network=network | {"values": rain.to_numpy()})
    assert any("the gauges around had about" in each for each in answer.warnings)


def test_a_gauge_in_a_rain_shadow_may_have_a_dry_month(days):
    rain, sites = days
    rain["c"] = (rain.c / 8).round(1)
    rain.loc["2021-03", "c"] = 0
    assert notes_on(rain, sites)[1] == {}


def test_a_year_or_a_storm_that_is_a_day_out_is_named(days):
    rain, sites = days
    rain.loc["2021", "b"] = rain.b.shift(1)["2021"]
    rain.loc["2022-05-09":"2022-05-12"] = 0
    rain.loc["2022-05-10", list("abce")] = rain.loc["2022-05-11", "d"] = 45
    notes = notes_on(rain, sites)[1]
    assert notes.keys() == {("b", "found.day_late"), ("d", "found.storm_day_out")}
    assert notes["b", "found.day_late"].message.values["years"] == ["2021"]
    assert notes["d", "found.storm_day_out"].message.values["dates"] == ["2022-05-11"]
