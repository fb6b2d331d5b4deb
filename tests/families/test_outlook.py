"""Outlook on records whose truth is known because the test made them."""

from dataclasses import replace
from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

from dasarian.core import periods, synthetic
from dasarian.core.aggregation import series_of
from dasarian.core.errors import CannotFitError
from dasarian.core.series import Panel, Series
from dasarian.core.steps import Step
from dasarian.families import family_named
from dasarian.families.outlook import memories, state

OUTLOOK = family_named("outlook")
TODAY = date(2026, 1, 1)


def record(variable, values, step=Step.DASARIAN, indices=None):
    end = periods.period_of(step, TODAY)
    return Panel.of([Series("farm", variable, step, end - len(values), np.array(values, float))], indices=indices)


def forecast(unit, horizon=36, fitted_on=None):
    return OUTLOOK.forecast(OUTLOOK.fit_checked(fitted_on or unit), unit, horizon)[0]


def red_noise(seed, count, rho):
    return lfilter([np.sqrt(1 - rho**2)], [1, -rho], np.random.default_rng(seed).standard_normal(count))


@pytest.mark.parametrize("name", ["outlook", "climatology"])
def test_months_that_are_always_dry_forecast_zero_and_humidity_stays_below_100(name):
    family, generator = family_named(name), np.random.default_rng(0)
    rain = np.tile([400, 350, 250, 100, 20, 0, 0, 0, 5, 80, 250, 380], 12) * generator.gamma(4, 0.25, 144)
    units = record("rain", rain, Step.MONTH), record("humidity", generator.normal(99, 1, 144).clip(max=100), Step.MONTH)
    wet, humid = (family.forecast(family.fit_checked(unit), unit, 12)[0] for unit in units)
    assert wet.paths.min() == wet.paths[:, 5:8].max() == 0
    assert wet.mean()[0] == pytest.approx(400, rel=0.2)
    assert humid.paths.max() <= 100


@given(st.integers(0, 999), st.sampled_from(["rain", "wind_speed"]), st.floats(0, 0.3))
def test_quantiles_of_five_skewed_years_with_gaps_never_cross(seed, variable, share_of_gaps):
    generator = np.random.default_rng(seed)
    values = generator.lognormal(0, 1.5, 180).clip(max=70)
    values[generator.random(180) < share_of_gaps] = np.nan
    quantiles = forecast(record(variable, values)).quantiles(np.arange(1, 20) / 20)
    assert (quantiles >= 0).all()
    assert (np.diff(quantiles, axis=0) >= 0).all()


def test_a_desert_keeps_its_rare_storms():
    generator = np.random.default_rng(1)
    rain = np.where(generator.random(1080) < 0.04, generator.exponential(15, 1080), 0)
    result = forecast(record("rain", rain))
    assert result.quantiles([0.8]).max() == 0
    assert result.mean().sum() == pytest.approx(rain.sum() / 30, rel=0.35)


def test_a_season_that_was_never_observed_is_refused():
    values = np.where(np.arange(360) % 36 < 12, np.nan, 25.0)
    with pytest.raises(CannotFitError, match="12 of the year's 36 dasarians were never observed"):
        forecast(record("temperature", values))


def test_a_warm_spell_raises_the_first_leads_and_fades_to_climatology():
    usual = 26 + red_noise(2, 1080, 0.8)
    warm = usual + 2 * (np.arange(1080) >= 1074)
    trained = record("temperature", usual)
    rise = forecast(record("temperature", warm), 144, trained).mean() - forecast(trained, 144).mean()
    assert rise[0] == pytest.approx(0.8 * 2, abs=0.4)
    assert rise[0] > rise[8] > rise[35] > 0
    assert abs(rise[-1]) < 0.02


def test_most_of_a_jump_in_level_is_followed_but_one_wild_value_is_not():
    usual = 5 + np.random.default_rng(3).normal(0, 0.5, 720)
    trained = record("sunshine", usual)
    jumped = forecast(record("sunshine", usual + 2 * (np.arange(720) >= 702)), fitted_on=trained)
    spiked = forecast(record("sunshine", usual + 15 * (np.arange(720) == 719)), fitted_on=trained)
    assert 5 + 2 * 2 / 3 < jumped.mean()[18:].mean() < 7
    assert spiked.mean()[18:].mean() == pytest.approx(5, abs=0.3)


def test_the_binned_posterior_is_close_to_the_exact_one():
    variances, count = np.array([0.4, 0.2, 0.1, 0.1, 0.1, 0.1]), 36 * state.YEARS
    rho, lags = memories.decay(36), np.arange(count)
    prior = sum(v * r ** np.abs(lags[:, None] - lags) for v, r in zip(variances[1:], rho, strict=True))
    covariance = prior + variances[0] * np.eye(count)
    anomalies = np.linalg.cholesky(covariance) @ np.random.default_rng(4).standard_normal(count)
    known = (lags < count - 60) | (lags >= count - 25)
    exact = prior[-1, known] @ np.linalg.solve(covariance[np.ix_(known, known)], anomalies[known])
    ours = state.state_of(np.where(known, anomalies, np.nan), None, variances, 36, may_jump=False)
    assert ours.mean.sum() == pytest.approx(exact, abs=0.05)


