"""Dry days, the rain so far, warnings and late gauges."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import dasarian
from dasarian.classes.dry_days import DRY_DAYS, dry_run
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.jobs.monitor.result import MonitorResult
from tests.routine.gauges import as_series, days, rain_between
from tests.schemas import check_against


@pytest.fixture
def monitor(trained):
    return lambda **fields: dasarian.monitor(model="net", artifacts=trained, **fields)


def test_the_classes_of_dry_days_are_bmkgs():
    edges = {0: "raining", 1: "very_short", 5: "very_short", 6: "short", 10: "short", 11: "medium", 20: "medium"}
    edges |= {21: "long", 30: "long", 31: "very_long", 60: "very_long", 61: "extreme"}
    assert {count: DRY_DAYS.label(count) for count in edges} == edges


@given(st.lists(st.sampled_from([0, 0.9, 1, 30, np.nan]), max_size=40))
def test_dry_days_are_those_that_a_walk_back_finds(later):
    values, run = [5, *later], []
    while not values[-1 - len(run)] >= 1:
        run.append(values[-1 - len(run)])
    found = dry_run(Series("a", "rain", Step.DAY, 100, np.array(values)), 100 + len(later), 1)
    unbroken = next((place for place, value in enumerate(run) if value != value), len(run))
    assert (found.days, found.missing, found.unbroken) == (len(run), np.isnan(run).sum(), unbroken)


def test_a_count_that_crosses_a_gap_says_so_and_an_outage_is_no_drought(monitor):
    def after_rain(values, **more):
        more |= {"drought_rain": 200, "keep_implausible": True}
        return monitor(series=[days("north", "2021-03-02", [9, *values])], **more).sites[0]

    whole = after_rain([0] * 39)
    assert (whole.dry_days.count, whole.dry_days.label, whole.dry_days.last_rain) == (39, "very_long", "2021-03-02")
    assert [(each.kind, each.level) for each in whole.alerts] == [("drought", "siaga")]
    crossing = after_rain([0] * 20 + [None] * 10 + [0] * 9)
    assert (crossing.dry_days.count, crossing.dry_days.missing, crossing.dry_days.at_least) == (39, 10, 9)
    assert "crosses a gap of 10 days" in crossing.dry_days.text
    assert [each.level for each in crossing.alerts] == ["waspada"]
    outage = after_rain([0] * 9, start="2021-05-01")
    assert (outage.dry_days.count, outage.alerts, outage.reporting.status) == (None, (), "silent")


def test_the_thresholds_can_be_set(monitor, trained):
    assert monitor(only=["north"]).sites[0].alerts == ()
    (alert,) = monitor(only=["north"], heavy_rain=[10, 30, 900]).sites[0].alerts
    paths = dasarian.forecast(model="net", artifacts=trained, samples=500)
    first = next(each for each in paths.forecasts if each.site == "north").samples[:, 0]
    assert (alert.level, alert.chance) == ("siaga", pytest.approx(np.mean(first >= 30), abs=0.003))
    with pytest.raises(dasarian.InputError, match="must not fall"):
        monitor(drought_days=[30, 20, 60])


def test_the_rain_so_far_is_set_against_the_same_days_of_earlier_years(monitor):
    record = rain_between(None, "2021-02-10", ["east"])
    site, rain = monitor(series=as_series(record.tail(41))).sites[0], record.set_index("date").rain
    for span in (site.last_dasarian, site.last_month, site.last_three_months, site.season):
        first, last = pd.Timestamp(span.start), pd.Timestamp(span.end)
        totals = [rain[first - pd.DateOffset(years=back) : last - pd.DateOffset(years=back)] for back in range(15)]
        now, *before = (each.sum() for each in totals)
        assert span.total == pytest.approx(now)
        # The record's first year covers some spans in part or whole.
        assert span.normal == pytest.approx(np.mean(before), rel=0.04)
        assert span.percent == pytest.approx(100 * now / span.normal, abs=0.1)
    januaries = rain[rain.index.month == 1].groupby(lambda day: day.year).sum()
    fitted = stats.gamma(*stats.gamma.fit(januaries[:-1], floc=0))
    assert site.last_month.normal == pytest.approx(januaries[:-1].mean(), abs=0.01)
    assert site.last_month.spi == pytest.approx(stats.norm.ppf(fitted.cdf(januaries[2021])), abs=0.02)
    assert (site.last_dasarian.start, site.last_month.start, site.season.name) == (
        "2021-02-01",
        "2021-01-01",
        "2020/21",
    )


def test_the_season_heads_for_what_fell_plus_the_paths(monitor, trained):
    season = monitor(only=["south"]).sites[0].season
    window = {"start": season.start, "end": season.heading.end}
    (total,) = dasarian.forecast(model="net", artifacts=trained, only=["south"], totals=[window]).forecasts[0].totals
    assert season.heading.mean == pytest.approx(total.mean, abs=0.1)
    assert season.heading.cumulative["0.1"][season.heading.dates.index("2020-12-21")] == pytest.approx(season.total)
    assert [each.name for each in season.heading.past][-2:] == ["2018/19", "2019/20"]


def test_the_onset_is_the_one_that_classify_finds_and_nothing_after_the_start_is_seen(monitor, trained):
    onset = monitor(only=["north"], start="2020-03-01").sites[0].season.onset
    classes = dasarian.classify(model="net", artifacts=trained, only=["north"], start="2020-03-01").sites[0].season
    assert (onset.begun, onset.date) == (True, classes.seasons[-1].by(classes.rule).onset.median)
    early = monitor(only=["north"], start="2019-09-11").sites[0]
    assert (early.season.onset.begun, early.dry_days.as_of) == (False, "2019-09-10")
    assert early.season.onset.expected > "2019-09-11"


def test_late_and_silent_gauges_are_named(on_sqlite):
    for site, last in {"north": "2021-02-13", "east": "2021-02-05"}.items():
        dasarian.add(rain_between("2021-01-01", last, [site]), model="net")
    result = dasarian.monitor(model="net")
    assert result.as_of == "2021-02-13"
    table = result.to_pandas().set_index("site")
    assert table.status.to_dict() == {"north": "on_time", "east": "late", "south": "silent"}
    assert [each.reporting.days_behind for each in result.sites] == [5, 0, 41]
    assert table.dasarian_total.isna().to_dict() == {"north": False, "east": False, "south": True}
    assert {each.code: each.values.get("sites") for each in result.notices}["monitor.silent"] == ["south"]


def test_every_interface_and_kind_of_model_answers(client, store, cli, tmp_path):
    answer = client.post("/monitor", json={"model": "demo-network"})
    check_against(MonitorResult, answer.text)
    assert cli("monitor", "--model", "demo-network", "--artifacts", store, "--format", "json")[1] == answer.text + "\n"
    assert "31 Dec 2025" in cli("monitor", "--model", "demo", "--artifacts", store)[1]
    assert client.post("/monitor?format=xlsx", json={"model": "demo"}).status_code == 200
    page = client.post("/monitor?format=html&lang=id", json={"model": "demo-network"}).text
    assert page.count("Musim-musim sebelumnya") == len(answer.json()["sites"])
    assert (
        "The season so far" in client.post("/forecast?format=html", json={"model": "demo", "start": "2026-01-01"}).text
    )
    monthly = dasarian.monitor(rain_between(None, "2021-01-31", ["east"]), step="month").sites[0]
    assert (monthly.last_dasarian, monthly.season.name) == (None, "2020/21")
    assert monthly.season.heading.mean > monthly.season.total
    short = dasarian.monitor(series=[days("new", "2021-01-01", [3] + [0] * 14)]).sites[0]
    assert (short.dry_days.count, short.last_dasarian.total, short.last_dasarian.percent) == (14, 3, None)


def test_lomboks_last_rain_was_35_days_old(shared):
    result = dasarian.monitor(shared / "data" / "bmkg" / "west-nusa-tenggara.xlsx", start="2023-10-21")
    assert (result.sites[0].dry_days.count, result.sites[0].dry_days.label) == (35, "very_long")


@pytest.mark.parametrize("start", ["2015-10-01", "2017-02-01", "2019-09-11", "2020-12-01"])
def test_a_site_has_one_normal_onset(monitor, trained, start):
    classes = dasarian.classify(model="net", artifacts=trained, start=start, of="forecast")
    for site, classed in zip(monitor(start=start).sites, classes.sites, strict=True):
        same = next(each for each in classed.season.seasons if each.name == site.season.name)
        assert site.season.onset.normal == same.by(classed.season.rule).onset.normal is not None


def test_a_class_stands_where_a_missing_day_could_not_change_it(monitor):
    march = [0.0] * 31
    march[14:16] = [None, None]
    (site,) = monitor(series=[days("north", "2021-03-01", march)], only=["north"], keep_implausible=True).sites
    month = site.last_month
    assert (month.total, month.missing_days, month.percent, month.label) == (0, 2, None, "below_normal")


def test_a_file_holds_more_sites_than_an_answer_with_the_same_rows_and_warnings(cli, tmp_path, monkeypatch):
    rain = rain_between("2016-01-01", "2020-12-31")
    # Two gauges are too young to forecast, and one of the others has fallen silent.
    young = [rain.query("site == 'east' and date > '2020-08-31'").assign(site=name) for name in ("f", "z")]
    rain = pd.concat([rain.query("site != 'east' or date < '2020-07-01'"), *young]).sort_values("site", kind="stable")
    rain.to_csv(source := tmp_path / "rain.csv", index=False)
    whole = dasarian.monitor(source)
    whole.save(tmp_path / "whole.csv")
    monkeypatch.setattr("dasarian.jobs.monitor.job.SITES_IN_PART", 2)
    assert cli("monitor", source)[1].count("As of") == 1
    monkeypatch.setattr("dasarian.jobs.monitor.job.MAX_SITES", 4)
    code, _, said = cli("monitor", source, "--format", "json")
    assert (code, "--output FILE.csv" in said) == (1, True)
    code, _, said = cli("monitor", source, "--output", tmp_path / "parts.csv")
    assert (tmp_path / "parts.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()
    assert pd.read_csv(tmp_path / "parts.csv").site.tolist() == sorted(set(rain.site))
    (silent,) = (each for each in whole.warnings if each.code == "monitor.silent")
    assert (code, silent.values["sites"], silent[:30] in said) == (0, ["east"], True)
