"""The best sequence of crops for a farming year.

It fails on a path if one of its crops does, or if its irrigated ones together need more than the supply.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from dasarian.core.arrays import Floats, Ints
from dasarian.crops.calendar import YEAR
from dasarian.crops.catalog import Crop
from dasarian.crops.choice import GOOD_YIELD, ROWS, Option, failure_of
from dasarian.crops.conditions import Conditions

MOST_IN_SEQUENCE = 3
# For each order of crops, the chance of failure is worked out for this many of the best sets of dates.
SHORTLIST = 256
# A crop counts for this share when it breaks the usual order: a dryland crop that follows itself for want of
# another, or a paddy that follows a dryland crop and so is puddled anew when water is scarcest.
OUT_OF_TURN = 0.8
# This many dasarians before the middle of the rains, or fewer, the farming year may have begun.
_UNDER_WAY = 8

Plantings = list[tuple[Option, int]]


def middle_of_rains(usual_rain: Floats) -> int:
    """The index that a year of rain is centred on, as on a circle."""
    turn = np.angle(usual_rain @ np.exp(2j * np.pi * np.arange(YEAR) / YEAR)) / (2 * np.pi)
    return round(YEAR * float(turn)) % YEAR


def farming_year(options: Sequence[Option], conditions: Conditions, middle: int) -> tuple[Plantings, Plantings]:
    """The next whole farming year, and until then the end of the same pattern, or failing that any that fits.

    A farming year's first crop is the first to be harvested after the `middle` of the rains, given as a date.
    """
    later = middle + YEAR * (middle <= _UNDER_WAY)
    if not (pattern := best_sequence(options, conditions, range(later + 1, later + YEAR + 1))):
        return best_sequence(options, conditions, range(later + 1)), []
    crops = tuple(option.calendar.crop for option, _ in pattern)
    if (sooner := best_sequence(options, conditions, range(later + 1), [crops])) and in_window(*sooner[0]):
        return sooner, []
    before, main = range(pattern[0][1] + 1), pattern[0][0]
    # This season's main crop is not given up because the one that usually follows it no longer fits.
    if len(crops) > 1 and main.windows and main.windows[0].first < pattern[0][1] - YEAR // 2:
        sooner = best_sequence(options, conditions, before)
        if sooner and sooner[0][0] is main and in_window(*sooner[0]):
            return pattern, sooner
    ends = [crops[first:] for first in range(len(crops))]
    return pattern, best_sequence(options, conditions, before, ends) or best_sequence(options, conditions, before)


def in_window(option: Option, date: int) -> bool:
    return any(window.first <= date <= window.last for window in option.windows)


@dataclass(frozen=True, eq=False)
class _Candidate:
    """An option's dates that a sequence may use."""

    option: Option
    dates: Ints
    worth: Floats

    @cached_property
    def crop(self) -> Crop:
        return self.option.calendar.crop

    @cached_property
    def bounds(self) -> tuple[float, float, int]:
        """The most worth, the least claim and the fewest dasarians of any date."""
        lengths = self.option.calendar.lengths[self.dates]
        return float(self.worth[self.dates].max()), float(self.option.least_claim[self.dates].min()), int(lengths.min())


def best_sequence(
    options: Sequence[Option], conditions: Conditions, freed: range, only: Sequence[tuple[Crop, ...]] | None = None
) -> Plantings:
    """The plantings, in order and within a year, that are safe together and whose worth adds up to the most.

    Each leaves the field free by a date in `freed`. One crop need only be safe; of several, each must be a good bet.
    `only` lists the orders of crops to try.
    """
    best: Plantings = []
    to_beat, good = -np.inf, []
    for option in options:
        if only and not any(option.calendar.crop in order for order in only):
            continue
        ends, worths = np.arange(len(ROWS)) + option.calendar.lengths[: len(ROWS)], option.worth
        usable = option.safe & (ends >= freed.start) & (ends < freed.stop)
        alone = np.where(usable, worths, -np.inf)
        if alone.max() > to_beat and (not only or (option.calendar.crop,) in only):
            to_beat, best = alone.max(), [(option, int(alone.argmax()))]
        if len(dates := np.flatnonzero(usable & (option.usual_yield >= GOOD_YIELD))):
            good.append(_Candidate(option, dates, worths))
    orders = _orders(good, only, min(freed.stop, YEAR), conditions.water_supply)
    for bound, order in sorted(orders, key=lambda pair: -pair[0]):
        if bound <= to_beat:
            break
        if found := _best_dates(order, to_beat, conditions):
            to_beat, best = found[0], [(each.option, date) for each, date in zip(order, found[1], strict=True)]
    return best


