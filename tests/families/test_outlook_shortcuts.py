"""The quick ways of outlook, such as fitting several series as one block, give what the plain ones do."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dasarian
from dasarian.classes import smoothed
from dasarian.core import dependence, synthetic
from dasarian.core.paths import PATHS, Forecast
from dasarian.core.series import Key
from dasarian.core.steps import Step
from dasarian.families.outlook.fitting import fit_all
from dasarian.families.outlook.summaries import AmountForecast
from training.work import Task, run

STATION = synthetic.station(date(2026, 1, 1), years=12)


def assert_same(ours, expected):
    if isinstance(expected, dict):
        assert list(ours) == list(expected)
        for name in expected:
            assert_same(ours[name], expected[name])
    elif isinstance(expected, np.ndarray | float):
        np.testing.assert_allclose(ours, expected, rtol=1e-6, atol=1e-9, strict=True)
    else:
        assert ours == expected


def altered(series, site, generator, gaps):
    values = series.values * generator.uniform(0.9, 1, len(series.values))
    values[generator.random(len(values)) < gaps] = np.nan
    return replace(series, site=site, values=values)


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.sampled_from([0, 0.01, 0.3]))
def test_a_fit_does_not_depend_on_the_others_in_its_block(seed, gaps):
    generator = np.random.default_rng(seed)
    members = [altered(each, site, generator, gaps) for site in "abc" for each in STATION.series]
    for member, fitted in zip(members, fit_all(members, STATION.indices), strict=True):
        assert_same(fitted, fit_all([member], STATION.indices)[0])


def test_a_series_that_cannot_be_fitted_costs_its_block_nothing():
    generator, rain = np.random.default_rng(0), next(each for each in STATION.series if each.variable == "rain")
    members = [altered(rain, site, generator, 0) for site in "abc"]
    members[1].values[np.arange(rain.start, rain.end) % 36 // 9 == 2] = np.nan
    tasks = [Task(["outlook", "climatology"], STATION.with_series([each]), {}) for each in members]
    together = run(tasks)
    assert [[each.reason.code for each in result.skipped][:1] for result in together] == [
        [],
        ["family.season_unseen"],
        [],
    ]
    for task, ours in list(zip(tasks, together, strict=True))[::2]:
        (alone,), (key,) = run([task]), task.unit.keys
        assert_same(ours.fits[0].fitted, alone.fits[0].fitted)
        assert_same(ours.tallies["outlook"][key].block_losses, alone.tallies["outlook"][key].block_losses)


def test_a_sites_classes_do_not_depend_on_the_others_whose_normals_are_fitted_with_its_own():
    generator, rain = np.random.default_rng(0), next(each for each in STATION.series if each.variable == "rain")
    records = [altered(rain, "a", generator, gaps).values for gaps in (0, 0.2)] + [np.zeros(len(rain.values))]
    given = {"variable": "rain", "step": "dasarian", "start": "2010-01-01"}
    series = [given | {"site": site, "values": values} for site, values in zip("abc", records, strict=True)]
    together = dasarian.classify(series=series, of="forecast").sites
    assert len(smoothed._latest_block) == len(series)
    smoothed._latest_block.clear()
    smoothed._from_january.cache_clear()
    assert [dasarian.classify(series=[each], of="forecast").sites[0] for each in series] == list(together)


@pytest.mark.parametrize("horizon", [1, 36, 45, 108])
def test_shocks_are_the_record_turned_by_each_lead_times_the_seeded_weights(horizon):
    record, key = np.random.default_rng(1).standard_normal(dependence.MEMORY), Key("a", "rain")
    weights = np.random.default_rng(36).standard_normal((dependence.MEMORY, PATHS), dtype=np.float32)
    ours = dependence.shocks(key, record, 0, horizon) - dependence.shocks(key, 0 * record, 0, horizon)
    np.testing.assert_allclose(ours, [np.roll(record, -lead) @ weights for lead in range(horizon)], atol=2e-4)


@given(st.integers(0, 999), st.sampled_from([np.float32, np.float64]))
@settings(max_examples=20, derandomize=True)
def test_each_path_takes_the_value_of_its_rank(seed, precision):
    numbers = np.random.default_rng(seed).permuted(np.tile(np.arange(-250, 250), (3, 1)), axis=1)
    values = np.arange(3.0 * PATHS).reshape(3, PATHS)
    forecast = Forecast(Key("a", "rain"), Step.MONTH, 0, values, lambda: numbers.astype(precision) / 7)
    np.testing.assert_array_equal(forecast.paths.T, numbers + 250 + values[:, :1])


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.floats(0, 4), st.integers(1, 80))
def test_summaries_read_from_the_table_are_those_of_the_values(seed, lean, horizon):
    generator, rain = np.random.default_rng(seed), next(each for each in STATION.series if each.variable == "rain")
    values = rain.values * (np.arange(len(rain.values)) % 36 > seed % 12)
    (fitted,), span = fit_all([replace(rain, values=values)], {}), rain.end + np.arange(horizon)
    anomalies = generator.normal(0, lean, horizon), generator.uniform(0.4, 1.6, horizon)
    ours = AmountForecast(rain.key, rain.step, fitted["climate"], (span, span % 36), anomalies, None)
    levels = (0.0001, 0.1, 1 / 3, 0.5, 0.999)
    np.testing.assert_allclose(ours.mean(), ours.values.mean(axis=1), atol=1e-9)
    np.testing.assert_allclose(ours.quantiles(levels), np.quantile(ours.values, levels, 1, method="hazen"), atol=1e-9)
    assert not np.signbit(ours.mean()).any()
