"""What is read from days. A gap among them must be dealt with first."""

import numpy as np

from dasarian.core.arrays import Floats, Ints

# A day with less rain than this, in mm, is dry.
WET_DAY = 1.0


def dry_runs(rain: Floats, wet_day: float = WET_DAY) -> Ints:
    """For each (day, path), the dry days in a row that end with it."""
    count = np.arange(1, len(rain) + 1, dtype=np.int16)[:, None]
    return count - np.maximum.accumulate(count * (rain >= wet_day), axis=0)


def longest_dry_spell(rain: Floats, wet_day: float = WET_DAY) -> Ints:
    """On each path, counting only these days."""
    return dry_runs(rain, wet_day).max(axis=0)
