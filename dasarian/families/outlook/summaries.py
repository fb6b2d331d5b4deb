"""A forecast of an amount whose mean and quantiles are read straight from its climate's table.

They are those of its 500 values. Most requests want no more, and making the values takes four times as long.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dasarian.core.arrays import Floats, Ints
from dasarian.core.caching import cached_arrays, cached_by_identity
from dasarian.core.paths import NORMAL_QUANTILES, PATHS, Forecast, quantile_ranks
from dasarian.core.series import Key
from dasarian.core.steps import Step
from dasarian.families.family import Fitted
from dasarian.families.outlook import amounts
from dasarian.families.outlook.amounts import KNOT_SCORES

# Finer than the paths' normal scores are spaced, so that a cell holds one of them at most.
_CELLS_IN_UNIT, _FURTHEST = 256, 4
_SCORES = np.append(NORMAL_QUANTILES, np.inf)
_BELOW_CELL = NORMAL_QUANTILES.searchsorted(np.arange(-_FURTHEST, _FURTHEST, 1 / _CELLS_IN_UNIT))
# By how many of the scores are left out from below: the share of them that remains, and their part of the mean.
_REMAINING = np.arange(PATHS, -1, -1) / PATHS
_THEIR_PART = np.append(NORMAL_QUANTILES[::-1].cumsum()[::-1], 0) / PATHS
_KNOT_STEP, _ROW_APART = KNOT_SCORES[1] - KNOT_SCORES[0], 8.0


def _mean_excess(numbers: Floats) -> Floats:
    """Of the paths' normal scores over each of these: the mean of max(score − number, 0)."""
    below = _BELOW_CELL.take((_CELLS_IN_UNIT * numbers + _CELLS_IN_UNIT * _FURTHEST).astype(np.intp), mode="clip")
    below += _SCORES.take(below, mode="wrap") < numbers  # the fastest mode; nothing wraps
    return _THEIR_PART.take(below, mode="wrap") - _REMAINING.take(below, mode="wrap") * numbers


class _Rows(NamedTuple):
    """The table's row for each lead. A value is the row's least, plus each knot's change of slope times the excess."""

    values: Floats  # end to end
    least: Floats
    knots: Floats  # (knot, lead), in units of the lead's spread
    bends: Floats  # (knot, lead), likewise


@cached_by_identity
def _rows(table: Floats, places: Ints, spread: Floats) -> _Rows:
    values = table.take(places, axis=0).astype(float)
    slopes = np.zeros((len(KNOT_SCORES) + 1, len(places)))
    np.subtract(values.T[1:], values.T[:-1], out=slopes[1:-1])
    bends = (slopes[1:] - slopes[:-1]) * (spread / _KNOT_STEP)
    return _Rows(values.ravel(), values[:, 0], KNOT_SCORES[:, None] / spread, bends)


@cached_arrays
def _lookup(levels: tuple[float, ...], horizon: int) -> tuple[Floats, Floats, Floats, Floats]:
    """The scores on either side of each quantile and their weights, and where the rows and their knots lie."""
    below, above, weight = quantile_ranks(levels, PATHS)
    lifts = _ROW_APART * np.arange(horizon)
    scores = NORMAL_QUANTILES[np.array([below, above])][..., None]
    return scores, weight[:, None], lifts, np.add.outer(lifts, KNOT_SCORES).ravel()


class AmountForecast(Forecast):
    """For a climate whose table lies within the variable's bounds. The anomalies are Gaussian."""

    def __init__(
        self,
        key: Key,
        step: Step,
        climate: Fitted,
        when: tuple[Ints, Ints],
        anomalies: tuple[Floats, Floats],
        ranking: Callable[[], Floats],
    ) -> None:
        """`when` has the periods and their places in the year, and `anomalies` their means and spreads."""
        self._climate, (self._span, self._places), (self._centre, self._spread) = climate, when, anomalies
        self._place(key, step, int(self._span[0]), len(self._span), ranking)
        self.warnings = ()

    @cached_property
    def values(self) -> Floats:  # type: ignore[override]
        values = amounts.values_at(
            self._climate, self._span, self._places, self._centre, self._spread, NORMAL_QUANTILES
        )
        return values.clip(0, np.inf, out=values) if min(values[:, 0].tolist()) < 0 else values

    def mean(self) -> Floats:
        rows = _rows(self._climate["table"], self._places, self._spread)
        excess = _mean_excess(rows.knots - self._centre / self._spread)
        return rows.least + np.vecdot(rows.bends.T, excess.T)

    def quantiles(self, levels: Sequence[float]) -> Floats:
        scores, weight, lifts, knots = _lookup(tuple(levels), self.horizon)
        anomalies = np.minimum(np.maximum(self._centre + self._spread * scores, KNOT_SCORES[0]), KNOT_SCORES[-1])
        low, high = np.interp(
            anomalies + lifts, knots, _rows(self._climate["table"], self._places, self._spread).values
        )
        return low + (high - low) * weight
