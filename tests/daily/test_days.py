"""Paths as days."""

import json
from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dasarian
from dasarian.core.series import Series, Site
from dasarian.core.steps import Step
from dasarian.daily.site import site_days
from dasarian.daily.span import Span
from dasarian.jobs.forecast.result import ForecastResult
from tests.schemas import check_against


def frames(result):
    """By variable, a row a day and a column a path."""
    return {
        each.variable: pd.DataFrame(
            each.daily.samples.T.astype(float), pd.date_range(each.daily.start, periods=each.daily.samples.shape[1])
        )
        for each in result.forecasts
    }


def by_dasarian(days):
    return days.groupby([days.index.year, days.index.month, np.minimum((days.index.day - 1) // 10, 2)])


def longest_dry(rain):
    return max((len(list(run)) for dry, run in groupby(np.asarray(rain) < 1) if dry), default=0)


@pytest.fixture(scope="module")
def result(trained):
    return dasarian.forecast(**trained, daily=True, samples=200)


def test_days_add_up_or_average_to_their_paths(result):
    days = frames(result)
    for each in result.forecasts:
        again = by_dasarian(days[each.variable]).agg("sum" if each.variable == "rain" else "mean")
        assert pytest.approx(each.samples, abs=0.011) == again.to_numpy().T
        assert (each.daily.start, each.daily.source, each.daily.samples.shape) == ("2025-01-01", "record", (200, 365))
    assert result.warnings == []


def test_days_look_like_the_sites_own(result, farm):
    days, past = frames(result), farm.set_index("date")
    wet, was_wet = days["rain"] >= 1, past.rain >= 1
    assert wet.to_numpy().mean() == pytest.approx(was_wet.mean(), rel=0.08)
    assert days["rain"].max().mean() == pytest.approx(past.rain.resample("YS").max().mean(), rel=0.12)
    # The chain's own: in the wet season, a wet day follows a wet one 65 times in 100, also across a dasarian's edge.
    first, then = wet[:"2025-03-30"].to_numpy(), wet["2025-01-02":"2025-03-31"].to_numpy()
    assert then[first].mean() == pytest.approx(0.65, abs=0.07)
    edges = [9, 19, 30, 40, 50, 58, 68, 78]
    assert then[edges][first[edges]].mean() > then[edges][~first[edges]].mean() + 0.1
    for name, effect in {"temperature_max": -3, "sunshine": -5, "humidity": 15}.items():
        values = days[name][:"2025-03-30"].to_numpy()
        assert values[first].mean() - values[~first].mean() == pytest.approx(effect, rel=0.3)
    assert (days["temperature_min"] < days["temperature_max"]).all(axis=None)
    assert days["humidity"].max(axis=None) <= 100
    steps = days["temperature_min"].diff().std(axis=1)
    assert steps[steps.index.day.isin([1, 11, 21])].mean() == pytest.approx(np.sqrt(2), rel=0.15)


def test_neighbours_are_wet_together_and_strangers_are_not(farm):
    rain, generator = farm.rain.to_numpy(), np.random.default_rng(1)
    gauges = {"a": rain, "near": rain * generator.uniform(0.5, 1.5, len(rain)), "far": np.roll(rain, 3 * 365)}
    series = [
        {"site": n, "variable": "rain", "step": "day", "start": "2013-01-01", "values": v} for n, v in gauges.items()
    ]
    together = dasarian.forecast(series=series, daily=True).forecasts
    links = np.corrcoef([(each.daily.samples[:, :90] >= 1).ravel() for each in together])[0]
    assert links[1] > 0.6
    assert abs(links[2]) < 0.12
    (alone,) = dasarian.forecast(series=series[1:2], daily=True).forecasts
    assert np.array_equal(alone.daily.samples, together[1].daily.samples)


def test_more_paths_or_a_longer_horizon_leave_the_days_of_rain_as_they_were(result, trained):
    longer = frames(dasarian.forecast(**trained, daily=True, samples=7, horizon=50))["rain"]
    assert longer[:365].to_numpy() == pytest.approx(frames(result)["rain"].to_numpy()[:, :7], abs=0.011)


def test_nothing_after_the_start_shapes_the_days(farm):
    whole, cut = (dasarian.forecast(each, start="2020-01-01", daily=True, samples=3) for each in (farm, farm[:2556]))
    assert all(frames(whole)[name].equals(days) for name, days in frames(cut).items())


@given(
    st.integers(0, 1000),
    st.sampled_from([Step.DASARIAN, Step.MONTH]),
    st.integers(1, 40),
    st.sampled_from([0, 30, 800, 3000]),
    st.sampled_from([0, 0.02, 0.3]),
    st.sampled_from([0, 0.002, 0.5]),
)
def test_any_record_gives_possible_days_that_keep_their_periods(seed, step, count, length, gaps, wet):
    generator, span = np.random.default_rng(seed), Span(step, 54 * step.cycle + seed % 36, count)
    ranges = {"temperature_min": (18, 24), "temperature_max": (25, 35), "humidity": (90, 100), "sunshine": (0, 13)}
    paths = {name: generator.uniform(*ends, (count, 4)) for name, ends in ranges.items()}
    paths["temperature"] = (paths["temperature_min"] + paths["temperature_max"]) / 2
    paths["rain"] = generator.choice([0, 0.004, 0.07, 3, 80, 900], (count, 4))

    def record_of(key):
        values = generator.gamma(1, 9, length) * (generator.random(length) < wet)
        values[generator.random(length) < gaps] = np.nan
        return Series(*key, Step.DAY, span.first - length, values) if length else None

    days = {name: each.values.astype(float) for name, each in site_days(Site("a"), span, paths, record_of).items()}
    for name, values in days.items():
        sums = np.add.reduceat(values, span.offsets)
        assert sums / (1 if name == "rain" else span.lengths[:, None]) == pytest.approx(paths[name], abs=0.011)
        assert values.min() >= (-90 if "temperature" in name else 0)
    assert (days["temperature_min"] < days["temperature_max"]).all()
    assert (days["temperature_min"] <= days["temperature"]).all()
    assert (days["temperature"] <= days["temperature_max"]).all()
    assert days["humidity"].max() <= 100


def test_a_site_without_days_gets_generic_ones_and_is_told(client):
    reply = client.post("/forecast", json={"model": "demo", "daily": True, "samples": 2, "dry_spells": [7]})
    check_against(ForecastResult, reply.content)
    answer = reply.json()
    assert {each["daily"]["source"] for each in answer["forecasts"]} == {"generic"}
    assert "daily.generic" in [each["code"] for each in answer["notices"]]
    (rain,) = (each for each in answer["forecasts"] if each["variable"] == "rain")
    assert 0 < np.mean(np.array(rain["daily"]["samples"])[:, :60] >= 1) < 0.8
    assert (rain["day_risks"][0]["source"], rain["day_risks"][0]["dry_spells"][0]["normal"]) == ("generic", None)


def test_months_become_days(farm):
    months = farm.set_index("date").rain.resample("MS").sum()
    result = dasarian.forecast(months, daily=True, samples=5)
    assert result.step == "month"
    again = frames(result)["rain"].resample("MS").sum().to_numpy().T
    assert again == pytest.approx(result.forecasts[0].samples, abs=0.011)


def test_the_risks_are_those_of_the_days_and_of_the_past_years(trained, farm):
    window = {"name": "flowering", "start": "2024-12-25", "end": "2025-02-03"}
    asked = {"dry_spells": [8], "day_thresholds": {"rain": [50], "temperature_max": [36]}, "windows": [window, "month"]}
    result, past = dasarian.forecast(**trained, daily=True, samples=500, **asked), farm.set_index("date")
    days, risks = frames(result), {each.variable: each.day_risks for each in result.forecasts}
    spells = [longest_dry([*past.rain["2024-12-25":], *path[:"2025-02-03"]]) for _, path in days["rain"].items()]
    earlier = [longest_dry(past.rain[f"{year}-12-25" : f"{year + 1}-02-03"]) for year in range(2013, 2024)]
    (spell,) = risks["rain"][0].dry_spells
    assert spell.probability == pytest.approx(np.mean(np.array(spells) >= 8))
    assert spell.normal == pytest.approx(np.mean(np.array(earlier) >= 8), abs=0.001)
    for name, amount in (("rain", 50), ("temperature_max", 36)):
        (over,), counts = risks[name][2].days_over, (days[name].loc["2025-02"] > amount).sum()
        assert (over.probability, over.mean_days) == pytest.approx(((counts > 0).mean(), counts.mean()), abs=0.006)
        assert 0 < over.probability < 1
    assert (len(risks["rain"]), risks["humidity"]) == (13, ())
    alone = dasarian.forecast(**trained, dry_spells=[8], windows=[window])
    assert alone.to_pandas().probability.tolist() == [spell.probability]


def test_step_day_asks_for_days_and_counts_them(cli, trained):
    code, out, _ = cli(
        "forecast",
        "--model",
        "farm",
        "--artifacts",
        trained["artifacts"],
        "--step",
        "day",
        "--horizon",
        45,
        "--format",
        "json",
    )
    assert code == 0
    assert np.shape(json.loads(out)["forecasts"][0]["daily"]["samples"]) == (100, 51)


def test_the_days_reach_every_output(cli, trained, result, tmp_path):
    import xarray as xr

    asked = ["forecast", "--model", "farm", "--artifacts", trained["artifacts"], "--daily", "--samples", 2]
    for suffix in ("csv", "nc", "xlsx"):
        assert cli(*asked, "--output", tmp_path / f"days.{suffix}")[0] == 0
    rain = frames(result)["rain"][1].to_numpy()
    assert pd.read_csv(tmp_path / "days.csv").query("variable == 'rain'").path_2.to_numpy() == pytest.approx(
        rain, abs=0.011
    )
    assert xr.load_dataset(tmp_path / "days.nc").rain_daily[0, 1].to_numpy() == pytest.approx(rain, abs=0.011)
    assert len(pd.read_excel(tmp_path / "days.xlsx", "Days")) == 5 * 365
    out = cli(*asked, "--dry-spell", 7, "--day-over", "rain=50")[1]
    assert "7 dry days" in out
    assert "a day > 50 mm" in out


def test_the_bulletin_gives_the_rainy_months_dry_spells(trained, tmp_path):
    result = dasarian.forecast(**trained, start="2025-01-01", dry_spells=[7])
    result.save(tmp_path / "b.html")
    section = (
        (tmp_path / "b.html")
        .read_text("utf-8")
        .partition("Dry spells in the wetter months")[2]
        .partition("</section>")[0]
    )
    (rain,) = (each for each in result.forecasts if each.variable == "rain")
    assert f">{rain.day_risks[0].dry_spells[0].probability:.0%}<" in section
    assert "Jan" in section
    assert "Aug" not in section


@pytest.mark.parametrize(
    ("body", "status", "field"),
    [
        ({"model": "demo-hourly", "daily": True}, 422, "daily"),
        ({"windows": ["month"]}, 422, "windows"),
        ({"day_thresholds": {"pressure": [1]}}, 422, "day_thresholds"),
        ({"dry_spells": [0]}, 422, "dry_spells[0]"),
        ({"dry_spells": [5], "windows": [{"start": "2026-03-05", "end": "2026-03-01"}]}, 422, "windows[0].end"),
        ({"dry_spells": [5], "windows": [{"start": "2026-03-05", "end": "2027-01-01"}]}, 422, "windows[0].end"),
        ({"dry_spells": [5], "windows": [{"start": "2020-03-05", "end": "2026-03-01"}]}, 422, "windows[0].start"),
    ],
)
def test_bad_requests_name_the_field(client, body, status, field):
    reply = client.post("/forecast", json={"model": "demo-daily"} | body)
    assert (reply.status_code, reply.json()["field"]) == (status, field)


def test_too_many_days_are_refused_before_any_is_made(client):
    series = [{"site": f"s{n}", "variable": "rain", "start": "2020-01-01", "values": [1]} for n in range(120)]
    reply = client.post("/forecast", json={"series": series, "daily": True, "samples": 500})
    assert (reply.status_code, reply.json()["field"]) == (413, "samples")
