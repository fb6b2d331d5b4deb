"""A smoothed climatology: the years that a forecast would draw if it knew nothing of the present.

A forecast is smooth, and a normal of 10 to 30 raw years is not. Set against each other, they show the sample's noise
as a lean to wet or dry. Set against these paths, a forecast with no information leans nowhere.
"""

from functools import lru_cache

import numpy as np

from dasarian.core.arrays import Floats, read_only
from dasarian.core.errors import CannotFitError
from dasarian.core.series import Panel, Series
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.families import BASELINE_FAMILY, DEFAULT_FAMILY, family_named

# Enough for any season or total that begins in the first year, so that one set of paths serves a whole bulletin.
_FEWEST_YEARS = 3


def smoothed_paths(record: Series, first: int, stop: int, family: str = DEFAULT_FAMILY) -> Floats | None:
    """(500, period) for the time of year of periods `first` to `stop`, or None if `record` does not cover a year.

    `family` is that of the forecast to compare. The baseline is a climatology itself, and so is its own reference.
    """
    cycle = record.step.cycle
    offset, values = first % cycle, np.asarray(record.values, dtype=float).tobytes()
    years = max(-(-(offset + stop - first) // cycle), _FEWEST_YEARS)
    paths = _from_january(values, record.variable, record.step, record.start, years, family == BASELINE_FAMILY)
    return None if paths is None else paths[:, offset : offset + stop - first]


@lru_cache(maxsize=16)
def _from_january(values: bytes, variable: str, step: Step, start: int, years: int, baseline: bool) -> Floats | None:
    record, cycle = Series("normal", variable, step, start, np.frombuffer(values)), step.cycle
    family, january = family_named(BASELINE_FAMILY if baseline else DEFAULT_FAMILY), -(-record.end // cycle) * cycle
    try:
        fitted = family.fit_checked(Panel.of([record]))
        known = record.until(january) if baseline else record.with_values(january - 1, np.array([np.nan]))
        paths = family.forecast(fitted, Panel.of([known]), years * cycle)[0].paths
    except CannotFitError:
        return None
    if baseline or VARIABLES[variable].sums:
        return paths
    return read_only(_like(record.between(start // cycle * cycle, january).reshape(-1, cycle), paths))


def _like(grid: Floats, paths: Floats) -> Floats:
    """With the level and the monthly spread of the (year, place) `grid`.

    A forecast of temperature follows the latest level and allows for its drift. A normal must do neither.
    """
    cycle, centres = grid.shape[1], paths.mean(axis=0)
    departures = grid - centres[:cycle]
    offset = np.nanmean(departures)
    seen = (departures - offset).reshape(-1, cycle // 12).mean(axis=1)
    drawn = (paths - centres).reshape(-1, cycle // 12).mean(axis=1)
    whole = seen[~np.isnan(seen)]
    ratio = np.sqrt(np.mean(whole**2) / (np.mean(drawn**2) + 1e-12)) if len(whole) else 1
    return np.resize(centres[:cycle], len(centres)) + offset + ratio * (paths - centres)
