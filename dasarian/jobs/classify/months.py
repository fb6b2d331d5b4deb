"""Months and dasarians with their classes, which most parts of the result hold."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from dasarian.classes.normals import Years
from dasarian.classes.scales import Scale, class_counts
from dasarian.classes.year import Year
from dasarian.core import periods
from dasarian.core.arrays import Floats, Ints
from dasarian.core.messages import Message
from dasarian.core.parts import Text, from_columns, part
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
        values, years, columns = year.values, None, classed(scale, year.ordered, year.months.start)
    else:
        climate = year.whole_climate()
        values, years = climate.means[None], climate.years
        columns = classed(scale, values.T, 0) | {"start": [None] * 12}
    counts = {label: columns["label"].count(label) for label in scale.labels if label in columns["label"]}
    return values, Months(years=years, counts=counts, months=from_columns(Classed, **columns))


def chances_of(labels: Sequence[str], counts: Sequence[int]) -> Chances:
    total = sum(counts)
    return {label: count / total for label, count in zip(labels, counts, strict=True) if count} if total > 2 else None


def shares(labels: Sequence[str], ranks: Ints) -> Chances:
    return chances_of(labels, np.bincount(ranks, minlength=len(labels)).tolist())


def middle(ordered: Floats) -> Floats:
    """The columns of (period, rank) values whose mean is the median. For observations it is their least."""
    paths = ordered.shape[1]
    return ordered[:, (paths - 1) // 2 : paths // 2 + 1] if paths > 2 else ordered[:, :1]


def classed(
    scale: Scale,
    ordered: Floats,
    first: int,
    reasons: Sequence[Message | None] = (),
    *,
    step: Step = Step.MONTH,
    missing: Ints | None = None,
    centres: Floats | None = None,
    edges: Floats | None = None,
) -> dict[str, Any]:
    """The columns of a `Classed` for each row of (period, rank) values: its centre, that one's class and each's chance.

    The centre is the median unless given. Observations have one rank, or their least and their most. `edges` stand for
    the scale's where the values are in other units than the centres.
    """
    (count, paths), counts = ordered.shape, class_counts(ordered, scale.edges if edges is None else edges)
    if centres is None:
        centres = middle(ordered).mean(axis=1)
    ranks, lacking = scale.edges.searchsorted(centres).tolist(), [0] * count if missing is None else missing.tolist()
    values, labels = centres.round(2).tolist(), [scale.labels[rank] for rank in ranks]
    chances, undefined = [chances_of(scale.labels, each) for each in counts], [None] * count
    starts, months = _calendar(step, first, count)
    columns: dict[str, Any] = {"start": starts, "month": months, "value": values, "label": labels}
    columns |= {"probabilities": chances, "undefined": undefined, "missing_days": lacking}
    for place, unknown in enumerate(np.isnan(ordered[:, -1] + centres).tolist()):
        if unknown:
            columns["value"][place], reason = None, (reasons and reasons[place]) or _GAP
        elif paths == 2 and counts[place][ranks[place]] == 1:
            reason = Message("classify.days_decide", count=lacking[place])
        else:
            continue
        columns["label"][place], columns["probabilities"][place], columns["undefined"][place] = None, None, reason
    return columns


@lru_cache(maxsize=64)
def _calendar(step: Step, first: int, count: int) -> tuple[Sequence[str], Sequence[int]]:
    starts = tuple(periods.labels(step, first, count))
    return starts, tuple(int(start[5:7]) for start in starts)
