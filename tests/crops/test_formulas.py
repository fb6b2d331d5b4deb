"""The expected values of evapotranspiration are the worked examples of FAO-56."""

from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dasarian.core import periods
from dasarian.core.errors import CannotFitError
from dasarian.core.series import Site
from dasarian.core.steps import Step
from dasarian.crops import fao56, water
from dasarian.crops.catalog import CROPS
from dasarian.crops.conditions import Conditions
from dasarian.crops.reference import method_for, reference_et

LYON = Site("Lyon", 45 + 43 / 60, elevation=200)


def et0_on(day, site, conditions=None, **weather):
    conditions = conditions or Conditions()
    method = method_for(site, set(weather), conditions)
    inputs = {name: np.array([[float(weather[name])]]) for name in method.inputs}
    dasarian = np.array([periods.period_of(Step.DASARIAN, day)])
    return reference_et(method, site, dasarian, inputs, conditions).item(), method


def test_examples_8_to_10_sun_and_radiation():
    assert fao56.sun(-20, 246) == pytest.approx((32.194, 11.666), abs=1e-3)
    top, daylight = fao56.sun(-22.9, 135)
    assert (top, daylight) == pytest.approx((25.111, 10.895), abs=1e-3)
    assert fao56.radiation_from_sunshine(220 / 31, daylight, top) == pytest.approx(14.456, abs=1e-3)


def test_example_14_wind():
    assert fao56.wind_at_two_metres(3.2, 10) == pytest.approx(2.3934, abs=1e-4)


def test_example_17_bangkok():
    top, daylight = fao56.sun(13 + 44 / 60, 105)
    solar = fao56.radiation_from_sunshine(8.5, daylight, top)
    net = fao56.net_radiation(25.6, 34.8, 2.85, solar, top, 2)
    assert (top, solar, net) == pytest.approx((38.058, 22.651, 14.333), abs=1e-3)
    assert fao56.penman_monteith(25.6, 34.8, 2.85, 2, net, 2, soil_heat=0.14) == pytest.approx(5.7161, abs=1e-3)


def test_example_18_brussels_with_its_wind_at_ten_metres():
    weather = {"temperature_min": 12.3, "temperature_max": 21.5, "sunshine": 9.25, "wind_speed": 10 / 3.6}
    # The example's vapour pressure, 1.4086 kPa, is this dew point.
    found, method = et0_on(date(2023, 7, 6), Site("Brussels", 50.8, elevation=100), dew_point=12.066, **weather)
    assert (round(found, 2), [each.code[4:] for each in method.assumed]) == (3.88, ["wind_height"])


def test_measured_radiation_and_humidity_give_example_18_too():
    weather = {"temperature_min": 12.3, "temperature_max": 21.5, "wind_speed": 2.0776, "sunshine": 0}
    weather |= {"solar_radiation": 22.072 / 0.0864, "humidity": 100 * 1.4086 / 1.997}
    found, _ = et0_on(date(2023, 7, 6), Site("Brussels", 50.8, elevation=100), Conditions(wind_height=2), **weather)
    assert round(found, 2) == 3.88


def test_example_20_lyon_from_temperature_alone():
    weather = {"temperature_min": 14.8, "temperature_max": 26.6}
    found, method = et0_on(date(2023, 7, 15), LYON, **weather)
    assert found == pytest.approx(4.56, abs=0.01)
    assert {each.code[4:] for each in method.assumed} == {"radiation_from_range", "dew_point_at_minimum", "usual_wind"}
    assert round(et0_on(date(2023, 7, 15), LYON, Conditions(et0_method="hargreaves"), **weather)[0], 1) == 5.0
    assert et0_on(date(2023, 7, 15), LYON, Conditions(coastal=True), **weather)[0] > found + 0.3


@pytest.mark.parametrize(
    ("site", "variables", "method", "missing"),
    [
        (Site("farm"), {"rain"}, "penman_monteith", ["latitude"]),
        (LYON, {"temperature", "sunshine", "humidity"}, "hargreaves", ["temperature_min", "temperature_max"]),
    ],
)
def test_what_is_missing_is_named(site, variables, method, missing):
    with pytest.raises(CannotFitError) as refusal:
        method_for(site, variables, Conditions(et0_method=method))
    assert refusal.value.extra["missing"] == missing
    assert all(name in refusal.value.message for name in missing)


@given(st.floats(-90, 90), st.integers(1, 12), st.floats(-60, 40), st.floats(-2, 20), st.floats(0, 24))
def test_et0_is_finite_from_pole_to_pole(latitude, month, low, spread, sunshine):
    weather = {"temperature_min": low, "temperature_max": low + spread, "sunshine": sunshine}
    assert 0 <= et0_on(date(2023, month, 15), Site("anywhere", latitude), **weather)[0] < 20


@pytest.mark.parametrize(
    ("method", "months", "dasarians"),
    [("usda", [46, 84, 150, 155], [25.68, 51.667]), ("fao", [20, 56, 176, 216], [16, 72])],
)
def test_effective_rain(method, months, dasarians):
    assert water.effective_rain(np.array([50, 100, 250, 300]), method, periods_in_month=1) == pytest.approx(months)
    assert water.effective_rain(np.array([30, 100]), method) == pytest.approx(dasarians, abs=1e-3)


def test_dependable_rain_is_the_third_driest_of_ten():
    years = np.array([70, 10, np.nan, 50, 100, 30, 20, 90, 40, 80, 60])[:, None]
    assert water.recorded_dependable_rain(years) == [30]


@pytest.mark.parametrize(
    ("inputs", "rate"),
    [((5, 30, 250), 11.0818), ((7.5, 30, 250), 12.6384), ((7.5, 45, 300), 11.1054), ((0, 25, 250), 10)],
)
def test_land_preparation(inputs, rate):
    assert water.preparation_rate(*inputs) == pytest.approx(rate, abs=1e-4)


def test_the_soil_bucket():
    stored, used = 50, []
    for rain, demand in zip([40, 10, 0, 0, 80, 20], [20, 35, 50, 55, 45, 30], strict=True):
        taken, stored = water.soil_step(stored, rain, demand, 100, 0.5)
        used.append(taken)
    assert used == [20, 35, 45, 0, 45, 30]


def test_the_crop_curve():
    kc = CROPS["maize"].daily_kc()
    assert len(kc) == 125
    assert kc[[0, 19, 26, 54, 94, 109, 124]] == pytest.approx([0.3, 0.3, 0.48, 1.2, 1.2, 0.775, 0.35])
