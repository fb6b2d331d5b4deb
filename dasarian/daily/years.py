"""The past year that each path takes its day-to-day pattern from.

Every site and variable gives a path the same year, where its record has that year. So gauges are wet together, and
variables move together, as they did then, and a site's days do not depend on which others are asked for.
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dasarian.core.arrays import Floats, Ints, read_only
from dasarian.core.paths import PATHS
from dasarian.core.periods import FIRST_YEAR, LAST_YEAR
from dasarian.core.series import Series

YEAR, DAYS = 365.25, 365
MOST_YEARS, FEWEST_YEARS = 30, 2
# A year with fewer of its days is not followed.
LEAST_COVERAGE = 0.6
# A path follows its year up to this many days early or late, so that 30 years give 500 different paths.
MOST_SHIFT = 15


@cache
def _draws() -> tuple[Floats, Ints]:
    """Each path's liking for each number of years back, and its shift."""
    generator = np.random.default_rng(365)
    shifts = generator.integers(-MOST_SHIFT, MOST_SHIFT + 1, PATHS)
    return read_only(generator.random((LAST_YEAR - FIRST_YEAR + 2, PATHS), dtype=np.float32)), read_only(shifts)


@cache
def _noise() -> Floats:
    return read_only(np.random.default_rng(10).uniform(-1, 1, (2 * MOST_YEARS, DAYS)))


class Years:
    """A record's latest usable years, each beginning on the date of the day `first`, from the earliest."""

    def __init__(self, record: Series, first: int) -> None:
        back = np.arange(int((first - record.start) / YEAR) + 1, 0, -1)
        starts = first - np.rint(YEAR * back).astype(int)
        known = np.append(0, np.cumsum(~np.isnan(record.values)))
        counts = np.diff(known.take([starts - record.start, starts - record.start + DAYS], mode="clip"), axis=0)[0]
        usable = np.flatnonzero(counts >= LEAST_COVERAGE * DAYS)[-MOST_YEARS:]
        self._back, self._starts = back[usable], starts[usable]

    def __len__(self) -> int:
        return len(self._starts)

    def of(self, record: Series) -> Series:
        """The part of a record that these years span."""
        first = int(self._starts[0])
        return record.with_values(first, record.between(first, int(self._starts[-1]) + DAYS))

    def ring(self, values: Floats) -> Floats:
        """The years of `of(record).values`, end to end. A gap takes that date from an earlier year."""
        table = sliding_window_view(values, DAYS)[self._starts - self._starts[0]].astype(np.float32)
        if (gaps := np.isnan(table)).any():
            rows = np.where(gaps, -1, np.arange(len(table))[:, None])
            rows = np.maximum.accumulate(rows, axis=0)
            table = np.take_along_axis(table, np.where(rows < 0, rows[-1], rows), axis=0)
        ring = table.ravel()
        if (gaps := np.isnan(ring)).any():
            ring[gaps] = np.interp(np.flatnonzero(gaps), np.flatnonzero(~gaps), ring[~gaps])
        return ring

    def shared_noise(self) -> Floats:
        """A ring of numbers from −1 to 1, which are the same for the same date at every site."""
        return _noise()[self._back % len(_noise())].ravel()

    def followed(self, ring: Floats, days: int, paths: int) -> Floats:
        """(day, path) stretches of a ring. The last year leads on to the first."""
        liking, shifts = _draws()
        starts = (liking[self._back, :paths].argmax(axis=0) * DAYS + shifts[:paths]) % len(ring)
        return np.ascontiguousarray(sliding_window_view(np.resize(ring, len(ring) + days), days)[starts].T)
