"""An irrigation scheme's demand under KP-01, for every start of its pattern, and the land that a supply can serve.

A pattern comes round every year, so a start, a group's delay and a dasarian are all places on a circle of 36.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Flags, Floats
from dasarian.core.steps import Step
from dasarian.crops.balance import balance, terms_at
from dasarian.crops.calendar import YEAR, Calendar, lead_in
from dasarian.crops.catalog import Crop
from dasarian.crops.choice import COMPUTED, ROWS, Option
from dasarian.crops.conditions import Conditions
from dasarian.crops.field import Field

FALLOW_DAYS = 30
# Crops in the order that they are grown, each from the day after the last one's harvest. None is a fallow.
Pattern = Sequence[Crop | None]


def days_of(crop: Crop | None, conditions: Conditions) -> int:
    return FALLOW_DAYS if crop is None else lead_in(crop, conditions) + crop.days


def delays(pattern: Pattern, conditions: Conditions) -> Iterator[tuple[Crop, int]]:
    """Each crop, with the days from the pattern's start to its own."""
    delay = 0
    for crop in pattern:
        if crop:
            yield crop, delay
        delay += days_of(crop, conditions)


def field_requirement(field: Field, pattern: Pattern, *, dependable: bool) -> Floats:
    """(start, dasarian, path) in mm a day. With `dependable` it is KP-01's NFR, which is one path."""
    found = np.zeros((YEAR, YEAR, 1 if dependable else field.rain.shape[1]), dtype=np.float32)
    for crop, delay in delays(pattern, field.conditions):
        # Last year's starts are still in the field this year.
        calendar = Calendar.of(crop, field.conditions, field.start - YEAR, 2 * YEAR, delay)
        ages, dates = np.nonzero(calendar.days)
        leads = ages + dates - YEAR
        ages, dates, leads = (each[(leads >= 0) & (leads < YEAR)] for each in (ages, dates, leads))
        weather = field.dependable(crop.flooded) if dependable else field
        np.add.at(found, (dates % YEAR, leads), terms_at(weather, calendar, ages, dates, leads).need)
    return found / periods.days_in(Step.DASARIAN, field.start + np.arange(YEAR)).astype(np.float32)[:, None]


def suited_starts(field: Field, pattern: Pattern) -> Flags:
    """The starts at which cold, heat and the season leave every crop of the pattern within the accepted risk."""
    suited = np.ones(YEAR, dtype=bool)
    for crop, delay in delays(pattern, field.conditions):
        calendar = Calendar.of(crop, field.conditions, field.start, COMPUTED)
        totals = balance(field, calendar)
        chances = Option(calendar, totals, field.conditions, irrigated=True).unsuitable(totals).mean(axis=1)
        dates = calendar.first_days.searchsorted(calendar.first_days[:YEAR] + delay, "right") - 1
        suited &= chances[ROWS[dates]] <= field.conditions.risk
    return suited


def staggered(by_start: Floats, shares: Floats, stagger: int) -> Floats:
    """The mean over groups that have these shares of the land and start `stagger` dasarians apart."""
    mean = np.zeros_like(by_start)
    for group, share in enumerate(shares.tolist()):
        mean += share * np.roll(by_start, -group * stagger, axis=0)
    return mean


def land_served(intake: Floats, supply: Floats, risk: float) -> Floats:
    """By start, the most hectares at which no dasarian's chance of a shortage passes `risk`.

    `intake` is (start, dasarian, path) in l/s for a hectare, and `supply` (dasarian, path) in l/s.
    """
    hectares = np.divide(supply, intake, out=np.full(intake.shape, np.inf, dtype=np.float32), where=intake > 0)
    allowed = int(risk * hectares.shape[-1] + 1e-9)
    return np.partition(hectares, allowed)[..., allowed].min(axis=-1)


def supply_on_paths(years: Floats, rain: Floats) -> Floats:
    """(dasarian, path) from a (year, dasarian) record of flow with gaps, for paths with these totals of rain.

    The driest paths take the lowest years, since a river fails when the fields want it most. A year's gap takes the
    flow of its own rank among the years that have that dasarian.
    """
    years = years[~np.isnan(years).all(axis=1)]
    usual = np.where(np.isnan(years), 0, np.nanmean(years, axis=0)).sum(axis=1)
    years = years[np.argsort(np.nansum(years, axis=1) / np.maximum(usual, 1e-9), kind="stable")]
    fills = np.nanquantile(years, (np.arange(len(years)) + 0.5) / len(years), axis=0)
    ranks = rain.argsort(kind="stable").argsort()
    return np.where(np.isnan(years), fills, years)[ranks * len(years) // len(rain)].T
