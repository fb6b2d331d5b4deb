"""The recent values that a method reads, with gaps filled from climatology, and the recursion that extends them."""

from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dasarian.core.arrays import Floats
from dasarian.core.errors import CannotFitError
from dasarian.core.series import Series
from dasarian.core.variables import VARIABLES
from dasarian.families.climatology import past_cycles
from dasarian.families.family import Fitted

# The earlier cycles that stand in for unknown lags.
STAND_INS = 24


def usual(series: Series) -> Floats:
    """The climatological mean at each `period % cycle`. A place never observed lies between its neighbours."""
    past, cycle = past_cycles(series), series.step.cycle
    counts = np.count_nonzero(~np.isnan(past), axis=0)
    if not len(seen := np.flatnonzero(counts)):
        raise CannotFitError("family.nothing_before", "start", series=series.key)
    means = np.nansum(past, axis=0)[seen] / counts[seen]
    return np.interp(np.arange(cycle), (series.end + seen) % cycle, means, period=cycle)


def filled(series: Series, first: int, stop: int, normal: Floats | None = None) -> Floats:
    """Periods `first` up to `stop`, with `normal` in the gaps. That defaults to the series' own `usual`."""
    values = series.between(first, stop)
    if not (gaps := np.isnan(values)).any():
        return values
    normal = usual(series) if normal is None else normal
    return np.where(gaps, normal[np.arange(first, stop) % len(normal)], values)


def departures(series: Series, first: int, stop: int) -> Floats:
    """(cycle, period): how the last few cycles departed from their own mean, at the places of `first` up to `stop`."""
    past = past_cycles(series)[::-1]
    gaps = np.isnan(past)
    # At each place, the latest values that there are; a short record's come round again.
    rows = np.argsort(gaps, axis=0, kind="stable")
    rows = np.take_along_axis(rows, np.c_[:STAND_INS] % np.maximum((~gaps).sum(axis=0), 1), axis=0)
    drawn = np.nan_to_num(np.take_along_axis(past, rows, axis=0))
    return (drawn - drawn.mean(axis=0))[:, (np.arange(first, stop) - series.end) % series.step.cycle]


def lags_at(members: Sequence[Series], origins: range, memory: int) -> Floats:
    """(origin, series, lag), with gaps filled from the climatology that was known at the first origin."""
    first, last = origins[0], origins[-1]
    values = np.array([filled(series, first - memory, last, usual(series.until(first))) for series in members])
    return sliding_window_view(values, memory, axis=1).swapaxes(0, 1)


def first_target(series: Series, lags: int) -> int:
    """The period after the record's first `lags`, or an earlier one if that would leave under a cycle of targets."""
    observed = series.start + np.flatnonzero(~np.isnan(series.values))
    return int(min(observed[0] + lags, observed[-series.step.cycle :][0]))


def training_rows(series: Series, lags: int) -> tuple[Floats, Floats]:
    """(row, lag) inputs, oldest lag first, and their targets. An input may be a filled value; a target never is."""
    first = first_target(series, lags)
    inputs = sliding_window_view(filled(series, first - lags, series.end - 1), lags)
    targets = series.between(first, series.end)
    return inputs[~np.isnan(targets)], targets[~np.isnan(targets)]


def reach(series: Series) -> tuple[float, float]:
    """How far a recursion may go: half the record's range past each end of it, within the physical bounds."""
    low, high = VARIABLES[series.variable].bounds(series.step)
    least, most = float(np.nanmin(series.values)), float(np.nanmax(series.values))
    return max(low, 1.5 * least - 0.5 * most), min(high, 1.5 * most - 0.5 * least)


def z_scale(series: Series) -> Fitted:
    return {"mean": float(np.nanmean(series.values)), "sd": float(np.nanstd(series.values)), "reach": reach(series)}


def z_scores(scale: Fitted, values: Floats) -> Floats:
    return (values - scale["mean"]) / scale["sd"]


def recurse(
    predict: Callable[[Floats, int], Floats], lags: Floats, horizon: int, low: Floats | float, high: Floats | float
) -> Floats:
    """Extends the last axis of `lags` with `predict(window, lead)`, held within `low` and `high`."""
    memory = lags.shape[-1]
    path = np.empty((*lags.shape[:-1], memory + horizon), lags.dtype)
    path[..., :memory] = lags
    # On single numbers, Python's own functions take a tenth of the time of numpy's.
    most, least = cast(Any, (max, min) if lags.ndim == 1 else (np.maximum, np.minimum))
    for lead in range(horizon):
        path[..., memory + lead] = least(most(predict(path[..., lead : lead + memory], lead), low), high)
    return path[..., memory:]


def recurse_in_z(predict: Callable[[Floats, int], Floats], scale: Fitted, lags: Floats, horizon: int) -> Floats:
    """For a method that sees one series as z-scores. `lags` is (origin, 1, lag); a lone origin loses its axis."""
    low, high = (z_scores(scale, bound) for bound in scale["reach"])
    ahead = recurse(predict, z_scores(scale, lags[0, 0] if len(lags) == 1 else lags[:, 0]), horizon, low, high)
    return (ahead * scale["sd"] + scale["mean"]).reshape(len(lags), 1, horizon)
