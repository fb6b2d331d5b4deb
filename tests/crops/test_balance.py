from dataclasses import replace
from datetime import date, timedelta
from itertools import groupby
from math import exp

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dasarian.core import periods
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.crops.balance import balance
from dasarian.crops.calendar import Calendar
from dasarian.crops.catalog import CROPS, Crop
from dasarian.crops.choice import COMPUTED
from dasarian.crops.conditions import Conditions
from dasarian.crops.field import SPIN_UP, Field, recorded_false_starts
from dasarian.crops.warmth import Warmth

START = periods.period_of(Step.DASARIAN, date(2027, 6, 11))


def field_of(seed, conditions, paths=40, wetness=1.0):
    generator = np.random.default_rng(seed)
    season = wetness * (45 + 40 * np.cos(2 * np.pi * (START + np.arange(-SPIN_UP, 80)) / 36))
    rain = generator.gamma(2, season[:, None] / 2, (len(season), paths))
    return Field(START, COMPUTED, rain[SPIN_UP:], generator.uniform(3, 6, (80, paths)), rain[:SPIN_UP], conditions)


def grown(field, name):
    return balance(field, Calendar.of(CROPS[name], field.conditions, field.start, field.dates))


def steady(rain, *, earlier=0, warmth=None):
    """One path with 5 mm of ET0 a day. `rain` is that of the first dasarians, and the last goes on."""
    rains = np.array([*rain, *[rain[-1]] * (80 - len(rain))], dtype=float)[:, None]
    before = np.full((SPIN_UP, 1), float(earlier))
    return Field(START, 1, rains, np.full((80, 1), 5.0), before, Conditions(), warmth)


def walked(field, crop, planting, path):
    """The irrigation need and the satisfaction of one planting on one path, counted day by day."""
    first = date.fromisoformat(periods.label(Step.DASARIAN, START + planting))
    ages, kc = range(-30 * crop.transplanted, crop.days), crop.daily_kc()
    layers = (40, 70) if crop.dry_days else (30, 60)
    roots, stored, below, demands, needs, met = 0, 0, field.moisture[planting, path] * 100 * crop.root_depth, 0, 0, 0
    for period, group in groupby(ages, lambda age: periods.period_of(Step.DASARIAN, first + timedelta(age - ages[0]))):
        days, rain, et0 = list(group), field.rain[period - START, path], field.et0[period - START, path]
        share, loss = len(days) / periods.days_in(Step.DASARIAN, period), 1.1 * et0 + 2
        demand = sum(kc[age] * et0 for age in days if age >= 0)
        useful = rain * (125 - 0.6 * rain) / 125 if rain <= 250 / 3 else 125 / 3 + 0.1 * rain
        if crop.flooded:
            soaking, useful = loss * exp(loss * 30 / 250) / (exp(loss * 30 / 250) - 1), 0.7 * rain
            demand += sum(soaking if age < 0 else 2 * (age >= crop.dry_days) for age in days)
            demand += sum(50 / 15 for age in days for layer in layers if layer <= age < layer + 15)
        deeper = min(0.3 + (crop.root_depth - 0.3) * (days[-1] + 1) / sum(crop.stages[:2]), crop.root_depth)
        reached = below * (deeper - roots) / (crop.root_depth - roots) if crop.root_depth - roots > 1e-6 else 0
        roots, below, available = deeper, below - reached, stored + reached + rain * share
        used = min(demand * min(1, available / ((1 - crop.depletion) * 100 * roots)), available)
        stored, need = min(available - used, 100 * roots), max(demand - useful * share, 0)
        below = min(below + available - used - stored, 100 * (crop.root_depth - roots))
        demands, needs, met = demands + demand, needs + need, met + (demand - need if crop.flooded else used)
    return needs, 100 * met / demands


@given(st.sampled_from(list(CROPS)), st.integers(0, COMPUTED - 1), st.integers(0, 3))
def test_all_dates_at_once_equal_one_planting_walked_by_hand(name, planting, path):
    field, crop = field_of(1, Conditions(), paths=4), CROPS[name]
    found, (need, met) = grown(field, name), walked(field, crop, planting, path)
    assert (found.irrigation[planting, path], found.satisfaction[planting, path]) == pytest.approx(
        (need, met), abs=2e-3
    )
    if not crop.flooded:
        assert found.by_water[planting, path] == pytest.approx(max(1 - crop.ky * (1 - met / 100), 0), abs=1e-4)


