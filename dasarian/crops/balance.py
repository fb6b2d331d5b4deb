"""A crop's water balance for every planting date and every path at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.steps import Step
from dasarian.crops import water
from dasarian.crops.catalog import Crop
from dasarian.crops.conditions import Conditions

DATES = 36
# The dasarians before the start that set the soil's first moisture.
SPIN_UP = 9
# The days after transplanting over which a paddy's water layer is replaced.
_REPLACEMENTS = (slice(30, 45), slice(60, 75))


def preparation_days(crop: Crop, conditions: Conditions) -> int:
    return conditions.preparation_days if crop.flooded else 0


class Calendar:
    """A crop's days laid on the dasarians, for `dates` plantings from period `start`.

    Each table is (dasarian since planting, planting date). A paddy's date is the first day of land preparation.
    """

    def __init__(self, crop: Crop, conditions: Conditions, start: int, dates: int = DATES) -> None:
        self.crop, self.start, self.lead_in = crop, start, preparation_days(crop, conditions)
        total = self.lead_in + crop.days
        days = periods.periods_of(Step.DAY, periods.starts_of(Step.DASARIAN, start + np.arange(dates + total // 8 + 2)))
        self.first_days = days[:dates]
        self.lengths: Ints = days.searchsorted(self.first_days + total) - np.arange(dates)
        edges = days[np.add.outer(np.arange(self.lengths.max() + 1), np.arange(dates))]
        self._elapsed = np.minimum(edges - self.first_days, total)
        replaced = np.zeros(crop.days)
        for span in _REPLACEMENTS:
            replaced[span] = conditions.layer_replacement / 15 * crop.flooded
        self.kc_days, self.growing = self._summed(crop.daily_kc()), self._summed(np.ones(crop.days))
        self.replacement, self.percolation = (
            self._summed(replaced),
            self.growing * conditions.percolation * crop.flooded,
        )
        self.tender = self._summed(np.arange(crop.days) < sum(crop.stages[:3])) > 0
        self.days = np.diff(self._elapsed, axis=0).astype(np.float32)
        self.preparing = self.days - self.growing
        self.share = self.days / np.diff(edges, axis=0).astype(np.float32)

    @property
    def horizon(self) -> int:
        """The dasarians from the start that the balance reads."""
        return sum(self.days.shape) - 1

    def _summed(self, daily: Floats | Flags) -> Floats:
        running = np.concatenate([np.zeros(self.lead_in + 1), daily.cumsum()])
        return np.diff(running[self._elapsed], axis=0).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Field:
    """A site's weather as (dasarian, path): `rain` in mm and `et0` in mm a day. `earlier_rain` precedes `start`."""

    start: int
    rain: Floats
    et0: Floats
    earlier_rain: Floats
    conditions: Conditions
    temperature: Floats | None = None  # °C

    @cached_property
    def effective_rain(self) -> Floats:
        return water.effective_rain(self.rain, self.conditions.effective_rain)

    @cached_property
    def preparation_rate(self) -> Floats:
        terms = self.conditions
        loss = 1.1 * self.et0 + terms.percolation
        return water.preparation_rate(loss, max(terms.preparation_days, 1), terms.preparation_water)

    @cached_property
    def moisture(self) -> Floats:
        """(date, path): how full the soil is at planting, after lying under grass since it was empty.

        Grass draws about as much as a crop, so a crop never counts on water that the one before it has used.
        """
        earlier, capacity = len(self.earlier_rain), self.conditions.soil_capacity
        leads = np.arange(-earlier, DATES - 1)
        days = periods.days_in(Step.DASARIAN, self.start + leads).astype(self.et0.dtype)
        # The evapotranspiration before the start is that of the same dasarians a year on.
        demands = self.et0[leads % 36] * days[:, None]
        stored = [np.zeros_like(self.rain[0])]
        for rain, demand in zip([*self.earlier_rain, *self.rain], demands, strict=False):
            stored.append(water.soil_step(stored[-1], rain, demand, capacity, 0.5)[1])
        return np.array(stored[earlier:]) / capacity


@dataclass(frozen=True)
class Terms:
    """The water of one dasarian after planting as (date, path), or of one planting as (dasarian, path), in mm."""

    crop_use: Floats
    demand: Floats
    preparation: Floats | float
    effective_rain: Floats

    @property
    def need(self) -> Floats:
        return np.maximum(self.demand - self.effective_rain, 0)


def terms_at(field: Field, calendar: Calendar, ages: int | slice, dates: int | slice, leads: slice) -> Terms:
    """One of `ages` and `dates` is a slice, and `leads` are the dasarians that it falls in."""
    cell = (ages, dates, None)
    crop_use = field.et0[leads] * calendar.kc_days[cell]
    if not calendar.crop.flooded:
        return Terms(crop_use, crop_use, 0.0, field.effective_rain[leads] * calendar.share[cell])
    preparation = field.preparation_rate[leads] * calendar.preparing[cell] if calendar.preparing[cell].any() else 0.0
    demand = crop_use + (calendar.percolation[cell] + calendar.replacement[cell]) + preparation
    return Terms(crop_use, demand, preparation, field.rain[leads] * (water.PADDY_SHARE * calendar.share[cell]))


@dataclass(frozen=True)
class Balance:
    """(date, path) totals up to the harvest."""

    demand: Floats  # mm
    irrigation: Floats  # mm
    satisfaction: Floats  # % of the demand that rain alone meets: the WRSI, except for a paddy
    too_cold: Flags


def balance(field: Field, calendar: Calendar) -> Balance:
    crop, dates = calendar.crop, len(calendar.first_days)
    capacity = field.conditions.soil_capacity * crop.root_depth
    demand, irrigation, met = np.zeros((3, dates, field.rain.shape[1]), dtype=field.rain.dtype)
    stored = met if crop.flooded else field.moisture[:dates] * capacity
    for age, leads in _ages(calendar):
        terms = terms_at(field, calendar, age, slice(None), leads)
        demand += terms.demand
        irrigation += terms.need
        if not crop.flooded:
            rain = field.rain[leads] * calendar.share[age, :, None]
            used, stored = water.soil_step(stored, rain, terms.demand, capacity, crop.depletion)
            met += used
    unmet = irrigation if crop.flooded else demand - met
    satisfaction = (100 - 100 * unmet / np.maximum(demand, 1e-6)).clip(0, 100)
    return Balance(demand, irrigation, satisfaction, _too_cold(field, calendar))


def _too_cold(field: Field, calendar: Calendar) -> Flags:
    """Winter asks for the least water, so a plan that ignored cold would sow in it."""
    found = np.zeros((len(calendar.first_days), field.rain.shape[1]), dtype=bool)
    if field.temperature is not None and (cold := field.temperature < calendar.crop.min_temperature).any():
        for age, leads in _ages(calendar):
            found |= cold[leads] & calendar.tender[age, :, None]
    return found


def _ages(calendar: Calendar) -> Iterator[tuple[int, slice]]:
    ages, dates = calendar.days.shape
    return ((age, slice(age, age + dates)) for age in range(ages))
