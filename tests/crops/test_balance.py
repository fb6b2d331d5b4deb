from datetime import date, timedelta
from itertools import groupby, pairwise, product
from math import exp

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dasarian.core import periods
from dasarian.core.steps import Step
from dasarian.crops.balance import SPIN_UP, Calendar, Field, balance
from dasarian.crops.catalog import CROPS, Crop
from dasarian.crops.choice import REPEATED, best_planting, best_sequence, options_of
from dasarian.crops.conditions import Conditions

START = periods.period_of(Step.DASARIAN, date(2027, 6, 11))


def field_of(seed, conditions, paths=40, wetness=1.0):
    generator = np.random.default_rng(seed)
    season = wetness * (45 + 40 * np.cos(2 * np.pi * (START + np.arange(-SPIN_UP, 80)) / 36))
    rain = generator.gamma(2, season[:, None] / 2, (len(season), paths))
    return Field(START, rain[SPIN_UP:], generator.uniform(3, 6, (80, paths)), rain[:SPIN_UP], conditions)


def walked(field, crop, planting, path):
    """The irrigation need and the satisfaction of one planting on one path, counted day by day."""
    first = date.fromisoformat(periods.label(Step.DASARIAN, START + planting))
    ages, kc = range(-30 * crop.flooded, crop.days), crop.daily_kc()
    capacity = 100 * crop.root_depth
    stored, demands, needs, met = field.moisture[planting, path] * capacity, 0, 0, 0
    for period, group in groupby(ages, lambda age: periods.period_of(Step.DASARIAN, first + timedelta(age - ages[0]))):
        days, rain, et0 = list(group), field.rain[period - START, path], field.et0[period - START, path]
        share, loss = len(days) / periods.days_in(Step.DASARIAN, period), 1.1 * et0 + 2
        demand = sum(kc[age] * et0 for age in days if age >= 0)
        useful = rain * (125 - 0.6 * rain) / 125 if rain <= 250 / 3 else 125 / 3 + 0.1 * rain
        if crop.flooded:
            soaking, useful = loss * exp(loss * 30 / 250) / (exp(loss * 30 / 250) - 1), 0.7 * rain
            demand += sum(soaking if age < 0 else 2 + 50 / 15 * (30 <= age < 45 or 60 <= age < 75) for age in days)
        available = stored + rain * share
        used = min(demand * min(1, available / ((1 - crop.depletion) * capacity)), available)
        stored, need = min(available - used, capacity), max(demand - useful * share, 0)
        demands, needs, met = demands + demand, needs + need, met + (demand - need if crop.flooded else used)
    return needs, 100 * met / demands


@given(st.sampled_from(list(CROPS.values())), st.integers(0, 35), st.integers(0, 3))
def test_all_dates_at_once_equal_one_planting_walked_by_hand(crop, planting, path):
    field = field_of(1, Conditions(), paths=4)
    found = balance(field, Calendar(crop, field.conditions, START))
    expected = walked(field, crop, planting, path)
    assert (found.irrigation[planting, path], found.satisfaction[planting, path]) == pytest.approx(expected, abs=1e-3)


@given(st.lists(st.integers(5, 90), min_size=4, max_size=4), st.integers(0, 60), st.integers(0, 143), st.booleans())
def test_every_day_of_a_crop_is_counted_once(stages, preparation, shift, flooded):
    crop = Crop("own", (1, 1, 1), stages, flooded=flooded)
    calendar = Calendar(crop, Conditions(preparation_days=preparation), START + shift)
    assert set(calendar.growing.sum(axis=0)) == {sum(stages)}
    assert set(calendar.preparing.sum(axis=0)) == {preparation * flooded}
    assert (calendar.lengths == np.count_nonzero(calendar.days, axis=0)).all()


def test_the_soil_carries_water_across_new_year():
    rain = np.zeros((80, 1))
    rain[periods.period_of(Step.DASARIAN, date(2027, 12, 21)) - START] = 500
    field = Field(START, rain, np.full((80, 1), 4.0), np.zeros((SPIN_UP, 1)), Conditions())
    # Sown on 1 January into 95 mm of stored water, of which it draws nearly all.
    found = balance(field, Calendar(CROPS["soybean"], field.conditions, START))
    assert found.satisfaction[20, 0] * found.demand[20, 0] / 100 == pytest.approx(95, abs=1)


def options_for(field, names):
    calendars = [Calendar(CROPS[name], field.conditions, START) for name in names]
    return [each for one in calendars for each in options_of(one, balance(field, one), field.conditions)]


def judged(sequence, conditions):
    """A sequence's worth and its chance of failure, from their definitions."""
    crops = [option.calendar.crop for option, _ in sequence]
    repeats = [False, *(one is other and not one.flooded for one, other in pairwise(crops))]
    worth = sum(option.worth[day] * REPEATED**again for (option, day), again in zip(sequence, repeats, strict=True))
    failed = sum(option.balance.satisfaction[day] < 50 for option, day in sequence if not option.irrigated)
    given = sum(option.balance.irrigation[day] for option, day in sequence if option.irrigated)
    return worth, np.mean((failed > 0) | (given > conditions.water_supply))


def every_sequence(options, earliest=0, deadline=None, left=3):
    for option, day in product(options, range(earliest, 36)):
        end, last = day + option.calendar.lengths[day], deadline or day + 36
        if end <= last and option.safe[day]:
            yield [(option, day)]
            for rest in every_sequence(options, end, last, left - 1) if left > 1 else ():
                yield [(option, day), *rest]


@pytest.mark.parametrize(("supply", "risk", "wetness"), [(0, 0.2, 1), (0, 0.05, 1.8), (300, 0.1, 0.7), (850, 0.2, 1)])
def test_the_sequence_is_the_best_of_all_that_are_safe(supply, risk, wetness):
    conditions = Conditions(water_supply=supply, risk=risk)
    options = options_for(field_of(2, conditions, wetness=wetness), ["paddy", "soybean"])
    safe = (
        worth for worth, failure in (judged(each, conditions) for each in every_sequence(options)) if failure <= risk
    )
    worth, failure = judged(best_sequence(options, conditions), conditions)
    assert failure <= risk
    assert worth == pytest.approx(max(safe))


def test_the_window_holds_the_best_date_and_only_safe_ones():
    (rain_fed,) = options_for(field_of(3, Conditions(), paths=200, wetness=0.7), ["maize"])
    _, best, (first, last) = best_planting([rain_fed])
    assert first <= best <= last
    assert rain_fed.safe[first : last + 1].all()
    assert not rain_fed.safe.all()
    # The rains peak at New Year, in the middle of a crop sown in about November.
    assert periods.label(Step.DASARIAN, START + best)[5:7] in ("10", "11", "12")
