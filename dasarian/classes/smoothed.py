"""A smoothed climatology: the years that a forecast would draw if it knew nothing of the present.

A forecast is smooth, and a normal of 10 to 30 raw years is not. Set against each other, they show the sample's noise
as a lean to wet or dry. Set against these paths, a forecast with no information leans nowhere.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dasarian.core.arrays import Floats, read_only
from dasarian.core.errors import CannotFitError
from dasarian.core.series import Panel, Series
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.families import BASELINE_FAMILY, DEFAULT_FAMILY, family_named
from dasarian.families.family import Fitted
from dasarian.families.outlook.fitting import fit_all
from dasarian.families.outlook.seasonal import ordinary_amounts

# Enough for any season or total that begins in the first year, so that one set of paths serves a whole bulletin.
_FEWEST_YEARS = 3


class _Record(NamedTuple):
    """As a cache's key. It has no site, so the same values always give the same paths."""

    variable: str
    step: Step
    start: int
    values: bytes

    @classmethod
    def of(cls, series: Series) -> "_Record":
        return cls(series.variable, series.step, series.start, np.asarray(series.values, dtype=float).tobytes())

    def series(self) -> Series:
        return Series("normal", self.variable, self.step, self.start, np.frombuffer(self.values))


# Threads share it. One whose block another has replaced fits its records again, one at a time.
_latest_block: dict[_Record, Fitted] = {}


def fit_together(records: Iterable[Series]) -> None:
    """For records of one step whose `smoothed_paths` will be wanted next. A block of them is fitted far sooner."""
    keys = list(map(_Record.of, records))
    _latest_block.clear()
    with suppress(CannotFitError):  # Each is then tried alone.
        _latest_block.update(zip(keys, _fitted(keys), strict=True))


def _fitted(records: Iterable[_Record]) -> list[Fitted]:
    members = [each.series() for each in records]
    for member in members:
        family_named(DEFAULT_FAMILY).check(member)
    return fit_all(members, {})


def smoothed_paths(record: Series, first: int, stop: int, family: str = DEFAULT_FAMILY) -> Floats | None:
    """(500, period) for the time of year of periods `first` to `stop`, or None if `record` does not cover a year.

    `family` is that of the forecast to compare. The baseline is a climatology itself, and so is its own reference.
    """
    cycle, offset = record.step.cycle, first % record.step.cycle
    years = max(-(-(offset + stop - first) // cycle), _FEWEST_YEARS)
    paths = _from_january(_Record.of(record), years, family == BASELINE_FAMILY)
    return None if paths is None else paths[:, offset : offset + stop - first]


@lru_cache(maxsize=16)
def _from_january(given: _Record, years: int, baseline: bool) -> Floats | None:
    record, cycle = given.series(), given.step.cycle
    family, january = family_named(BASELINE_FAMILY if baseline else DEFAULT_FAMILY), -(-record.end // cycle) * cycle
    try:
        if baseline:
            fitted = family.fit_checked(Panel.of([record]))
            return family.forecast(fitted, Panel.of([record.until(january)]), years * cycle)[0].paths
        fitted = _latest_block.get(given) or _fitted([given])[0]
    except CannotFitError:
        return None
    if VARIABLES[record.variable].sums:
        return ordinary_amounts(fitted, record.key, record.step, january, years).paths
    # A level may also jump, which only the whole forecast allows for.
    unknown = Panel.of([record.with_values(january - 1, np.array([np.nan]))])
    paths = family.forecast(fitted, unknown, years * cycle)[0].paths
    return read_only(_like(record.between(record.start // cycle * cycle, january).reshape(-1, cycle), paths))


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
