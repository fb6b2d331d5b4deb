"""What every family in the registry must do."""

from dataclasses import asdict, replace
from datetime import date, datetime
from functools import cache

import numpy as np
import pytest

from dasarian.core import synthetic
from dasarian.core.aggregation import aggregate, series_of
from dasarian.core.errors import CannotFitError
from dasarian.core.paths import PATHS
from dasarian.core.series import Panel
from dasarian.core.steps import Step
from dasarian.families import REGISTRY, family_named
from dasarian.store import shards

CASES = [(name, step) for name in REGISTRY for step in family_named(name).minimum_history]
every_case = pytest.mark.parametrize(("name", "step"), CASES)


@cache
def units(name, step):
    """A unit of work for rain and one for humidity, where the family takes them."""
    family = family_named(name)
    if step is Step.HOUR:
        panel = Panel.of(series_of(synthetic.logger(datetime(2024, 3, 5, 7), days=60), step), [synthetic.LOGGER])
    else:
        source = (synthetic.network if family.unit == "network" else synthetic.station)(date(2024, 3, 1), years=10)
        panel = Panel.of([aggregate(series, step) for series in source.series], source.sites.values())
    found = family.units(panel.with_series([series for series in panel.series if family.suits(series)]))
    return [unit for unit in found if {"rain", "humidity"} & {key.variable for key in unit.keys}]


@cache
def fitted_units(name, step):
    return [(family_named(name).fit_checked(unit), unit) for unit in units(name, step)]


def changed(unit, change):
    return unit.with_series([replace(series, values=change(series.values.copy())) for series in unit.series])


def assert_sound(forecasts, unit, horizon):
    assert [forecast.key for forecast in forecasts] == unit.keys
    for forecast in forecasts:
        low, high = forecast.variable.bounds(unit.step)
        assert forecast.start == unit.end
        assert forecast.paths.shape == (PATHS, horizon)
        assert ((low <= forecast.paths) & (forecast.paths <= high)).all()
        np.testing.assert_array_equal(np.sort(forecast.paths.T), forecast.values)


@every_case
@pytest.mark.parametrize("horizon", [1, 36, 90])
def test_forecasts_are_sound(name, step, horizon):
    assert units(name, step)
    for fitted, unit in fitted_units(name, step):
        assert_sound(family_named(name).forecast(fitted, unit, horizon), unit, horizon)


@every_case
def test_a_second_fit_stored_and_loaded_gives_the_same_paths(name, step):
    family = family_named(name)
    for fitted, unit in fitted_units(name, step):
        again = shards.from_bytes(shards.to_bytes(family.fit_checked(unit)))
        for first, second in zip(family.forecast(fitted, unit, 12), family.forecast(again, unit, 12), strict=True):
            np.testing.assert_allclose(first.paths, second.paths, atol=1e-9)


@every_case
def test_a_longer_horizon_changes_no_earlier_quantile(name, step):
    for fitted, unit in fitted_units(name, step):
        short, long = (family_named(name).forecast(fitted, unit, horizon)[0] for horizon in (6, 50))
        np.testing.assert_allclose(short.values, long.values[:6], atol=1e-3)


@every_case
def test_gaps_and_a_late_start(name, step):
    def with_gaps(values):
        values[::17] = values[-2:] = np.nan
        return values

    family = family_named(name)
    for fitted, unit in fitted_units(name, step):
        late = changed(unit, with_gaps).until(unit.end + 3 * step.cycle + 1)
        assert_sound(family.forecast(fitted, late, 12), late, 12)


@every_case
def test_a_constant_record_is_forecast_or_refused_with_a_reason(name, step):
    family, constant = family_named(name), changed(units(name, step)[0], np.zeros_like)
    try:
        fitted = family.fit_checked(constant)
    except CannotFitError:
        assert not family.fits_in_request
        return
    forecasts = family.forecast(fitted, constant, 12)
    assert_sound(forecasts, constant, 12)
    assert forecasts[0].mean().max() < 0.01


@every_case
def test_too_short_a_history_names_the_minimum(name, step):
    family, unit = family_named(name), units(name, step)[0]
    with pytest.raises(CannotFitError, match=f"at least {family.minimum_history[step]}"):
        family.fit_checked(unit.until(unit.start + 5))


@pytest.mark.parametrize("name", REGISTRY)
def test_declaration(name):
    family = family_named(name)
    assert family.name == name
    assert family.options(**asdict(family.options())) == family.options()
