from itertools import pairwise, product

import numpy as np
import pytest

from dasarian.core import periods
from dasarian.core.steps import Step
from dasarian.crops.balance import balance
from dasarian.crops.calendar import Calendar
from dasarian.crops.catalog import CROPS
from dasarian.crops.choice import COMPUTED, ROWS, best_planting, options_of
from dasarian.crops.conditions import Conditions
from dasarian.crops.sequence import OUT_OF_TURN, best_sequence, middle_of_rains
from tests.crops.test_balance import START, field_of


def options_for(field, names):
    calendars = [Calendar.of(CROPS[name], field.conditions, START, COMPUTED) for name in names]
    return [each for one in calendars for each in options_of(one, balance(field, one), field.conditions)]


def judged(sequence, conditions):
    """A sequence's worth and its chance of failure, from their definitions."""
    crops = [option.calendar.crop for option, _ in sequence]
    odd = [False, *(not one.flooded and (one is other or other.flooded) for one, other in pairwise(crops))]
    total = sum(option.worth[day] * OUT_OF_TURN**each for (option, day), each in zip(sequence, odd, strict=True))
    failed = sum(way.balance.yields(way.irrigated)[ROWS[day]] < way.failing_yield for way, day in sequence)
    given = sum(way.balance.irrigation[ROWS[day]] for way, day in sequence if way.irrigated)
    return total, np.mean((failed > 0) | (given > conditions.water_supply))


def every_sequence(options, freed, earliest=0, deadline=None, left=3):
    for option, day in product(options, range(earliest, freed.stop)):
        end, last = day + option.calendar.lengths[day], deadline or day + 36
        if end <= last and end in freed and option.safe[day]:
            good = option.usual_yield[day] >= 80
            if good or deadline is None:
                yield [(option, day)]
            for rest in every_sequence(options, freed, end, last, left - 1) if good and left > 1 else ():
                yield [(option, day), *rest]


@pytest.mark.parametrize(("supply", "risk", "wetness"), [(0, 0.2, 1), (0, 0.1, 2.5), (300, 0.1, 0.7), (850, 0.2, 1)])
def test_the_sequence_is_the_best_of_all_that_are_safe(supply, risk, wetness):
    conditions, freed = Conditions(water_supply=supply, risk=risk), range(21, 57)
    options = options_for(field_of(2, conditions, wetness=wetness), ["paddy", "soybean"])
    every = (judged(each, conditions) for each in every_sequence(options, freed))
    total, failure = judged(best_sequence(options, conditions, freed), conditions)
    assert failure <= risk
    assert total == pytest.approx(max(total for total, failure in every if failure <= risk))


def test_the_window_holds_the_best_date_and_only_safe_ones():
    (rain_fed,) = options_for(field_of(3, Conditions(), paths=200), ["maize"])
    (_, best), (first, last, _) = best_planting([rain_fed]), rain_fed.windows[0]
    assert first <= best <= last
    assert rain_fed.safe[first : last + 1].all()
    assert not rain_fed.safe.all()
    # The rains peak at New Year, in the middle of a crop sown in about November.
    assert periods.label(Step.DASARIAN, START + best)[5:7] in ("10", "11", "12")


@pytest.mark.parametrize("peak", [0, 17, 35])
def test_the_middle_of_the_rains_is_found_across_new_year(peak):
    assert middle_of_rains(np.roll([100, 60, 20] + [0] * 31 + [20, 60], peak)) == peak
