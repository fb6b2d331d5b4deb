"""The twelve months of one variable that are classified: on every path of a forecast, or as observed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from dasarian.classes.normals import Normal, YearSpan, joined
from dasarian.classes.scales import Scale
from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.arrays import Floats, Ints
from dasarian.core.errors import CannotFitError
from dasarian.core.paths import Forecast
from dasarian.core.series import Series
from dasarian.core.steps import Step

GAP = "The record has a gap here."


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
            raise CannotFitError(f"The record has no whole month of {self.history.variable}.")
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
            where = f"{self.span[0]}-{self.span[1]}" if self.span else "the record"
            problem = f"This needs {self.history.variable} in every calendar month, and {where} lacks {missing}."
            raise CannotFitError(problem)
        return self.climate

    def typical(self, scale: Scale) -> tuple[Floats, dict[str, Any]]:
        """(path, 12) months with their classes: the forecast's, or the record's means from January."""
        if self.forecast:
            values, years, rows = self.values, None, self.rows(scale, self.values)
        else:
            climate = self.whole_climate()
            values, years = climate.means[None], climate.years
            rows = [row | {"start": None} for row in classed(scale, values, Step.MONTH, 0)]
        labels = [row["label"] for row in rows]
        counts = {label: labels.count(label) for label in scale.labels if label in labels}
        return values, {"years": years, "counts": counts, "months": rows}

    def rows(self, scale: Scale, values: Floats, reasons: Sequence[str | None] = ()) -> list[dict[str, Any]]:
        return classed(scale, values, Step.MONTH, self.months.start, reasons)


def chances(labels: Sequence[str], counts: Sequence[int]) -> dict[str, float] | None:
    """The share of paths in each class that has any. One path is an observation, and has no chances."""
    total = sum(counts)
    return {label: count / total for label, count in zip(labels, counts, strict=True) if count} if total > 1 else None


def shares(labels: Sequence[str], ranks: Ints) -> dict[str, float] | None:
    return chances(labels, np.bincount(ranks, minlength=len(labels)).tolist())


def classed(
    scale: Scale, values: Floats, step: Step, first: int, reasons: Sequence[str | None] = ()
) -> list[dict[str, Any]]:
    """A row for each column of (path, period) `values`: its median, that value's class and the chance of each."""
    ordered, classes = np.sort(values.T), len(scale.labels)
    count, paths = ordered.shape
    cells = scale.ranks(ordered) + classes * np.arange(count)[:, None]
    counts = np.bincount(cells.ravel(), minlength=count * classes).reshape(count, classes).tolist()
    middle = (ordered[:, paths // 2] + ordered[:, (paths - 1) // 2]) / 2
    medians, ranks = middle.round(2).tolist(), scale.ranks(middle).tolist()
    rows = []
    for place, unknown in enumerate(np.isnan(ordered[:, -1]).tolist()):
        start = periods.label(step, first + place)
        rows.append(
            {
                "start": start,
                "month": int(start[5:7]),
                "value": None if unknown else medians[place],
                "label": None if unknown else scale.labels[ranks[place]],
                "probabilities": None if unknown else chances(scale.labels, counts[place]),
                "undefined": ((reasons and reasons[place]) or GAP) if unknown else None,
            }
        )
    return rows