def _orders(
    candidates: Sequence[_Candidate], only: Sequence[tuple[Crop, ...]] | None, room: int, supply: float
) -> list[tuple[float, tuple[_Candidate, ...]]]:
    """The orders of several crops that might fit the time and the water, with the most that each could be worth."""
    found, can_rotate = [], len({each.crop.name for each in candidates if not each.crop.flooded}) > 1

    # It is passed itself: as a closure it would be a cycle, and keep the candidates' arrays until a collection.
    def extend(again: Any, order: tuple[_Candidate, ...], bound: float, room: int, supply: float) -> None:
        for each in candidates:
            most, claim, length = each.bounds
            # A year has one cool season.
            if (
                length > room
                or claim > supply
                or (each.crop.cool_season and any(one.crop.cool_season for one in order))
            ):
                continue
            # A dryland crop that follows itself leaves its pests no break. Round a paddy, that is a year on.
            dryland = [one.crop for one in order if not one.crop.flooded]
            if can_rotate and dryland and dryland[-1] is each.crop:
                continue
            if only and not any(each.crop.name == crops[len(order)].name for crops in only if len(crops) > len(order)):
                continue
            longer, total = (*order, each), bound + most * (_share(order[-1], each) if order else 1)
            if order and (not only or tuple(one.crop for one in longer) in only):
                found.append((total, longer))
            if len(longer) < MOST_IN_SEQUENCE:
                again(again, longer, total, room - length, supply - claim)

    extend(extend, (), 0, room, supply)
    return found


def _share(before: _Candidate, after: _Candidate) -> float:
    return OUT_OF_TURN if not before.crop.flooded and (after.crop is before.crop or after.crop.flooded) else 1


def _best_dates(order: Sequence[_Candidate], to_beat: float, conditions: Conditions) -> tuple[float, list[int]] | None:
    dates = _fitting_dates(order)
    total = order[0].worth[dates[0]]
    least = order[0].option.least_claim[dates[0]]
    for (before, each), row in zip(pairwise(order), dates[1:], strict=True):
        total += _share(before, each) * each.worth[row]
        least += each.option.least_claim[row]
    if not len(hopeful := np.nonzero((total > to_beat) & (least <= conditions.water_supply))[0]):
        return None
    hopeful = hopeful[np.argsort(-total[hopeful], kind="stable")[:SHORTLIST]]
    # The first few are usually enough.
    for tried in (hopeful[:16], hopeful[16:]):
        claims = order[0].option.claim[ROWS[dates[0][tried]]]
        for each, row in zip(order[1:], dates[1:], strict=True):
            claims += each.option.claim[ROWS[row[tried]]]
        if len(safe := tried[failure_of(claims, conditions) <= conditions.risk]):
            return float(total[safe[0]]), [int(row[safe[0]]) for row in dates]
    return None


def _fitting_dates(order: Sequence[_Candidate]) -> list[Ints]:
    """For each crop, its date in every set of dates at which each is harvested before the next is planted."""
    dates = [order[0].dates]
    for before, each in pairwise(order):
        free = dates[-1] + before.option.calendar.lengths[dates[-1]]
        ends = each.dates + each.option.calendar.lengths[each.dates]
        kept, added = np.nonzero((each.dates >= free[:, None]) & (ends <= dates[0][:, None] + YEAR))
        dates = [*(row[kept] for row in dates), each.dates[added]]
    return dates
