"""A crop's water balance and yield, for every planting date and every path at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.crops import warmth, water
from dasarian.crops.calendar import Calendar
from dasarian.crops.field import Field

# mm of rain that a paddy's bunds hold above the soil.
BUNDS = 100.0
# mm. It keeps a season that demands nothing from dividing by zero.
_TRACE = 1e-6
Index = int | slice | Ints


class Terms(NamedTuple):
    """Water in mm, with the paths on the last axis."""

    crop_use: Floats
    demand: Floats
    preparation: Floats | float
    effective_rain: Floats

    @property
    def need(self) -> Floats:
        return (self.demand - self.effective_rain).clip(0, np.inf)


def terms_at(field: Field, calendar: Calendar, ages: Index, dates: Index, leads: Index) -> Terms:
    """`ages` and `dates` pick cells of the calendar's tables, and `leads` are the dasarians that those fall in."""
    cell: tuple[Index, Index, None] = (ages, dates, None)
    conditions = field.conditions
    crop_use = field.et0[leads] * calendar.kc_days[cell]
    if not calendar.crop.flooded:
        rain, share = field.effective_rain[leads], calendar.share[cell]
        return Terms(crop_use, crop_use, 0.0, rain if isinstance(ages, int) and calendar.whole[ages] else rain * share)
    preparation = field.preparation_rate[leads] * calendar.preparing[cell] if calendar.preparing[cell].any() else 0.0
    ponding = conditions.percolation * calendar.flooded[cell] + conditions.layer_replacement * calendar.layers[cell]
    rain = field.rain[leads] * (water.PADDY_SHARE * calendar.share[cell])
    return Terms(crop_use, crop_use + (ponding + preparation), preparation, rain)


@dataclass(frozen=True, eq=False)
class Balance:
    """(date, path), up to the harvest. What is the same on every path may have one column."""

    demand: Floats  # mm
    irrigation: Floats  # mm
    satisfaction: Floats  # % of the demand that rain alone meets: the WRSI, except for a paddy
    established: Flags  # on rain alone
    by_water: Floats  # the share of a full yield that rain alone allows
    by_season: Floats  # and that the season allows, however it is watered
    too_cold: Flags
    too_hot: Flags
    stored: Floats  # mm in the field at the age from which the demand is counted
    in_doubt: Flags  # by date alone: estimated temperatures cannot rule out cold or heat that fails it

    def yields(self, irrigated: bool) -> Floats:
        """% of a full yield. It is 0 where the crop does not establish, or where cold or heat fails it."""
        return self._irrigated_yield if irrigated else self._rain_fed_yield

    @cached_property
    def sorted_irrigated_yields(self) -> Floats:
        return np.sort(self._irrigated_yield)

    @cached_property
    def mean_irrigation(self) -> Floats:
        return self.irrigation.mean(axis=1).astype(float)

    @cached_property
    def _irrigated_yield(self) -> Floats:
        return 100 * self.by_season * ~(self.too_cold | self.too_hot)

    @cached_property
    def _rain_fed_yield(self) -> Floats:
        return self._irrigated_yield * (self.by_water * self.established)


def balance(field: Field, calendar: Calendar, since: int = 0) -> Balance:
    """Relative yield is FAO-33's 1 − Ky (1 − ETa ÷ ETc). Demand and irrigation are counted from the age `since`."""
    crop, dates = calendar.crop, calendar.dates
    soil = _Paddy(field, calendar) if crop.flooded else _Upland(field, calendar)
    irrigation, met = np.zeros((2, dates, field.rain.shape[1]), dtype=field.rain.dtype)
    demand, wanted = np.zeros((2, dates, field.et0.shape[1]), dtype=field.et0.dtype)
    stored = soil.water
    for age in range(len(calendar.days)):
        leads, share = slice(age, age + dates), calendar.share[age, :, None]
        terms = terms_at(field, calendar, age, slice(None), leads)
        if age == since > 0:
            stored, demand[:], irrigation[:] = soil.water, 0, 0
        demand += terms.demand
        irrigation += terms.need
        if crop.flooded or since:
            wanted += terms.crop_use
        met += soil.step(age, field.rain[leads] if calendar.whole[age] else field.rain[leads] * share, terms.crop_use)
    wanted = wanted if crop.flooded or since else demand
    lacking = ((wanted - met) / (wanted + _TRACE)).clip(0, 1)
    unmet = irrigation / (demand + _TRACE) if crop.flooded else lacking
    satisfaction, by_water = (100 - 100 * unmet).clip(0, 100), (1 - crop.ky * lacking).clip(0, 1)
    season, doubt = _season(field, calendar), warmth.in_doubt(field.warmth, calendar)
    return Balance(demand, irrigation, satisfaction, soil.established, by_water, *season, stored, doubt)


