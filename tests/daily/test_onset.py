"""The daily rule of onset."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dasarian
from dasarian.classes.daily_onset import DailyRule
from dasarian.classes.seasons import NONE, UNCONFIRMED


def in_loops(rain, amount=20, days=3, spell=7, within=30):
    for day in range(days - 1, len(rain) - within):
        following = "".join("d" if each < 1 else "w" for each in rain[day + 1 : day + 1 + within])
        if (
            rain[day] >= 1
            and round(sum(rain[day - days + 1 : day + 1]), 2) >= amount
            and "d" * (spell + 1) not in following
        ):
            return day - days + 1
    return NONE


def onset(rain, **settings):
    return DailyRule(**settings).onsets(np.array(rain, dtype=np.float32)[:, None])[0]


def test_a_false_start_is_passed_over():
    showers = [2, 0, 0] * 11
    assert onset([0, 12.4, 7.6, *[0] * 7, *showers]) == 0
    assert onset([0, 12.4, 7.6, *[0] * 8, 5, 5, 10, *showers]) == 11
    assert onset([0, 12.4, 7.5, *[0] * 7, *showers]) == NONE


def test_a_gap_hides_the_onset_only_where_it_could_change_it():
    assert onset([0, 0, 25, *[2] * 10, np.nan, *[2] * 25]) == 0
    assert onset([0, 0, 25, *[0] * 4, np.nan, *[0] * 4, *[2] * 25]) == UNCONFIRMED


@given(st.integers(0, 10_000), st.integers(1, 5), st.integers(1, 12), st.integers(0, 30))
def test_the_rule_matches_one_written_in_loops(seed, days, spell, within):
    generator = np.random.default_rng(seed)
    rain = (generator.gamma(0.8, 12, 90) * (generator.random(90) < 0.3)).round(1)
    assert onset(rain, days=days, spell=spell, within=within) == in_loops(rain, 20, days, spell, within)


def test_the_forecasts_onset_is_read_from_its_days(trained):
    asked = {"daily": True, "daily_onset_from": "11-15", "daily_onset_spell": 9, "daily_onset_within": 21}
    found = dasarian.classify(**trained, of="forecast", **asked).sites[0].season.seasons[-1].daily
    forecasts = dasarian.forecast(**trained, daily=True, samples=500, horizon=72).forecasts
    (paths,) = (each.daily.samples for each in forecasts if each.variable == "rain")
    first, last = ((pd.Timestamp(each) - pd.Timestamp("2025-01-01")).days for each in (found.earliest, found.latest))
    onsets = np.array([in_loops(path[first - 2 : last + 22].tolist(), spell=9, within=21) for path in paths])
    middle = np.sort(onsets[onsets >= 0])[((onsets >= 0).sum() - 1) // 2]
    assert found.earliest == "2025-11-15"
    assert pd.Timestamp(found.median) == pd.Timestamp("2025-11-15") + pd.Timedelta(days=middle)
    assert found.none == pytest.approx((onsets == NONE).mean())


def test_the_observed_onset_and_its_normal(farm, cli, store):
    seasons = dasarian.classify(farm, daily=True, daily_onset_from="11-15", start="2024-07-01").sites[0].season.seasons
    found, rain = seasons[0].daily, farm.set_index("date").rain
    days = {year: in_loops(rain[f"{year}-11-13" :][:160].tolist()) for year in range(2013, 2024)}
    assert pd.Timestamp(found.median) == pd.Timestamp("2023-11-15") + pd.Timedelta(days=days.pop(2023))
    assert pd.Timestamp(found.normal) == pd.Timestamp("2023-11-15") + pd.Timedelta(days=sorted(days.values())[4])
    by_day = dasarian.classify(farm, step="day", daily=True, daily_onset_from="11-15", start="2024-07-01")
    assert by_day.to_pandas("seasons").query("rule == 'daily'").onset.iloc[0] == pd.Timestamp(found.median)
    assert "daily_onset" in dasarian.classify(model="demo", artifacts=store, daily=True).sites[0].undefined
    asked = ["classify", "--model", "demo-daily", "--artifacts", store, "--of", "forecast", "--daily"]
    assert "Onset by the daily rule" in cli(*asked)[1]
    assert "11-01" in cli(*asked, "--daily-onset-from", "November")[2]
