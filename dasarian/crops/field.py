"""A site's weather on every path, and what it does to bare soil: how full that is, and whether a seed comes up."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Flags, Floats
from dasarian.core.paths import sorted_quantiles
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.crops import water
from dasarian.crops.calendar import SEEDBED, YEAR
from dasarian.crops.conditions import Conditions
from dasarian.crops.warmth import Warmth

# The dasarians before the start that set the soil's first moisture.
SPIN_UP = 9
# Metres of soil that a seedling reaches in each of its first three dasarians.
SEEDLING_ROOTS = (SEEDBED, 0.45, 0.6)
# What a field of seedlings draws, with the evaporation between them, as a share of ET0.
SEEDLING_KC = 0.5
# mm that bring a seed up: what the seedbed holds, and the rain of the first 15 days.
SPROUTING_WATER = 25.0
# Once they are up, seedlings die in a dasarian that meets less than this share of their need.
WILTING_SHARE = 0.5
# No field is started on less rain than this, in mm, over the dasarian before and the first two.
STARTING_RAIN = 25.0
_OFTEN = 1 / 3


def recorded_false_starts(rain: Series) -> Floats:
    """By place in the year, the share of a record's years that had less than `STARTING_RAIN` around that dasarian."""
    first = rain.start - rain.start % YEAR
    values = rain.between(first - 1, rain.end + (first - rain.end) % YEAR + 1)
    totals = (values[:-2] + values[1:-1] + values[2:]).reshape(-1, YEAR)
    return (totals < STARTING_RAIN).sum(axis=0) / np.maximum((totals >= 0).sum(axis=0), 1)


@dataclass(frozen=True, eq=False)
class Field:
    """Weather as (dasarian, path): `rain` in mm and `et0` in mm a day, for a year or more from `start`.

    `earlier_rain` precedes `start`. Crops are planted in the first `dates` dasarians. `false_starts` is what
    `recorded_false_starts` gives.
    """

    start: int
    dates: int
    rain: Floats
    et0: Floats
    earlier_rain: Floats
    conditions: Conditions
    warmth: Warmth | None = None
    false_starts: Floats | None = None

    @cached_property
    def effective_rain(self) -> Floats:
        return water.effective_rain(self.rain, self.conditions.effective_rain)

    @cached_property
    def preparation_rate(self) -> Floats:
        terms = self.conditions
        loss = water.OPEN_WATER * self.et0 + terms.percolation
        return water.preparation_rate(loss, max(terms.preparation_days, 1), terms.preparation_water)

    def dependable(self, flooded: bool) -> "Field":
        """The one year that KP-01 designs for: the mean ET0, with R80 for a paddy and the median rain otherwise."""
        return self._dependable[flooded]

    @cached_property
    def _dependable(self) -> list["Field"]:
        rains = sorted_quantiles(np.sort(self.rain), [0.5, water.DEPENDABLE])
        return [replace(self, rain=rain[:, None], et0=self.et0.mean(axis=1, keepdims=True)) for rain in rains.T]

    @cached_property
    def _drawn(self) -> Floats:
        """ET0 in mm, from the first of `earlier_rain`. Before the start it is that of the same dasarians a year on."""
        leads = np.arange(-len(self.earlier_rain), self.dates + len(SEEDLING_ROOTS))
        days = periods.days_from(Step.DASARIAN, self.start + int(leads[0]), len(leads)).astype(self.et0.dtype)
        return self.et0[np.where(leads < 0, leads + YEAR, leads)] * days[:, None]

    @cached_property
    def _at_planting(self) -> Floats:
        """(bucket, date, path): the mm in a metre under grass and in a bare seedbed, empty before the earlier rain."""
        paths, precision = self.rain.shape[1], self.rain.dtype
        capacities = (self.conditions.soil_capacity * np.array([[1], [SEEDBED]])).astype(precision)
        demands = self._drawn[:, None] * np.array([[1], [SEEDLING_KC]], dtype=precision)
        # The steps are many and small, and go twice as fast when nothing has to be broadcast.
        rains = np.concatenate([self.earlier_rain, self.rain[: self.dates - 1]])[:, None].repeat(2, axis=1)
        shares, demands, capacities = (
            each.repeat(paths // each.shape[-1], axis=-1)
            for each in (water.uptake(demands, capacities, 0.5), demands, capacities)
        )
        stored = [np.zeros_like(capacities)]
        for rain, demand, share in zip(rains, demands, shares, strict=False):
            stored.append(water.drawn_from(stored[-1] + rain, demand, share, capacities)[1])
        return np.concatenate(stored[len(self.earlier_rain) :], axis=1).reshape(2, -1, paths)

    @cached_property
    def moisture(self) -> Floats:
        """(date, path): how full the soil is at planting, after lying under grass.

        Grass draws about as much as a crop, so a crop never counts on water that the one before it has used.
        """
        return self._at_planting[0] / self.conditions.soil_capacity

    @cached_property
    def rains_begun(self) -> Flags:
        """(date, path). It keeps a start out of a dry season, however little the air draws then."""
        around = np.concatenate([self.earlier_rain[-1:], self.rain[: self.dates + 1]])
        totals = around[:-2] + around[1:-1] + around[2:]
        begun = totals >= STARTING_RAIN
        if self.false_starts is not None:
            # Paths smooth the edge of a season. Where the gauge often saw a false start, as many of them have one.
            shares = self.false_starts[(self.start + np.arange(self.dates)) % YEAR]
            doubted = np.flatnonzero(shares > _OFTEN)
            for date in doubted[begun[doubted].mean(axis=1) > 1 - _OFTEN]:
                begun[date] = totals[date] > np.sort(totals[date])[int(_OFTEN * (totals.shape[1] - 1))]
        return begun

    @cached_property
    def seed_establishes(self) -> Flags:
        """(date, path): the seed comes up, and the seedlings live until their roots are deep."""
        per_metre, dates, demands = self.conditions.soil_capacity, self.dates, SEEDLING_KC * self._drawn
        depth, (below, stored) = SEEDBED, self._at_planting  # `below` is mm in each metre under the roots
        alive = self.rains_begun & (stored + self.rain[:dates] + self.rain[1 : dates + 1] / 2 >= SPROUTING_WATER)
        for age, reached in enumerate(SEEDLING_ROOTS):
            stored = stored + below * (reached - depth)
            rain, demand = self.rain[age : age + dates], demands[len(self.earlier_rain) + age :][:dates]
            used, left = water.soil_step(stored, rain, demand, per_metre * reached, 0.5)
            if age:
                alive &= used >= WILTING_SHARE * demand
            # What overflows the roots wets the rest of the first metre.
            below = water.at_most(below + (stored + rain - used - left) / (1 - reached), per_metre)
            stored, depth = left, reached
        return alive