def test_el_nino_dries_the_coming_months_and_counts_for_less_as_it_ages():
    nino = red_noise(5, 720, 0.93)
    rain = np.random.default_rng(5).gamma(4, 20, 1440) * np.exp(-0.4 * nino[-480:].repeat(3))
    index = Series("ocean", "nino34", Step.MONTH, periods.period_of(Step.MONTH, TODAY) - 720, nino)
    trained = record("rain", rain, indices={"nino34": index})
    fitted = OUTLOOK.fit_checked(trained)

    def first_quarter(value, months_late):
        values = np.append(nino[: 714 - months_late], [value] * 6)
        unit = replace(trained, indices={"nino34": replace(index, values=values)}).until(trained.end)
        unit = unit.with_series([replace(unit.series[0], values=np.append(rain[:-54], [np.nan] * 54))])
        return OUTLOOK.forecast(fitted, unit, 9)[0].mean().sum()

    fresh, late = (first_quarter(2, age) / first_quarter(-2, age) for age in (0, 6))
    assert fresh < 0.45
    assert fresh < late < 1


def test_paths_keep_the_correlation_of_neighbours_and_of_variables():
    gauges, station = synthetic.network(TODAY, years=30), synthetic.station(TODAY, years=30)
    north, east = (forecast(unit).paths for unit in OUTLOOK.units(gauges)[:2])
    by_name = {unit.keys[0].variable: forecast(unit).paths for unit in OUTLOOK.units(station)}

    def correlation(one, other):
        return np.mean([np.corrcoef(one[:, lead], other[:, lead])[0, 1] for lead in range(9)])

    assert correlation(north, east) == pytest.approx(0.68, abs=0.1)
    assert correlation(by_name["rain"], by_name["sunshine"]) == pytest.approx(-0.55, abs=0.15)
    assert abs(correlation(north, by_name["rain"])) < 0.12


def test_a_young_station_is_linked_to_its_old_neighbour():
    values = 27 + red_noise(3, 30 * 36, 0.2)
    old, young = (forecast(record("temperature", each)).paths for each in (values, values[-8 * 36 :]))
    # Equal weights for all 30 years would give the square root of 8/30, which is 0.52.
    assert np.mean([np.corrcoef(old[:, lead], young[:, lead])[0, 1] for lead in range(36)]) > 0.65


def test_a_districts_yearly_total_is_calibrated():
    inside = []
    for seed in range(40):
        panel = synthetic.network(TODAY, years=30, seed=seed)
        for origin in (panel.end - 36, panel.end - 108, panel.end - 180):
            totals = sum(forecast(unit).paths.sum(axis=1) for unit in OUTLOOK.units(panel.until(origin)))
            actual = sum(series.between(origin, origin + 36).sum() for series in panel.series)
            inside.append(np.quantile(totals, 0.1) <= actual <= np.quantile(totals, 0.9))
    assert 0.7 <= np.mean(inside) <= 0.9


def hourly_rmse(series, training_hours, stride):
    whole = Panel.of([series])
    fitted, errors, yesterday = OUTLOOK.fit_checked(whole.until(series.start + training_hours)), [], []
    for origin in range(series.start + training_hours, series.end - 23, stride):
        actual = series.between(origin, origin + 24)
        errors.append(OUTLOOK.forecast(fitted, whole.until(origin), 24)[0].mean() - actual)
        yesterday.append(series.between(origin - 24, origin) - actual)
    return np.sqrt(np.nanmean(np.square(errors))), np.sqrt(np.nanmean(np.square(yesterday)))


def test_hours_beat_the_same_hour_yesterday():
    ours, yesterday = hourly_rmse(series_of(synthetic.logger(datetime(2026, 1, 1), days=200))[0], 24 * 120, 29)
    assert ours < 0.87 * yesterday


@pytest.mark.parametrize(("variable", "best_peer"), [("temperature", 1.22), ("humidity", 6.76)])
def test_hours_match_the_best_peer_at_petrolina(shared, variable, best_peer):
    values = pd.read_csv(shared / "benchmark" / "hourly-petrolina.csv")[variable].to_numpy()
    series = Series("petrolina", variable, Step.HOUR, periods.parse_period(Step.HOUR, "2015-01-01"), values)
    assert hourly_rmse(series, 24 * 731, 61)[0] <= best_peer


def test_hours_forecast_from_old_data_allow_for_the_seasons():
    hours = np.arange(24 * 730)
    values = (
        25 + 6 * np.sin(2 * np.pi * hours / 8766) + 4 * np.sin(2 * np.pi * hours / 24) + red_noise(6, len(hours), 0.95)
    )
    whole, inside = record("temperature", values, Step.HOUR), []
    fitted = OUTLOOK.fit_checked(whole.until(whole.start + 8760))
    for last in range(whole.start + 8760, whole.end - 24 * 61, 24 * 11):
        low, high = OUTLOOK.forecast(fitted, whole.until(last).until(last + 24 * 60), 24)[0].quantiles([0.1, 0.9])
        actual = whole.series[0].between(last + 24 * 60, last + 24 * 61)
        inside.append((low <= actual) & (actual <= high))
    assert 0.65 <= np.mean(inside) <= 0.95


def test_there_is_no_sun_at_night():
    daylight = np.sin(2 * np.pi * (np.arange(1440) - 6) / 24).clip(0).round(3)
    unit = record("solar_radiation", daylight * np.random.default_rng(7).uniform(300, 900, 1440), Step.HOUR)
    assert (forecast(unit, 24).paths.max(axis=0) > 0).tolist() == (daylight[:24] > 0).tolist()
