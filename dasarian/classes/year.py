"""The twelve months of one variable that are classified: on every path of a forecast, or as observed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dasarian.classes import gaps
from dasarian.classes.normals import Normal, YearSpan, joined
from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.arrays import Floats, Ints
from dasarian.core.errors import CannotFitError
from dasarian.core.paths import Forecast
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.families import DEFAULT_FAMILY


@dataclass(frozen=True)
class Year:
    """`history` may have any step when there is no forecast. `span` names the normal's years."""

    history: Series
    forecast: Forecast | None = None
    span: YearSpan | None = None
    family: str = DEFAULT_FAMILY

    @cached_property
    def monthly(self) -> Series:
        return aggregate(self.history, Step.MONTH)

    @cached_property
    def record(self) -> Series:
        """By month, with those that lack only a few days."""
        return gaps.mended(self.monthly).trimmed()

    @cached_property
    def months(self) -> range:
        """The forecast's first twelve whole months, or the record's last twelve."""
        if self.forecast:
            first = -(-self.forecast.start // (self.forecast.step.cycle // 12))
            return range(first, first + 12)
        if not len(self.record.values):
            raise CannotFitError("classify.no_month", variable=self.history.variable)
        return range(max(self.record.end - 12, self.record.start), self.record.end)

    @cached_property
    def values(self) -> Floats:
        return self.values_from(self.months.start)

    @cached_property
    def ordered(self) -> Floats:
        """`values` as (month, rank)."""
        return np.sort(self.values.T)

    def values_from(self, first: int) -> Floats:
        """(path, month) up to the last of `months`.

        Observations are one row or, where days are missing, two: what was measured, and the most that is likely.
        """
        stop, forecast = self.months.stop, self.forecast
        if forecast:
            parts = forecast.step.cycle // 12
            return self._by_month(joined(self.history, forecast, parts * first, parts * stop), first)
        values = self.monthly.between(first, stop)[None]
        if (lacking := self.missing_days(first) > 0).any():
            return np.where(lacking, gaps.bounds(self.monthly, first, stop), values)
        return values

    def missing_days(self, first: int) -> Ints:
        """Of each month up to the last of `months` that lacks only a few."""
        return gaps.missing_days(self.monthly, first, self.months.stop)

    @cached_property
    def ordinary(self) -> Floats | None:
        return self.ordinary_from(self.months.start)

    @cached_property
    def normal(self) -> Normal:
        """By month, from before `months`."""
        return Normal.of(self.record, self.span, before=self.months.start)

    def ordinary_from(self, first: int) -> Floats | None:
        """The same months in the smoothed climatology, which a forecast is compared with. None for observations."""
        if self.forecast is None:
            return None
        parts = self.forecast.step.cycle // 12
        paths = self._normal.smoothed(parts * first, parts * self.months.stop)
        return None if paths is None else self._by_month(paths, first)

    @cached_property
    def _normal(self) -> Normal:
        return Normal.of(gaps.mended(self.history), self.span, family=self.family)

    def _by_month(self, values: Floats, first: int) -> Floats:
        if self.history.step is Step.MONTH:
            return values
        parts = values.T.reshape(-1, 3, len(values))
        if VARIABLES[self.history.variable].sums:
            return (parts[:, 0] + parts[:, 1] + parts[:, 2]).T
        days = periods.days_in(Step.DASARIAN, 3 * first + np.arange(values.shape[1])).reshape(-1, 3, 1)
        return (parts * (days / days.sum(axis=1, keepdims=True))).sum(axis=1).T

    @cached_property
    def climate(self) -> Normal:
        """The record's long-term months."""
        return Normal.of(self.record, self.span)

    def whole_climate(self) -> Normal:
        if (missing := int((self.climate.counts == 0).sum())) > 0:
            variable = self.history.variable
            if span := self.span:
                raise CannotFitError(
                    "classify.months_missing_in", variable=variable, count=missing, first=span[0], last=span[1]
                )
            raise CannotFitError("classify.months_missing", variable=variable, count=missing)
        return self.climate
