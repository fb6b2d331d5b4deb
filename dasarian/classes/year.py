"""The twelve months of one variable that are classified: on every path of a forecast, or as observed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dasarian.classes.normals import Normal, YearSpan, joined
from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.arrays import Floats
from dasarian.core.errors import CannotFitError
from dasarian.core.paths import Forecast
from dasarian.core.series import Series
from dasarian.core.steps import Step


@dataclass(frozen=True)
class Year:
    """`history` may have any step when there is no forecast. `span` names the normal's years."""

    history: Series
    forecast: Forecast | None = None
    span: YearSpan | None = None

    @cached_property
    def record(self) -> Series:
        """By month."""
        return aggregate(self.history, Step.MONTH).trimmed()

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

    def values_from(self, first: int) -> Floats:
        """(path, month) up to the last of `months`."""
        stop, forecast = self.months.stop, self.forecast
        if forecast is None or forecast.step is Step.MONTH:
            return joined(self.record, forecast, first, stop)
        parts = joined(self.history, forecast, 3 * first, 3 * stop).T.reshape(stop - first, 3, -1)
        if forecast.variable.sums:
            return parts.sum(axis=1).T
        days = periods.days_in(Step.DASARIAN, np.arange(3 * first, 3 * stop)).reshape(-1, 3, 1)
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
