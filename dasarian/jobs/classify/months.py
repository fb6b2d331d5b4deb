"""Months and dasarians with their classes, which most parts of the result hold."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dasarian.classes.normals import Years
from dasarian.classes.scales import Scale
from dasarian.classes.year import Year
from dasarian.core import periods
from dasarian.core.arrays import Floats, Ints
from dasarian.core.messages import Message
from dasarian.core.parts import Text, part
from dasarian.core.steps import Step

# The share of paths in each class that has any. An observation has no chances.
Chances = dict[str, float] | None
_GAP = Message("classify.gap")


@part
class Classed:
    """One month or dasarian."""

    start: str | None
    """null for a calendar month's long-term mean."""
    month: int
    value: float | None
    """For a forecast, the median; for a per cent of normal, the mean, since the normal is a mean too."""
    label: str | None
    """The class of `value`."""
    probabilities: Chances
    """By class, where above 0. null for observations."""
    undefined: Text | None
    """Why the label is null."""
    missing_days: int
    """Days without a reading behind `value`, which counts the others. It has a label if they could hardly change it."""

    @property
    def chance(self) -> float | None:
        """Of the class that it is labelled with."""
        return self.probabilities.get(self.label, 0) if self.probabilities and self.label else None


@part
class Months:
    years: Years | None
    """Of the monthly means. null for a forecast."""
    counts: dict[str, int]
    """The months with each label."""
    months: Sequence[Classed]


def typical(year: Year, scale: Scale) -> tuple[Floats, Months]:
    """(path, 12) months with their classes: the forecast's, or the record's means from January."""
    if year.forecast:
        values, years, rows = year.values, None, classed(scale, year.values, year.months.start)
    else:
        climate = year.whole_climate()
        values, years = climate.means[None], climate.years
        rows = tuple(replace(row, start=None) for row in classed(scale, values, 0))
    labels = [row.label for row in rows]
    counts = {label: labels.count(label) for label in scale.labels if label in labels}
    return values, Months(years=years, counts=counts, months=rows)


def _chances(labels: Sequence[str], counts: Sequence[int]) -> Chances:
    total = sum(counts)
    return {label: count / total for label, count in zip(labels, counts, strict=True) if count} if total > 2 else None


def shares(labels: Sequence[str], ranks: Ints) -> Chances:
    return _chances(labels, np.bincount(ranks, minlength=len(labels)).tolist())


def classed(
    scale: Scale,
    values: Floats,
    first: int,
    reasons: Sequence[Message | None] = (),
    *,
    step: Step = Step.MONTH,
    missing: Ints | None = None,
    centres: Floats | None = None,
) -> tuple[Classed, ...]:
    """A row for each column of (path, period) `values`: its centre, that value's class and the chance of each.

    The centre is the median unless given. Observations have one row, or their least and their most.
    """
    ordered, classes = np.sort(values.T), len(scale.labels)
    count, paths = ordered.shape
    cells = scale.ranks(ordered) + classes * np.arange(count)[:, None]
    counts = np.bincount(cells.ravel(), minlength=count * classes).reshape(count, classes).tolist()
    if centres is None:
        centres = (ordered[:, paths // 2] + ordered[:, (paths - 1) // 2]) / 2 if paths > 2 else ordered[:, 0]
    figures = centres.round(2).tolist()
    ranks = scale.ranks(centres).tolist()
    unknown = np.isnan(ordered[:, -1]).tolist()
    lacking, rows = [0] * count if missing is None else missing.tolist(), []
    for place in range(count):
        start = periods.label(step, first + place)
        reason = ((reasons and reasons[place]) or _GAP) if unknown[place] else None
        if not reason and paths == 2 and counts[place][ranks[place]] == 1:
            reason = Message("classify.days_decide", count=lacking[place])
        row = Classed(
            start=start,
            month=int(start[5:7]),
            value=None if unknown[place] else figures[place],
            label=None if reason else scale.labels[ranks[place]],
            probabilities=None if reason else _chances(scale.labels, counts[place]),
            undefined=reason,
            missing_days=lacking[place],
        )
        rows.append(row)
    return tuple(rows)
