"""Consecutive periods, seen as days."""

from functools import cached_property, lru_cache

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats, read_only
from dasarian.core.steps import Step


class Span:
    """`count` dasarians or months from `start`. They hold `days` days from the day `first`."""

    def __init__(self, step: Step, start: int, count: int) -> None:
        edges = periods.periods_of(Step.DAY, periods.starts_of(step, np.arange(start, start + count + 1)))
        self.first, self.days = int(edges[0]), int(edges[-1] - edges[0])
        self.offsets, self.lengths = read_only(edges[:-1] - edges[0]), read_only(np.diff(edges))

    def sums(self, days: Floats) -> Floats:
        """From (day, path) to (period, path)."""
        return self._members @ days

    def means(self, days: Floats) -> Floats:
        return self.sums(days) / self.lengths[:, None].astype(days.dtype)

    def repeated(self, values: Floats) -> Floats:
        """Each period's value on each of its days."""
        return values.repeat(self.lengths, axis=0)

    def smooth(self, means: Floats) -> Floats:
        """A broken line through the days that has these means, so that nothing jumps at a period's edge."""
        return self._line @ means

    @cached_property
    def _members(self) -> Floats:
        return read_only(self.repeated(np.eye(len(self.lengths), dtype=np.float32)).T)

    @cached_property
    def _line(self) -> Floats:
        middles, days = self.offsets + (self.lengths - 1) / 2, np.arange(self.days)
        line = np.array([np.interp(days, middles, peak) for peak in np.eye(len(middles))]).T
        line += self.repeated(np.eye(len(middles)) - self.means(line))
        return read_only(line.astype(np.float32))


span_of = lru_cache(maxsize=8)(Span)


def day_of_year(first: int, count: int) -> Floats:
    """From 1, for consecutive days."""
    days = np.arange(first, first + count).astype("datetime64[D]")
    return (days - days.astype("datetime64[Y]")).astype(float) + 1
