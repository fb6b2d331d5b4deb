"""The years that a normal is taken from, and a record carried on by a forecast's paths."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dasarian.classes import gaps
from dasarian.classes.smoothed import smoothed_paths
from dasarian.core.arrays import Floats, Ints, window
from dasarian.core.parts import part
from dasarian.core.paths import Forecast
from dasarian.core.series import Series
from dasarian.core.totals import NORMAL_YEARS
from dasarian.families import DEFAULT_FAMILY

YearSpan = tuple[int, int]
# With fewer, the months that a normal leaves out would show in the forecast as a lean.
_SETTLED_YEARS = 20


@part
class Years:
    """The years behind a normal."""

    first: int
    last: int
    count: int
    """The values that the worst-covered period has."""

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}–{self.last}"


@dataclass(frozen=True)
class Normal:
    """Whole cycles of a series, from period `first` up to `stop`. `family` made the forecast to set against it."""

    series: Series
    first: int
    stop: int
    family: str = DEFAULT_FAMILY

    @classmethod
    def of(
        cls, series: Series, span: YearSpan | None = None, *, before: int | None = None, family: str = DEFAULT_FAMILY
    ) -> "Normal":
        """The calendar years of `span`, or else the 30 years up to the last observation before period `before`."""
        cycle = series.step.cycle
        if span:
            return cls(series, (span[0] - 1970) * cycle, (span[1] + 1 - 1970) * cycle, family)
        stop = (series if before is None else series.until(before)).trimmed().end
        return cls(series, stop - NORMAL_YEARS * cycle, stop, family)

    @cached_property
    def grid(self) -> Floats:
        """(year, place in the year), with NaN for a gap."""
        cycle = self.series.step.cycle
        rows, january = self.series.between(self.first, self.stop).reshape(-1, cycle), -self.first % cycle
        return np.concatenate([rows[:, january:], rows[:, :january]], axis=1)

    @cached_property
    def counts(self) -> Ints:
        return (~np.isnan(self.grid)).sum(axis=0)

    @cached_property
    def means(self) -> Floats:
        return np.where(np.isnan(self.grid), 0, self.grid).sum(axis=0) / np.where(self.counts, self.counts, np.nan)

    @cached_property
    def used(self) -> Series:
        return self.series.with_values(self.first, self.series.between(self.first, self.stop)).trimmed()

    @property
    def settled(self) -> "Normal":
        """Up to the last New Year if the record is long enough, so that it stands still through a year."""
        return self._to_new_year or self

    @cached_property
    def _to_new_year(self) -> "Normal | None":
        """Never itself, since that cycle would keep its arrays until a collection."""
        cycle = self.series.step.cycle
        earlier = replace(self, first=self.first // cycle * cycle, stop=self.stop // cycle * cycle)
        return earlier if self.stop % cycle and earlier.counts.min() >= _SETTLED_YEARS else None

    def smoothed(self, first: int, stop: int) -> Floats | None:
        """(500, period) ordinary years at the time of year of these periods, for a forecast to be compared with.

        None if the normal's years are under two, or do not cover the calendar.
        """
        return smoothed_paths(self.settled.used, first, stop, self.family)

    @cached_property
    def years(self) -> Years | None:
        if not len((used := self.used).values):
            return None
        first, last = (1970 + period // used.step.cycle for period in (used.start, used.end - 1))
        return Years(first=first, last=last, count=int(self.counts.min()))


def joined(history: Series, forecast: Forecast | None, first: int, stop: int) -> Floats:
    """(path, period): observed before the forecast, and NaN in gaps and after it. Observations alone are one path.

    On a forecast's paths, a period that lacks only a few days has a likely amount for them.
    """
    if forecast is None:
        return history.between(first, stop)[None]
    values = window(forecast.paths, forecast.start, first, stop)
    if first < forecast.start:
        values[:, : forecast.start - first] = history.between(first, min(stop, forecast.start))
        for period, totals in gaps.draws(history, first, min(stop, forecast.start)).items():
            values[:, period - first] = totals
    return values


def joined_without_gaps(history: Series, forecast: Forecast, first: int, stop: int) -> Floats:
    """As `joined`, but each path fills the gaps before the forecast from one of the last 30 years, in turn."""
    values = joined(history, forecast, first, stop)
    empty = np.flatnonzero(np.isnan(values[0, : max(forecast.start - first, 0)]))
    if len(empty):
        normal, places = Normal.of(history), (first + empty) % history.step.cycle
        past = normal.grid[:, places]
        if len(past := past[~np.isnan(past).all(axis=1)]):
            values[:, empty] = np.where(np.isnan(past), normal.means[places], past)[np.arange(len(values)) % len(past)]
    return values
