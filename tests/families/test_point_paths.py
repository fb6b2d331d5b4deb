"""The paths that a point method gets from its own past errors."""

from dataclasses import replace
from datetime import date, datetime

import numpy as np
import pytest

from dasarian.core import synthetic
from dasarian.core.aggregation import aggregate, series_of
from dasarian.core.series import Panel, Series
from dasarian.core.steps import Step
from dasarian.families import REGISTRY, family_named
from dasarian.families.point.lags import training_rows
from dasarian.families.point.method import Method
from dasarian.families.point.rehearsal import point_family
from dasarian.verification.backtest import backtest, origins, replay

POINT_FAMILIES = [name for name in REGISTRY if not family_named(name).fits_in_request]


def family_of(project, learn=lambda unit, options: {}):
    method = Method(learn=lambda *given: learn(*given) | {"memory": 1, "findings": {}}, project=project, refit_every=2)
    return point_family(method, steps=(Step.DASARIAN, Step.MONTH), name="test", summary="", unit="network")


PERSISTENCE = family_of(lambda model, lags, origins, horizon: lags.repeat(horizon, axis=-1))


def constant(value):
    return family_of(lambda model, lags, origins, horizon: np.full((*lags.shape[:2], horizon), value))


def unit_of(*rows, variable="temperature", step=Step.DASARIAN):
    return Panel.of([Series(f"s{i}", variable, step, 0, row) for i, row in enumerate(rows)])


def forecasts_of(family, unit, horizon=36, later=0):
    return family.forecast(family.fit_checked(unit), unit.until(unit.end + later), horizon)


def noise(*shape):
    return np.random.default_rng(0).standard_normal(shape)


def test_an_unbiased_method_keeps_its_own_forecast_and_gets_its_errors_spread():
    (forecast,) = forecasts_of(constant(20.0), unit_of(20 + 2 * noise(36 * 15)))
    np.testing.assert_allclose(forecast.mean(), 20, atol=0.6)
    assert np.median(np.abs(forecast.mean() - 20)) < 1e-4
    low, high = forecast.quantiles([0.1, 0.9])
    assert np.mean(high - low) == pytest.approx(2 * 2 * 1.2816, rel=0.1)


def test_a_clear_bias_is_corrected():
    (forecast,) = forecasts_of(constant(10.0), unit_of(20 + noise(36 * 15)))
    np.testing.assert_allclose(forecast.mean(), 20, atol=0.6)


def test_errors_keep_to_their_season():
    size = np.where(np.arange(36) < 18, 5, 0.1)
    (forecast,) = forecasts_of(constant(20.0), unit_of(20 + (size * noise(15, 36)).ravel()[:-9]), 36, later=9)
    np.testing.assert_allclose(forecast.values.std(axis=1)[[9, 27]], [5, 0.1], rtol=0.35)


def test_errors_are_out_of_sample():
    """A method that knows every value that it was fitted to, and nothing else, must not look certain."""

    def recall(model, lags, origins, horizon):
        known = Series("", "", Step.DASARIAN, 0, model["seen"])
        return np.nan_to_num([[known.between(origin, origin + horizon)] for origin in origins], nan=20)

    family = family_of(recall, lambda unit, options: {"seen": unit.series[0].values})
    (forecast,) = forecasts_of(family, unit_of(20 + noise(36 * 10)))
    assert forecast.values.std(axis=1).mean() == pytest.approx(1, abs=0.15)


def test_spread_grows_with_the_lead_and_with_the_age_of_the_last_observation():
    walks = unit_of(*0.2 * noise(20, 36 * 15).cumsum(axis=1))
    fresh, stale = (
        np.mean([each.values.std(axis=1) for each in forecasts_of(PERSISTENCE, walks, later=later)], axis=0)
        for later in (0, 8)
    )
    np.testing.assert_allclose(fresh[[0, 8]], [0.2, 0.2 * 9**0.5], rtol=0.12)
    assert stale[0] == pytest.approx(fresh[8], rel=1e-4)


def test_paths_move_together_over_leads_and_sites_as_the_errors_did():
    walks = 0.2 * noise(2, 36 * 15).cumsum(axis=1)
    first, mirror, other = forecasts_of(PERSISTENCE, unit_of(walks[0], -walks[0], walks[1]))
    assert np.corrcoef(first.paths[:, 20], first.paths[:, 21])[0, 1] > 0.9
    assert np.corrcoef(first.paths[:, 0], mirror.paths[:, 0])[0, 1] < -0.9
    assert abs(np.corrcoef(first.paths[:, 0], other.paths[:, 0])[0, 1]) < 0.3
    (white,) = forecasts_of(constant(0.0), unit_of(noise(36 * 15)))
    assert abs(np.corrcoef(white.paths[:, 20], white.paths[:, 21])[0, 1]) < 0.3


def test_gaps_among_the_lags_are_filled_from_climatology_with_a_warning():
    values = np.tile(np.arange(12.0), 6)
    whole = unit_of(values, values + 1, step=Step.MONTH)
    holed = unit_of(np.r_[values[:-1], np.nan], values + 1, step=Step.MONTH)
    fitted = PERSISTENCE.fit_checked(whole)
    (expected, _), (forecast, neighbour) = (PERSISTENCE.forecast(fitted, unit, 3) for unit in (whole, holed))
    np.testing.assert_allclose(forecast.mean(), expected.mean(), atol=1e-4)
    assert not expected.warnings
    assert "filled from climatology: 1 of s0 temperature" in neighbour.warnings[0]


