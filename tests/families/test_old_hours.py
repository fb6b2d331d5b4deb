"""An hourly record that stopped long ago."""

from dataclasses import replace

import numpy as np
import pytest

from dasarian.core.errors import CannotFitError
from dasarian.core.series import Panel, Series
from dasarian.core.steps import Step
from dasarian.families import family_named

START, YEAR = 24 * 18_000, 24 * 365


def record(days):
    """Warmest on day 0 and coolest half a year later, by 10 °C."""
    hours, generator = np.arange(24 * days), np.random.default_rng(0)
    weather = 5 * np.cos(2 * np.pi * hours / YEAR) + 3 * np.sin(2 * np.pi * hours / 24)
    weather += generator.normal(size=days).repeat(24) + generator.normal(0, 0.3, len(hours))
    both = {"temperature": 25 + weather, "humidity": 60 - 2 * weather}
    return Panel.of([Series("a", name, Step.HOUR, START, values) for name, values in both.items()])


@pytest.mark.parametrize("name", ["outlook", "climatology", "rbf"])
def test_the_season_that_is_asked_for_is_used_and_one_that_was_never_seen_is_refused(name):
    family, whole = family_named(name), record(365)
    unit = family.units(whole)[0]
    lately = unit.with_series([each.with_values(each.end - 24 * 25, each.values[-24 * 25 :]) for each in unit.series])
    fitted, cool = family.fit_checked(lately), START + 5 * YEAR + 24 * 183
    forecast = family.forecast(fitted, unit.until(cool), 24)[0]
    assert forecast.mean().mean() == pytest.approx(20, abs=0.6)
    assert np.ptp(forecast.quantiles([0.1, 0.9]), axis=0).min() > 2
    assert forecast.paths.mean(axis=1).std() > 0.8
    assert [each.code for each in forecast.warnings] == ["family.old_hours"]
    with pytest.raises(CannotFitError, match="cannot be forecast"):
        family.forecast(fitted, lately.until(cool), 24)


@pytest.mark.parametrize("name", ["outlook", "climatology"])
def test_one_new_reading_on_an_old_record_leaves_it_a_forecast(name):
    family, old = family_named(name), record(365).series[0]
    today = replace(old, start=START + 5 * YEAR + 24 * 183, values=np.array([21.0]))
    unit = Panel.of([old.updated(today)])
    assert family.forecast(family.fit_checked(unit), unit, 24)[0].mean().mean() == pytest.approx(20, abs=0.6)