@given(
    st.lists(st.integers(5, 90), min_size=4, max_size=4), st.integers(0, 60), st.integers(0, 143), st.integers(0, 400)
)
def test_every_day_of_a_crop_is_counted_once(stages, preparation, shift, delay):
    calendar = Calendar(Crop("own", (1, 1, 1), tuple(stages), flooded=True), preparation, START + shift, 36, delay)
    assert set(calendar.growing.sum(axis=0)) == set(calendar.standing.sum(axis=1)) == {sum(stages)}
    assert set(calendar.preparing.sum(axis=0)) == {preparation}
    assert calendar.days[calendar.lengths[:36] - 1, np.arange(36)].all()


def test_the_soil_carries_water_across_new_year():
    rain = np.zeros((80, 1))
    rain[periods.period_of(Step.DASARIAN, date(2027, 12, 21)) - START] = 500
    found = grown(Field(START, 36, rain, np.full((80, 1), 4.0), np.zeros((SPIN_UP, 1)), Conditions()), "soybean")
    # Sown on 1 January into 95 mm of stored water, of which it draws nearly all.
    assert found.satisfaction[20, 0] * found.demand[20, 0] / 100 == pytest.approx(95, abs=1)


@pytest.mark.parametrize(
    ("earlier", "rain", "lives"),
    [
        (0, [60], True),
        (0, [0, 0, 200], False),  # dry soil, however good the rest of the season
        (0, [0, 60], True),  # the seed waits a few days
        (0, [30, 0, 0, 200], False),  # a false start
        (100, [0, 10, 10, 60], True),  # on the moisture that the rains left
        (5, [5], False),
    ],
)
def test_a_seed_needs_a_moist_bed_and_the_rain_that_follows(earlier, rain, lives):
    found = grown(steady(rain, earlier=earlier), "maize")
    assert (found.established.item(), found.yields(irrigated=False).item() > 0) == (lives, lives)
    assert found.yields(irrigated=True).item() == 100


@given(st.integers(0, 10**6), st.floats(0.1, 6))
def test_nothing_establishes_on_under_25_mm_in_a_month_and_more_rain_never_hurts(seed, et0):
    field = replace(field_of(seed, Conditions(), paths=8, wetness=0.5), et0=np.full((80, 1), et0))
    rain = np.concatenate([field.earlier_rain[-1:], field.rain])
    dry = (rain[:-2] + rain[1:-1] + rain[2:])[:COMPUTED] < 25
    for name in ("maize", "paddy", "gogo-rancah"):
        found, wetter = grown(field, name), grown(replace(field, rain=1.5 * field.rain), name)
        assert not (found.established & dry).any()
        assert (wetter.yields(irrigated=False) >= found.yields(irrigated=False) - 1e-3).all()


def test_dry_seeded_rice_starts_on_rain_that_cannot_puddle_a_field():
    field = steady([35] * 4 + [120])
    assert grown(field, "paddy").yields(irrigated=False).item() == 0
    assert grown(field, "gogo-rancah").yields(irrigated=False).item() > 90


@pytest.mark.parametrize(
    ("name", "mean", "high", "expected"),
    [
        ("soybean", 25, 30, 100),
        ("soybean", 35.5, 39, 50),  # halfway from 33 to 38
        ("soybean", 15, 20, 50),  # halfway from 20 to 10
        ("soybean", 9, 20, 0),
        ("paddy", 30, 39, 0),  # pollination fails
        ("wheat", 26.1, 31, 22.5 * (1 - 0.161)),  # the slope from 23 to 27, and 1 % for each degree over 10
    ],
)
def test_temperature_limits_even_an_irrigated_yield(name, mean, high, expected):
    field = steady([0], warmth=Warmth(np.full((80, 1), float(mean)), np.full((80, 1), float(high))))
    assert grown(field, name).yields(irrigated=True).item() == pytest.approx(expected, abs=0.01)


def test_a_date_that_was_often_a_false_start_at_the_gauge_is_one_on_the_paths_too():
    years = np.full((9, 36), 60.0)
    years[:4, 9:12] = [5, 10, 5]
    shares = recorded_false_starts(Series("gauge", "rain", Step.DASARIAN, 36 * 40 + 2, years.ravel()[2:-1]))
    assert (np.flatnonzero(shares).tolist(), shares[10]) == ([10], 4 / 9)
    field = replace(field_of(0, Conditions(), paths=90, wetness=9), false_starts=shares)
    chances = field.seed_establishes.mean(axis=1)
    assert chances[(10 - START) % 36] <= 2 / 3 < 0.9 < chances[(9 - START) % 36]