class _Upland:
    """A bucket that deepens with the roots. What overflows it waits in the soil below them."""

    def __init__(self, field: Field, calendar: Calendar) -> None:
        self._depletion, self.established = calendar.crop.depletion, field.seed_establishes
        self._capacities = field.conditions.soil_capacity * calendar.roots[..., None]
        self._room_below = self._capacities[-1] - self._capacities
        self._growing = (self._capacities < self._capacities[-1].max()).any(axis=(1, 2)).tolist()
        self._full = self._capacities[-1].max()
        self._kept = self._room_below[1:] / (self._room_below[:-1] + _TRACE)
        self._stored, self._below = field.moisture * self._capacities[0], field.moisture * self._room_below[0]

    @property
    def water(self) -> Floats:
        return self._stored + self._below

    def step(self, age: int, rain: Floats, crop_use: Floats) -> Floats:
        """Gives the water that the crop gets."""
        if age and self._growing[age - 1]:
            left = self._below * self._kept[age - 1]
            self._stored, self._below = self.water - left, left
        capacity = self._capacities[age] if self._growing[age] else self._full
        used, left = water.soil_step(self._stored, rain, crop_use, capacity, self._depletion, overflows=False)
        self._stored = water.at_most(left, capacity)
        if self._growing[age]:
            self._below = np.minimum(self._below + (left - self._stored), self._room_below[age])
        return used


class _Paddy:
    """A bucket whose bunds hold water above the soil, from where it percolates."""

    def __init__(self, field: Field, calendar: Calendar) -> None:
        self._field, self._calendar = field, calendar
        self._capacity = field.conditions.soil_capacity * calendar.crop.root_depth
        self.water = field.moisture * self._capacity
        self._puddled = np.zeros(self.water.shape, dtype=bool)

    @property
    def established(self) -> Flags:
        """Seedlings are transplanted only into a field that the rain has soaked."""
        field = self._field
        return self._puddled & field.rains_begun if self._calendar.crop.transplanted else field.seed_establishes

    def step(self, age: int, rain: Floats | float, crop_use: Floats) -> Floats:
        """Gives the water that the crop gets."""
        field, calendar, capacity = self._field, self._calendar, self._capacity
        preparing, stored = calendar.preparing[age, :, None], self.water
        if preparing.any():
            evaporation = field.et0[age : age + calendar.dates] * (water.OPEN_WATER * preparing)
            stored, rain = water.soil_step(stored, rain, evaporation, capacity, 0, overflows=False)[1], 0.0
        used, left = water.soil_step(stored, rain, crop_use, capacity, calendar.crop.depletion, overflows=False)
        flooded = calendar.flooded[age, :, None] + preparing
        ponded = (left - (capacity + field.conditions.percolation * flooded)).clip(0, BUNDS)
        self.water = left.clip(0, capacity) + (ponded if flooded.all() else ponded * (flooded > 0))
        if (transplanting := calendar.transplanting[age, :, None]).any():
            self._puddled |= (left >= capacity) & transplanting
        return used


def _season(field: Field, calendar: Calendar) -> tuple[Floats, Flags, Flags]:
    """Its suitability, and where it is too cold and too hot. Those two are judged only from measurements."""
    share, never = np.ones((calendar.dates, 1), dtype=field.rain.dtype), np.zeros((calendar.dates, 1), dtype=bool)
    if most := calendar.crop.most_rain:
        share = (2 - calendar.tender @ field.rain[: calendar.reach] / (10 * most)).clip(0, 1)
    if (found := field.warmth) is None:
        return share, never, never
    share = share * warmth.suitability(found, calendar)
    if found.high is None:
        return share, never, never
    return share, warmth.too_cold(found, calendar), warmth.too_hot(found.high, calendar)
