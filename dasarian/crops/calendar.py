"""A crop's days laid on the dasarians, for many planting dates at once."""

from functools import cached_property, lru_cache

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Flags, Floats, Ints, read_only
from dasarian.core.steps import Step
from dasarian.crops.catalog import Crop
from dasarian.crops.conditions import Conditions

YEAR = 36
# Metres: as deep as a seedling reaches in its first days.
SEEDBED = 0.3
# The days after flooding on which a paddy's water layer begins to be replaced, and how long that takes.
_REPLACED_FROM, _REPLACED_OVER = (30, 60), 15


class Calendar:
    """For `dates` plantings, one in each dasarian from `start`, which take the field `delay` days into it.

    Each table is (dasarians since that one, planting). A paddy takes the field `lead_in` days before it is planted.
    """

    def __init__(self, crop: Crop, lead_in: int, start: int, dates: int, delay: int = 0) -> None:
        self.crop, self.lead_in, self.start, self.dates = crop, lead_in, start, dates
        total, places = lead_in + crop.days, np.arange(dates)
        dasarians = start + np.arange(dates + YEAR + (delay + total) // 8 + 2)
        days = periods.periods_of(Step.DAY, periods.starts_of(Step.DASARIAN, dasarians))
        # These two run a year further than the tables.
        self.first_days: Ints = read_only(days[: dates + YEAR] + delay)
        self.lengths: Ints = read_only(days.searchsorted(self.first_days + total) - np.arange(dates + YEAR))
        edges = days[np.add.outer(np.arange(self.lengths[:dates].max() + 1), places)]
        self._elapsed = (edges - self.first_days[:dates]).clip(0, total)
        self.days: Floats = read_only(np.diff(self._elapsed, axis=0).astype(np.float32))
        self.share: Floats = read_only((self.days / np.diff(edges, axis=0)).astype(np.float32))
        age = np.arange(crop.days)
        self.kc_days, self.growing = self._summed(crop.daily_kc()), self._summed(age >= 0)
        self.preparing = read_only(self.days - self.growing)
        self.flooded = self._summed((age >= crop.dry_days) & crop.flooded)
        # A dry-seeded paddy gets its first layer when it is flooded.
        firsts = (crop.dry_days, crop.dry_days + _REPLACED_FROM[0]) if crop.dry_days else _REPLACED_FROM
        replacing = np.any([(age >= first) & (age < first + _REPLACED_OVER) for first in firsts], axis=0)
        self.layers = self._summed(replacing * crop.flooded / _REPLACED_OVER)
        self._tender = age < sum(crop.stages[:3])
        self._flowering = self._tender & (age >= sum(crop.stages[:2]))

    @staticmethod
    def of(crop: Crop, conditions: Conditions, start: int, dates: int, delay: int = 0) -> "Calendar":
        """Shared among the sites that grow this crop."""
        return _shared(crop, lead_in(crop, conditions), start, dates, delay)

    @property
    def reach(self) -> int:
        """The dasarians from the start that the plantings fall in."""
        return sum(self.days.shape) - 1

    @cached_property
    def whole(self) -> list[bool]:
        """By age: whether every planting has all of that dasarian."""
        return [bool(each) for each in self.share.min(axis=1) == 1]

    @cached_property
    def roots(self) -> Floats:
        """Metres. They grow from the seedbed to their full depth by the end of the development stage."""
        crop = self.crop
        depths = (min(SEEDBED, crop.root_depth), crop.root_depth)
        return read_only(np.interp(self.growing.cumsum(axis=0), (0, sum(crop.stages[:2])), depths).astype(np.float32))

    @cached_property
    def transplanting(self) -> Flags:
        """Whether this dasarian is the crop's first in the field, or one of the two before."""
        ahead = (self.growing > 0).argmax(axis=0) - np.arange(len(self.days))[:, None]
        return read_only((ahead >= 0) & (ahead <= 2))

    @cached_property
    def tender(self) -> Floats:
        """(planting, dasarian from the start): its days before the late stage."""
        return self._by_lead(self._summed(self._tender))

    @cached_property
    def standing(self) -> Floats:
        """Likewise, all its days."""
        return self._by_lead(self.growing)

    @cached_property
    def flowering(self) -> Floats:
        """Likewise, its days of mid-season."""
        return self._by_lead(self._summed(self._flowering))

    @cached_property
    def bearing(self) -> Floats:
        """Likewise, the days in which it flowers and fills: mid-season and the first half of the late stage."""
        age, stages = np.arange(self.crop.days), self.crop.stages
        return self._by_lead(self._summed((age >= sum(stages[:2])) & (age < self.crop.days - stages[3] / 2)))

    @cached_property
    def dated(self) -> tuple[tuple[str, ...], ...]:
        """For each of `first_days`: that day, the planting and the harvest."""
        days = self.first_days[:, None] + [0, self.lead_in, self.lead_in + self.crop.days - 1]
        return tuple(map(tuple, np.datetime_as_string(periods.starts_of(Step.DAY, days), "D").tolist()))

    def _summed(self, daily: Floats | Flags) -> Floats:
        running = np.concatenate([np.zeros(self.lead_in + 1), daily.cumsum()])
        return read_only(np.diff(running[self._elapsed], axis=0).astype(np.float32))

    def _by_lead(self, table: Floats) -> Floats:
        ages, dates = np.indices(table.shape)
        laid = np.zeros((self.dates, self.reach), dtype=table.dtype)
        laid[dates, ages + dates] = table
        return read_only(laid)


_shared = lru_cache(maxsize=256)(Calendar)


def lead_in(crop: Crop, conditions: Conditions) -> int:
    return conditions.preparation_days if crop.transplanted else 0