@pytest.mark.parametrize(("later", "horizon"), [(72, 36), (0, 72)], ids=["stale", "second year"])
def test_unknown_lags_vary_as_a_record_does(later, horizon):
    """This method's forecast is 20 on average for real lags, and 30 for their mean."""
    family = family_of(lambda model, lags, origins, horizon: (30 - 10 * (lags - 20) ** 2).repeat(horizon, axis=-1))
    signs = np.random.default_rng(0).permuted(np.tile([[1.0], [-1.0]], (12, 36)), axis=0)
    (forecast,) = forecasts_of(family, unit_of(20 + signs.ravel()), horizon, later)
    np.testing.assert_allclose(forecast.mean()[-36:], 20, atol=1)


@pytest.mark.parametrize("years", [4, 14])
def test_the_range_of_a_years_mean_holds(years):
    values = 20 + noise(200, years + 1, 36) + 0.5 * np.random.default_rng(1).standard_normal((200, years + 1, 1))
    forecasts = forecasts_of(constant(10.0), unit_of(*values[:, :-1].reshape(200, -1)))
    low, high = np.quantile([each.paths.mean(axis=1) for each in forecasts], [0.1, 0.9], axis=1)
    came = values[:, -1].mean(axis=1)
    assert np.mean((low < came) & (came < high)) == pytest.approx(0.8, abs=0.07)


def test_a_path_does_not_depend_on_the_horizon():
    short, long = (forecasts_of(PERSISTENCE, unit_of(noise(36 * 6)), horizon)[0] for horizon in (5, 50))
    np.testing.assert_allclose(short.paths, long.paths[:, :5])


def test_a_filled_value_is_an_input_and_never_a_target():
    values = np.arange(36.0)
    values[17] = np.nan
    inputs, targets = training_rows(Series("a", "rain", Step.MONTH, 0, values), 2)
    assert targets.tolist() == [*range(2, 17), *range(18, 36)]
    # The same month was 5 the year before and 29 the year after.
    assert inputs[15].tolist() == [16, (5 + 29) / 2]


@pytest.mark.parametrize("name", ["svr", "gstar-sur", "nn-gstar-sur"])
def test_months_that_are_always_dry_forecast_no_rain_for_thirty_years(name):
    means = np.array([400, 350, 250, 100, 20, 0, 0, 0, 5, 80, 250, 380])
    rows = (means * np.random.default_rng(0).gamma(8, 1 / 8, (2, 20, 12))).reshape(2, -1)
    family = family_named(name)
    unit = family.units(unit_of(*rows, variable="rain", step=Step.MONTH))[0]
    forecast = forecasts_of(family, unit, 360)[0]
    assert not forecast.values.reshape(30, 12, -1)[:, 5:8].any()
    assert forecast.mean().reshape(30, 12)[:, 0] == pytest.approx(400, rel=0.3)


def gappy_unit(family, years):
    if family.name == "rbf":
        members = series_of(synthetic.logger(datetime(2024, 3, 5), days=7 * years), Step.HOUR)[:2]
    else:
        members = synthetic.network(date(2024, 1, 1), years=years).series[: 1 + 2 * (family.unit == "network")]
    generator = np.random.default_rng(0)
    holes = [np.where(generator.random(len(each.values)) < 0.05, np.nan, each.values) for each in members]
    return Panel.of([replace(each, values=values) for each, values in zip(members, holes, strict=True)])


@pytest.mark.parametrize("name", POINT_FAMILIES)
def test_nothing_after_an_origin_enters_its_forecast(name):
    family = family_named(name)
    unit = gappy_unit(family, 7)
    origin = origins(unit.series[0])[3]
    altered = [np.where(np.arange(each.start, each.end) < origin, each.values, 33.0) for each in unit.series]
    other = unit.with_series([replace(each, values=row) for each, row in zip(unit.series, altered, strict=True)])
    issued = [list(replay(family, each, [origin])) for each in (unit, other, unit.until(origin))]
    assert len(issued[0]) == len(unit.series)
    for first, *others in zip(*issued, strict=True):
        for second in others:
            np.testing.assert_allclose(first.values, second.values, atol=1e-2)


@pytest.mark.parametrize("name", POINT_FAMILIES)
def test_every_origin_of_a_short_record_is_scored(name):
    family = family_named(name)
    unit = gappy_unit(family, 6)
    results = backtest([family, family_named("climatology")], unit)
    for key in unit.keys:
        np.testing.assert_array_equal(results[name][key].sums["count"], results["climatology"][key].sums["count"])


def test_the_intervals_hold_in_a_backtest():
    panel = synthetic.station(date(2024, 1, 1), years=40)
    family, units = family_named("svr"), [Panel.of([aggregate(each, Step.MONTH)]) for each in panel.series]
    covers = [backtest([family], unit)["svr"][unit.keys[0]].table()["cover"] for unit in units]
    assert np.mean(covers) == pytest.approx(0.8, abs=0.05)
